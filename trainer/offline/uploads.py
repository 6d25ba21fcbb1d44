"""Taking in an answer that waited on a device, whatever has become of its session since."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.http import Http404
from django.utils import timezone

from solver import InputError
from solver.game.suits import invert, relabel_board
from trainer.accounts.locks import lock_player
from trainer.accounts.models import User
from trainer.core.errors import Refusal
from trainer.drills import answers, daily, days
from trainer.drills.models import Answer, DrillSession, Question
from trainer.offline import tickets
from trainer.offline.tickets import Hand, Ticket

AGAIN = Question.Reason.AGAIN
GONE = "Its drill has been withdrawn."


def upload(*, user: User, client_id: str, **given: Any) -> dict[str, Any]:
    """`stands` is false where the hand had been answered elsewhere. An answer that can never count has `refused`."""
    try:
        answer = Answer.objects.filter(user=user, client_id=client_id).first() or _take(user, client_id, **given)
    except Http404:
        return {"client_id": client_id, "refused": GONE}
    except (InputError, Refusal) as error:
        if getattr(error, "status", 400) >= 429:  # it may pass later
            raise
        return {"client_id": client_id, "refused": str(error)}
    result = {"grade": answer.grade, "loss": answer.loss, "miss": answer.is_miss, "provisional": answer.provisional}
    return {"client_id": client_id, "id": answer.pk, "stands": answer.client_id == client_id, "result": result}


def _take(
    user: User,
    client_id: str,
    *,
    ticket: str,
    place: int,
    again: bool,
    board: str,
    answered_at: datetime,
    seconds: float | None = None,
) -> Answer:
    stored = tickets.read(user, ticket)
    hand = stored.hand(place)._replace(reason=AGAIN) if again else stored.hand(place)
    shown = hand.question()
    in_spots_suits = relabel_board(shown.position.parse_placement(board), invert(shown.suits))
    with transaction.atomic():
        lock_player(user.pk)
        question = _question(_session(user, stored, answered_at), hand)
    # A miss comes back in other suits here than on the device.
    placed = relabel_board(in_spots_suits, question.suits)
    return answers.submit_to(question, placed, seconds=seconds, client_id=client_id, answered_at=answered_at).answer


def _session(user: User, ticket: Ticket, answered_at: datetime) -> DrillSession:
    mine = DrillSession.objects.filter(user=user)
    if ticket.drill:
        if session := mine.filter(pk=ticket.drill).first():
            return session
        raise Http404
    began = min(max(answered_at, ticket.issued_at), timezone.now())
    day = days.day_of(began, user)
    if session := mine.filter(kind=DrillSession.Kind.TODAY, day=day).first():
        return session
    terms = daily.terms_of(user).to_json()
    session = mine.create(
        user=user, kind=DrillSession.Kind.TODAY, title="Today", day=day, created_at=began, filters=terms
    )
    set_already = set(Answer.objects.filter(user=user, created_at__gte=ticket.issued_at).values_list("spot", flat=True))
    for hand in ticket.hands:
        if hand.spot not in set_already:  # the session ran past midnight
            _add(session, hand)
    return session


def _question(session: DrillSession, hand: Hand) -> Question:
    """One that has been dealt away since, or that the server did not bring back, is added: the player did set it."""
    alike = session.questions.filter(spot=hand.spot, item=hand.item)
    alike = alike.filter(reason=AGAIN) if hand.reason == AGAIN else alike.exclude(reason=AGAIN)
    if question := alike.filter(suit_map=hand.suit_map).first() or alike.first():
        return question
    if hand.item is not None:
        raise Http404
    return _add(session, hand)


def _add(session: DrillSession, hand: Hand) -> Question:
    question = hand.question()
    question.session = session
    question.number = (session.questions.aggregate(last=Max("number"))["last"] or 0) + 1
    question.save()
    return question
