"""Days and streaks, in the player's time zone."""

from datetime import date, datetime, time, timedelta

from django.db.models import Q
from django.utils import timezone

from trainer.accounts.models import User
from trainer.drills.models import DrillSession, PracticeDay

_DAY = timedelta(days=1)
_SUMMER_TIME = 60  # minutes


def today(user: User | None) -> date:
    return day_of(timezone.now(), user)


def day_of(moment: datetime, user: User | None) -> date:
    return timezone.localdate(moment, user.zone if user else None)


def utc_offset(moment: datetime, user: User) -> int:
    """In minutes."""
    return (moment.astimezone(user.zone).utcoffset() or timedelta()) // timedelta(minutes=1)


def todays_session(user: User) -> DrillSession | None:
    """After a change of time zone its date may be tomorrow's or yesterday's."""
    day = today(user)
    midnight = datetime.combine(day, time(), user.zone)
    recent = DrillSession.objects.filter(user=user, kind=DrillSession.Kind.TODAY, day__gte=day - 2 * _DAY)
    return recent.filter(Q(day__gte=day) | Q(created_at__gte=midnight)).order_by("-day").first()


def streak(user: User) -> int:
    """Days of practice in a row. Today does not break a streak until it is over, and nor does a change of time zone."""
    count, later_day, later_offset = 0, today(user), utc_offset(timezone.now(), user)
    for day, offset in PracticeDay.objects.filter(user=user).order_by("-day").values_list("day", "utc_offset"):
        moved_east = offset is not None and later_offset - offset > _SUMMER_TIME  # which can skip a date
        if later_day - day > _DAY * (1 + moved_east):
            break
        count, later_day, later_offset = count + 1, day, later_offset if offset is None else offset
    return count


def ago(day: date, now: date) -> str:
    gap = (now - day).days
    return "today" if gap <= 0 else "yesterday" if gap == 1 else f"{gap} days ago"


def ahead(day: date, now: date) -> str:
    gap = (day - now).days
    return "today" if gap <= 0 else "tomorrow" if gap == 1 else f"in {gap} days"
