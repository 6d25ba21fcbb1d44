"""Whole addresses of this site's pages, for mail and for copying."""

from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest

ADDRESS_FILE = "address"
DEFAULT_ADDRESS = "http://localhost:8000"


def remember_address(url: str) -> None:
    """Note where `setwise start` serves, for the worker and the commands, which are other processes."""
    (settings.DATA_DIR / ADDRESS_FILE).write_text(url, encoding="utf-8")


def site_address() -> str:
    if settings.SITE_URL:
        return settings.SITE_URL
    with suppress(OSError):
        return (settings.DATA_DIR / ADDRESS_FILE).read_text(encoding="utf-8") or DEFAULT_ADDRESS
    return DEFAULT_ADDRESS


def absolute_url(path: str, request: HttpRequest | None = None) -> str:
    """Give `request` only for a link that goes back to whoever sent it: they choose its Host header."""
    if request and not settings.SITE_URL:
        return request.build_absolute_uri(path)
    return site_address() + path


def missing_address_warning() -> str | None:
    if settings.SITE_URL or not settings.MAIL_CONFIGURED:
        return None
    return (
        f"Mail is on, but SETWISE_URL is not set, so links in mail lead to {site_address()}. "
        "Set it to the address that players use."
    )
