"""The hand on the front page. Nothing is stored until the visitor answers it."""

import secrets
from datetime import timedelta
from typing import Any

from django.core import signing
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from solver import InputError
from solver.game.suits import SUIT_MAPS
from trainer.core.replies import drawn
from trainer.drills import answers, days, questions, spots
from trainer.drills.models import Answer, DrillSession, Spot
from trainer.drills.serializers import SampleSerializer
from trainer.libraries import selectors as libraries
from trainer.libraries.models import Opening, Seat

KEPT_FOR = timedelta(days=1)
_SIGNER = signing.TimestampSigner(salt="drills.sample")


def deal() -> dict[str, Any] | None:
    """A question and the token that answers it; None if the free library is not loaded."""
    library = libraries.starter_library()
    if library is None:
        return None
    # The plainest start for a newcomer: nobody else's cards to read.
    found = libraries.random_openings(library.openings.filter(seat=Seat.FIRST), 1)
    if not found:
        return None
    spot = Spot(request=found[0].position.to_json(), format=library.format)
    question = questions.unsaved(DrillSession(), 1, questions.Item(spot))
    token = _SIGNER.sign_object([secrets.token_hex(12), found[0].pk, question.suit_map])
    return drawn(SampleSerializer, {"token": token, "question": question})


def submit(*, token: str, board: str) -> answers.Graded:
    name, opening_id, suit_map = _read(token)
    opening = Opening.objects.select_related("library").filter(pk=opening_id).first()
    if opening is None:
        raise _expired()
    shown = opening.position.relabel(SUIT_MAPS[suit_map])
    shown.parse_placement(board)
    spot = spots.from_opening(opening)
    item = questions.Item(spot, suits=spot.position.suits_onto(shown))
    with transaction.atomic():
        session, created = DrillSession.objects.get_or_create(
            kind=DrillSession.Kind.SAMPLE, tag=name, defaults={"title": "A first hand", "day": days.today(None)}
        )
        if created:
            questions.add(session, [item])
    return answers.submit(user=None, drill=session.pk, board=board, number=1)


def answers_to(token: str) -> QuerySet[Answer]:
    return Answer.objects.filter(tag=_read(token)[0], user=None)


def prune() -> None:
    DrillSession.objects.filter(user=None, created_at__lt=timezone.now() - KEPT_FOR).delete()


def _read(token: str) -> tuple[str, int, int]:
    try:
        name, opening_id, suit_map = _SIGNER.unsign_object(token, max_age=KEPT_FOR)
    except signing.BadSignature:
        raise _expired() from None
    return name, opening_id, suit_map


def _expired() -> InputError:
    return InputError("expired_hand", "This hand is no longer on offer. Reload the page for a new one.", "token")
