"""A worker's chore that sends queued mail, and tries again while the mail server is away."""

import logging
import time
from contextlib import suppress
from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused
from urllib.parse import urlsplit

from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import Q, QuerySet
from django.utils import timezone

from trainer.accounts.links import site_address
from trainer.accounts.mail import can_mail, stop_url
from trainer.accounts.models import Mail

logger = logging.getLogger(__name__)

FIRST_WAIT = timedelta(seconds=15)
LONGEST_WAIT = timedelta(minutes=15)
LEASE = timedelta(minutes=5)
KEPT_FOR = timedelta(days=60)  # and so how long `once` holds
SECONDS_A_PASS = 5  # other chores wait for this one
BATCH = 200


def compose(mail: Mail) -> EmailMessage:
    body = mail.body.rstrip() + "\n\n-- \nSetwise\n"
    # The same on every try, so that a mail program can tell a repeat.
    headers = {"Message-ID": f"<{mail.pk}.{mail.created_at.timestamp()}@{urlsplit(site_address()).hostname}>"}
    if mail.switch and mail.user_id:
        url = stop_url(mail.user_id, mail.switch)
        body += f"To stop these messages: {url}\n"
        headers |= {"List-Unsubscribe": f"<{url}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    else:
        body += f"{site_address()}\n"
    # Subjects hold names that users typed; a line break in one would start a new header.
    return EmailMessage(" ".join(mail.subject.split()), body, to=[mail.address], headers=headers)


def send_due() -> None:
    now = timezone.now()
    # A time further off than any wait was set by a clock that has since gone back.
    due = Mail.objects.filter(Q(send_at__lte=now) | Q(send_at__gt=now + 2 * LONGEST_WAIT))
    batch = list(due.select_related("user").order_by("failures", "pk")[:BATCH])
    if not batch:
        return
    server = get_connection()
    stop_at = time.monotonic() + SECONDS_A_PASS
    try:
        for index, mail in enumerate(batch):
            # A worker that dies from here on leaves the mail to be tried again when the lease ends.
            if not _as_read(mail).update(send_at=now + LEASE):
                continue
            mail.send_at = now + LEASE
            try:
                _deliver(mail, server)
            except (OSError, UnicodeError) as error:
                # The server or its settings are at fault, so the rest would each wait for the same timeout.
                for waiting in batch[index:]:
                    _note_failure(waiting, error)
                return
            if time.monotonic() > stop_at:
                return
    finally:
        with suppress(OSError):
            server.close()


def _deliver(mail: Mail, server: BaseEmailBackend) -> None:
    """Deals with what is wrong with this mail, and raises what is wrong with the server."""
    if _is_still_wanted(mail):
        server.open()
        try:
            server.send_messages([compose(mail)])
        except (SMTPRecipientsRefused, SMTPDataError, ValueError) as error:
            _note_failure(mail, error, for_good=_is_for_good(error))
            return
    _as_read(mail).update(send_at=None, body="", error="")


def _as_read(mail: Mail) -> QuerySet[Mail]:
    return Mail.objects.filter(pk=mail.pk, send_at=mail.send_at)


def _is_still_wanted(mail: Mail) -> bool:
    if mail.expires_at <= timezone.now():
        return False
    return not (mail.user and mail.switch) or (can_mail(mail.user, mail.switch) and mail.user.email == mail.address)


def _is_for_good(error: Exception) -> bool:
    """SMTP's 5xx codes mean never, and its 4xx codes later. Any other error here is an address that cannot be sent."""
    if isinstance(error, SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in error.recipients.values())
    return not isinstance(error, SMTPDataError) or error.smtp_code >= 500


def _note_failure(mail: Mail, error: Exception, *, for_good: bool = False) -> None:
    again_at = timezone.now() + min(FIRST_WAIT * 2 ** min(mail.failures, 10), LONGEST_WAIT)
    given_up = for_good or again_at >= mail.expires_at
    logger.warning("Could not send %s, %s: %s", mail, "and gave up" if given_up else "and will try again", error)
    outcome = {"send_at": None, "body": ""} if given_up else {"send_at": again_at}
    _as_read(mail).update(failures=mail.failures + 1, error=(str(error) or repr(error))[:300], **outcome)


def stuck() -> QuerySet[Mail]:
    """Mail that has failed and is still being tried."""
    return Mail.objects.filter(send_at__isnull=False, failures__gt=0)


def forget_old() -> None:
    Mail.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
