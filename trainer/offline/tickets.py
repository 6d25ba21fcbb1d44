"""A signed record of the hands that a device was given, which it shows to get their figures or to upload answers.

It outlasts whatever happens to the session meanwhile, and it is good for one account only.
"""

from datetime import date, datetime
from typing import NamedTuple

from django.core import signing
from django.shortcuts import get_object_or_404
from django.utils import timezone

from solver.game.suits import SUIT_MAPS
from trainer.accounts.models import User
from trainer.core.errors import Refusal
from trainer.drills.models import Question, Spot

SALT = "offline-ticket"


class Hand(NamedTuple):
    """Waiting answers carry these through a release, so add fields only at the end, and with defaults."""

    spot: int
    suit_map: int
    item: int | None
    reason: str
    stands_for: str

    @classmethod
    def of(cls, question: Question) -> "Hand":
        return cls(question.spot_id, question.suit_map, question.item, question.reason, question.stands_for)

    def question(self) -> Question:
        """Unsaved, and in no session."""
        spot = get_object_or_404(Spot.objects.select_related("analysis"), pk=self.spot)
        shown = spot.position.relabel(SUIT_MAPS[self.suit_map]).to_json()["hand"]
        return Question(**self._asdict() | {"spot": spot, "hand": shown})


class Ticket(NamedTuple):
    drill: int | None  # None for a day that has not begun
    day: date
    issued_at: datetime
    hands: list[Hand]

    def hand(self, place: int) -> Hand:
        if place >= len(self.hands):
            raise Refusal("bad_ticket", "That hand was not stored on this device.")
        return self.hands[place]


def write(user: User, drill: int | None, day: date, questions: list[Question]) -> str:
    content = [drill, day.isoformat(), timezone.now().isoformat(), [Hand.of(each) for each in questions]]
    return _signer(user).sign_object(content, compress=True)


def read(user: User, text: str) -> Ticket:
    try:
        drill, day, issued_at, hands = _signer(user).unsign_object(text)
    except signing.BadSignature as error:
        raise Refusal("bad_ticket", "That hand was not stored for this account.") from error
    return Ticket(drill, date.fromisoformat(day), datetime.fromisoformat(issued_at), [Hand(*each) for each in hands])


def _signer(user: User) -> signing.Signer:
    return signing.Signer(salt=f"{SALT}:{user.pk}")
