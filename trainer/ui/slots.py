"""Places on a page that other apps fill, so that the page need not import them."""

from collections import defaultdict

_templates: defaultdict[str, list[str]] = defaultdict(list)


def register(slot: str, template_name: str) -> None:
    """Draw the template, with the page's context, wherever `{% slot name %}` stands. Call it from `ready()`."""
    if template_name not in _templates[slot]:
        _templates[slot].append(template_name)


def templates_for(slot: str) -> list[str]:
    return list(_templates[slot])
