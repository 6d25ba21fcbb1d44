from django import template

from solver.game.errors import counted

register = template.Library()


@register.filter
def roughly(seconds: float) -> str:
    """A duration with no more precision than an estimate has."""
    if seconds < 50:
        return "under a minute"
    if seconds < 90 * 60:
        return f"about {counted(round(seconds / 60), 'minute')}"
    return f"about {counted(round(seconds / 3600), 'hour')}"
