"""Months counted from one fixed moment, so that a short month never shifts the later ones."""

import calendar
from datetime import UTC, datetime


def add_months(anchor: datetime, months: int) -> datetime:
    """The same UTC day and time so many months on, or that month's last day if it has no such day."""
    anchor = anchor.astimezone(UTC)
    year, month = divmod(anchor.year * 12 + anchor.month - 1 + months, 12)
    return anchor.replace(year=year, month=month + 1, day=min(anchor.day, calendar.monthrange(year, month + 1)[1]))


def whole_months(anchor: datetime, moment: datetime) -> int:
    anchor, moment = anchor.astimezone(UTC), moment.astimezone(UTC)
    months = (moment.year - anchor.year) * 12 + moment.month - anchor.month
    return months if add_months(anchor, months) <= moment else months - 1


def month_around(anchor: datetime, moment: datetime) -> tuple[datetime, datetime]:
    """The start and end of the month, counted from the anchor, that holds the moment."""
    months = whole_months(anchor, moment)
    return add_months(anchor, months), add_months(anchor, months + 1)
