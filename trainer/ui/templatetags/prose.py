"""`{% load prose %}`: what one user wrote for another."""

from django import template
from django.utils.html import Urlizer
from django.utils.safestring import SafeString

register = template.Library()


class _WebLinks(Urlizer):
    url_template = '<a href="{href}" target="_blank" rel="nofollow noopener noreferrer">{url}</a>'

    @staticmethod
    def is_email_simple(value: str) -> bool:
        return False


@register.filter
def linked(text: str) -> SafeString:
    """Web addresses become links, and all else stays text."""
    return SafeString(_WebLinks()(str(text), autoescape=True))
