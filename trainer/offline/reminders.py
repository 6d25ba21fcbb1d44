"""The daily reminder: one mail at the hour that a player chose, on a day when they have not practised."""

from datetime import datetime, time, timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from trainer.accounts import mail
from trainer.accounts.links import absolute_url
from trainer.accounts.models import User
from trainer.drills import daily, days
from trainer.drills.models import PracticeDay
from trainer.offline.models import Reminder

EVERY_SECONDS = 300


def set_hour(*, user: User, hour: int | None) -> None:
    """None turns it off."""
    if hour is None:
        Reminder.objects.filter(user=user).delete()
    else:
        Reminder.objects.update_or_create(user=user, defaults={"hour": hour})


def send_due() -> None:
    for reminder in Reminder.objects.select_related("user"):
        now = timezone.localtime(timezone.now(), reminder.user.zone)
        if now.hour >= reminder.hour and reminder.last_day != now.date():
            with transaction.atomic():
                Reminder.objects.filter(pk=reminder.pk).update(last_day=now.date())
                if not PracticeDay.objects.filter(user=reminder.user, day=now.date()).exists():
                    _remind(reminder.user, now)


def _remind(user: User, now: datetime) -> None:
    streak = days.streak(user)
    at_stake = f" One hand keeps your {streak}-day streak going." if streak else ""
    body = (
        f"Today's session has {daily.outlook(user, days.todays_session(user)).hands} hands for you.{at_stake}\n\n"
        f"{absolute_url(reverse('drills:home'))}\n\n"
        'To change this reminder or turn it off, open "On your phone" on that page.'
    )
    midnight = datetime.combine(now.date() + timedelta(days=1), time(), user.zone)
    mail.notify(
        user=user, subject="Today's hands are waiting", body=body, once=f"reminder:{now.date()}", until=midnight
    )
