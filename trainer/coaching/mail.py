"""Mail about new and due assignments. Requests only write rows; a worker's periodic work sends them."""

import logging
import time
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.template.loader import render_to_string
from django.utils import timezone

from trainer.accounts.mail import absolute_url, can_mail, notify
from trainer.accounts.models import User
from trainer.coaching.models import Assignment, Homework, Notice
from trainer.coaching.standings import standing_of

logger = logging.getLogger(__name__)

REMIND_BEFORE = timedelta(hours=24)
# Work that was only just given needs no reminder.
QUIET_AFTER_GIVING = timedelta(hours=12)
MOST_FAILURES = 10  # the wait doubles from two minutes, so this spans about 17 hours
SECONDS_A_PASS = 8
BATCH = 500


def announce(*, assignment: Assignment, users: Iterable[User]) -> None:
    notices = [Notice(assignment=assignment, user=user, kind=Notice.Kind.ASSIGNED) for user in users if can_mail(user)]
    Notice.objects.bulk_create(notices, ignore_conflicts=True)


def run() -> None:
    if not settings.MAIL_CONFIGURED:
        return
    _queue_reminders()
    stop_at = time.monotonic() + SECONDS_A_PASS
    for notice in Notice.objects.filter(send_at__lte=timezone.now()).order_by("send_at", "id")[:BATCH]:
        if time.monotonic() > stop_at:
            break
        # Taken before it is sent: a worker that dies in between loses this mail, and none is ever doubled.
        if Notice.objects.filter(pk=notice.pk, send_at=notice.send_at).update(send_at=None):
            _send_or_postpone(notice)


def _queue_reminders() -> None:
    now = timezone.now()
    reminded = Notice.objects.filter(
        assignment=OuterRef("assignment"), user=OuterRef("student__user"), kind=Notice.Kind.DUE
    )
    soon = Homework.objects.filter(
        ~Exists(reminded), assignment__due_at__range=(now, now + REMIND_BEFORE), given_at__lte=now - QUIET_AFTER_GIVING
    )
    Notice.objects.bulk_create(
        (
            Notice(assignment_id=assignment, user_id=user, kind=Notice.Kind.DUE)
            for assignment, user in soon.values_list("assignment", "student__user")[:BATCH]
        ),
        ignore_conflicts=True,
    )


def _send_or_postpone(notice: Notice) -> None:
    try:
        _send(notice)
    except OSError as error:
        failures = notice.failures + 1
        logger.warning("Could not send the %s, on try %d of %d: %s", notice, failures, MOST_FAILURES, error)
        again_at = timezone.now() + timedelta(minutes=2**failures) if failures < MOST_FAILURES else None
        Notice.objects.filter(pk=notice.pk).update(failures=failures, send_at=again_at)


def _send(notice: Notice) -> None:
    """Sends nothing where the student has since finished, left or turned mail off, or the day has passed."""
    homework = Homework.objects.filter(assignment=notice.assignment_id, student__user=notice.user_id).first()
    if homework is None:
        return
    standing = standing_of(homework)
    if standing.is_finished or standing.late:
        return
    assignment, user = homework.assignment, homework.student.user
    is_reminder = notice.kind == Notice.Kind.DUE
    context = {"standing": standing, "is_reminder": is_reminder, "url": absolute_url(assignment.student_url)}
    with timezone.override(user.zone):
        body = render_to_string("coaching/mail.txt", context | {"assignment": assignment, "zone": user.time_zone})
    # The curly quotes have the whole subject encoded, so a title that looks like an encoded word stays as typed.
    notify(user=user, subject=f"{'Due soon' if is_reminder else 'New assignment'}: “{assignment.title}”", body=body)
