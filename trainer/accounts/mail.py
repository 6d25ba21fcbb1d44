"""Mail that a player can turn off."""

from django.conf import settings
from django.core.mail import send_mail
from django.urls import reverse

from trainer.accounts.models import User


def can_mail(user: User) -> bool:
    return settings.MAIL_CONFIGURED and user.is_active and user.wants_mail and bool(user.email)


def absolute_url(path: str) -> str:
    return (settings.SITE_URL or "http://localhost:8000") + path


def notify(*, user: User, subject: str, body: str) -> bool:
    """Send plain text if the player takes mail, and say whether it went. A failing server raises OSError."""
    if not can_mail(user):
        return False
    footer = f"To stop these messages, change your settings: {absolute_url(reverse('accounts:settings'))}"
    # Subjects hold names that users typed; a line break in one would start a new header.
    return bool(send_mail(" ".join(subject.split()), f"{body.rstrip()}\n\n-- \n{footer}\n", None, [user.email]))
