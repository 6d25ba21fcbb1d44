"""Days and streaks, in the player's time zone."""

from datetime import date, datetime, timedelta

from django.utils import timezone

from trainer.accounts.models import User
from trainer.drills.models import PracticeDay


def today(user: User | None) -> date:
    return day_of(timezone.now(), user)


def day_of(moment: datetime, user: User | None) -> date:
    return timezone.localdate(moment, user.zone if user else None)


def streak(user: User) -> int:
    """Days of practice in a row. Today does not break a streak until it is over."""
    now = today(user)
    count, expected = 0, now
    days = PracticeDay.objects.filter(user=user, day__lte=now).order_by("-day").values_list("day", flat=True)
    for day in days:
        if day != expected and (count or day != now - timedelta(days=1)):
            break
        count, expected = count + 1, day - timedelta(days=1)
    return count


def ago(day: date, now: date) -> str:
    gap = (now - day).days
    return "today" if gap <= 0 else "yesterday" if gap == 1 else f"{gap} days ago"


def ahead(day: date, now: date) -> str:
    gap = (day - now).days
    return "today" if gap <= 0 else "tomorrow" if gap == 1 else f"in {gap} days"
