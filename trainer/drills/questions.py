"""Adding hands to a session, each in freshly shuffled suits and order."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Max

from solver.game.suits import SAME_SUITS, SUIT_MAPS, SuitMap, relabel_text
from solver.study.grading import Grade
from trainer.analysis.models import UNSURE
from trainer.core import chance
from trainer.drills import spots
from trainer.drills.models import DrillSession, Question, Spot

MOST_MARKS = 40


@dataclass(frozen=True)
class Item:
    """A hand to ask. A note may name suits, so it keeps the spot's own unless `suits` fixes others."""

    spot: Spot
    note: str = ""
    item: int | None = None
    suits: SuitMap | None = None
    reason: Question.Reason = Question.Reason.NEW
    why: str = ""
    stands_for: str = ""


@dataclass(frozen=True)
class Place:
    """How far a session has come."""

    session: DrillSession
    grades: list[str]  # the mark of every question in order; empty where it is not answered
    question: Question | None

    @property
    def total(self) -> int | None:
        return self.session.deal.get("streets") if self.session.endless else len(self.grades)

    @property
    def answered(self) -> int:
        return len(self.grades) - self.grades.count("")

    @property
    def marks(self) -> list[str]:
        return [Grade.GOOD.value if mark == UNSURE else mark for mark in self._latest]

    @property
    def unsure(self) -> list[int]:
        return [place for place, mark in enumerate(self._latest) if mark == UNSURE]

    @property
    def is_finished(self) -> bool:
        return self.session.finished_at is not None

    @property
    def is_whole_hand(self) -> bool:
        return bool(self.session.deal)

    @property
    def _latest(self) -> list[str]:
        return list(filter(None, self.grades))[-MOST_MARKS:]


def place_of(session: DrillSession) -> Place:
    return Place(session, list(session.questions.order_by("number").values_list("grade", flat=True)), current(session))


def add(session: DrillSession, items: Sequence[Item]) -> list[Question]:
    last = session.questions.aggregate(last=Max("number"))["last"] or 0
    spots.solve_ahead([item.spot for item in items], user=session.user)
    return Question.objects.bulk_create(unsaved(session, number, item) for number, item in enumerate(items, last + 1))


def repeat_of(question: Question, reason: Question.Reason, why: str) -> Item:
    suits = question.suits if question.fixed_suits else None
    return Item(question.spot, question.note, question.item, suits, reason, why, question.stands_for)


def current(session: DrillSession) -> Question | None:
    if session.finished_at:
        return None
    return session.questions.filter(grade="").order_by("number").select_related("spot").first()


def shuffled_hand(hand: str, suits: SuitMap, rng: random.Random) -> str:
    cards = relabel_text(hand, suits).split()
    return " ".join(rng.sample(cards, len(cards)))


def unsaved(session: DrillSession, number: int, item: Item) -> Question:
    rng = chance.generator()
    fixed = tuple(item.suits) if item.suits else SAME_SUITS if item.note else None
    suits = fixed or rng.choice(SUIT_MAPS)
    return Question(
        session=session,
        number=number,
        spot=item.spot,
        suit_map=SUIT_MAPS.index(suits),
        fixed_suits=fixed is not None,
        hand=shuffled_hand(item.spot.request["hand"], suits, rng),
        reason=item.reason,
        why=item.why,
        stands_for=item.stands_for,
        item=item.item,
        note=item.note,
    )
