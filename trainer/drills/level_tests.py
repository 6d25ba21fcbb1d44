"""The test: fresh hands of every street, which give a newcomer a first level and anyone a monthly one."""

from datetime import date, timedelta
from typing import Final, NamedTuple

from django.db import transaction
from django.shortcuts import get_object_or_404

from trainer.accounts.locks import lock_player
from trainer.accounts.models import User
from trainer.core.errors import Conflict
from trainer.drills import custom, daily, days, sessions, stock
from trainer.drills.mix import Mix
from trainer.drills.models import DrillSession, Question, Spot
from trainer.jobs.preparing import Json, slow

HANDS: Final = 30
EVERY: Final = timedelta(days=30)
TITLE: Final = "Level test"


class Offer(NamedTuple):
    """A player's next test."""

    day: date  # from which it can be taken
    is_first: bool
    is_due: bool = True
    drill: int | None = None  # the id of one that has begun
    hands: int = HANDS


def offer_to(user: User) -> Offer:
    """One that was left unfinished stays on offer for its month."""
    today = days.today(user)
    last = user.drill_sessions.filter(kind=DrillSession.Kind.TEST).first()
    if last is None or last.day + EVERY <= today:
        return Offer(today, is_first=last is None)
    if last.questions.filter(grade="").exists():
        return Offer(today, is_first=False, drill=last.pk)
    return Offer(last.day + EVERY, is_first=False, is_due=False)


def offer_in(user: User, terms: daily.Terms) -> Offer | None:
    """A room with no streets has no test."""
    return offer_to(user) if with_streets(terms.scenes) else None


def start(*, user: User) -> DrillSession:
    """The month's test: begun if it has not been, and taken up again if it was left."""
    offer = offer_to(user)
    if offer.drill:
        return sessions.reopened(user.drill_sessions.get(pk=offer.drill))
    if not offer.is_due:
        raise Conflict("test_not_due", f"Your next test is on {offer.day.day} {offer.day:%B}. Today’s hands count too.")
    dealt = _dealt({"user": user.pk, "day": str(offer.day)}, lane=user.pk)
    return get_object_or_404(user.drill_sessions, pk=dealt)


@slow("drills.test", "Dealing your test", often_quick=True)
def _dealt(asked: Json) -> int:
    user = User.objects.get(pk=asked["user"])
    drawn = custom.announced(user, deal(user=user, scenes=daily.terms_of(user).scenes, skip=set()))
    items = [item for item in drawn if item.reason == Question.Reason.NEW]
    with transaction.atomic():
        lock_player(user.pk)
        if_empty = "There is no fresh hand to test you on just now. Try again later."
        return offer_to(user).drill or sessions.start(user, DrillSession.Kind.TEST, TITLE, items, if_empty).pk


def deal(*, user: User, scenes: Mix, skip: set[str]) -> list[Spot]:
    """By where players in general lose points, and not aimed at anyone. It checks no plan."""
    if not (open_hands := with_streets(scenes)):
        raise Conflict("no_level", "A level is measured on games with streets, so Taiwanese has no test.")
    return stock.draw(user=user, mix=open_hands, count=HANDS, skip=skip)


def with_streets(scenes: Mix) -> Mix:
    return {scene: share for scene, share in scenes.items() if scene.rules.format.draw_cards and not scene.in_fantasy}
