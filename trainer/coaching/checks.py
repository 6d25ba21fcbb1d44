"""What the coaching services ask of a coach and of their input."""

from datetime import timedelta
from typing import TypeVar

from django.db.models import Model, QuerySet
from django.utils import timezone

from trainer.accounts.models import User
from trainer.coaching.limits import MOST_NAME_CHARACTERS, MOST_NOTE_CHARACTERS
from trainer.core.errors import Conflict, Refusal
from trainer.libraries.files import read_label
from trainer.plans.access import access_for
from trainer.plans.models import Feature

Row = TypeVar("Row", bound=Model)

DOUBLE_TAP = timedelta(seconds=10)


def require_coach(user: User) -> None:
    """For whatever makes something new. Reading, exporting and deleting stay open after a plan ends."""
    access_for(user).require(Feature.COACH)


def require_room(rows: QuerySet, most: int, what: str) -> None:
    if rows.count() >= most:
        raise Conflict("limit_reached", f"The limit is {most:,} {what}. Delete one first.")


def clean_name(text: str, field: str = "name") -> str:
    return read_label(text, field, MOST_NAME_CHARACTERS)


def clean_note(text: str, field: str = "note") -> str:
    # A browser counts a line break as one character and sends it as two.
    note = "\n".join(text.strip().splitlines())
    if len(note) > MOST_NOTE_CHARACTERS:
        raise Refusal("too_long", f"This has {len(note):,} characters; the limit is {MOST_NOTE_CHARACTERS:,}.", field)
    return note


def lock(row: Model) -> None:
    """Takes turns with others who change what hangs from this row, until the transaction ends."""
    rows = type(row)._default_manager
    if not rows.select_for_update(no_key=True).filter(pk=row.pk).values_list("pk"):
        raise Conflict("deleted", "This was deleted a moment ago.")


def just_made(alike: QuerySet[Row]) -> QuerySet[Row]:
    """Those that the first half of a double tap may have made."""
    return alike.filter(created_at__gte=timezone.now() - DOUBLE_TAP)
