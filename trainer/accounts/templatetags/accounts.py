from typing import Any

from django import template

from trainer.accounts import links, outbox

register = template.Library()


@register.simple_tag
def stuck_mail() -> dict[str, Any]:
    stuck = outbox.stuck()
    error = stuck.order_by("pk").values_list("error", flat=True).last()
    return {"count": stuck.count(), "error": error, "warning": links.missing_address_warning()}


@register.simple_tag(takes_context=True)
def absolute_url(context: template.Context, path: str) -> str:
    """A link for the reader to copy."""
    return links.absolute_url(path, context["request"])
