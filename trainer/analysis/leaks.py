"""Misses added up by their fault, for a player, a session of hands or a class."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Final, NamedTuple

from django.db.models import QuerySet

from solver.study.why import Fault
from trainer.analysis.graded import MISSED, GradedSet

MOST_EXAMPLES: Final = 3


class Miss(NamedTuple):
    model: type[GradedSet]
    id: int
    user: int
    key: str
    created_at: datetime
    fault: str
    loss: float
    provisional: bool
    row_points: float
    royalty_net: float
    fantasy_net: float


@dataclass(frozen=True)
class Leak:
    fault: Fault
    counted: list[Miss]  # oldest first

    @property
    def misses(self) -> int:
        return len(self.counted)

    @property
    def loss(self) -> float:
        return self.lost("loss")

    def lost(self, part: str) -> float:
        return sum(getattr(miss, part) for miss in self.counted)

    @property
    def provisional(self) -> int:
        return sum(miss.provisional for miss in self.counted)

    @property
    def players(self) -> int:
        return len({miss.user for miss in self.counted})

    @property
    def latest(self) -> int:
        return self.counted[-1].id

    @cached_property
    def examples(self) -> list[Any]:
        """The costliest, as rows."""
        costliest = sorted(self.counted, key=lambda miss: -miss.loss)[:MOST_EXAMPLES]
        return [row for miss in costliest for row in miss.model.objects.filter(pk=miss.id)]


def leaks_in(*sets: QuerySet[Any], uncaused: bool = False) -> list[Leak]:
    """The costliest first, over graded sets of any kinds. With `uncaused`, misses with no single cause come last."""
    return [leak for leak in by_fault(misses_in(*sets)) if uncaused or leak.fault != Fault.OTHER]


def leaks_by_player(*sets: QuerySet[Any]) -> dict[int, list[Leak]]:
    """For each user's id, with the misses that have no single cause."""
    theirs = defaultdict(list)
    for miss in misses_in(*sets):
        theirs[miss.user].append(miss)
    return defaultdict(list, {user: by_fault(misses) for user, misses in theirs.items()})


def misses_in(*sets: QuerySet[Any]) -> list[Miss]:
    """A player's position counts once, as they first missed it. A grade that is not sure is no miss."""
    misses = (
        Miss(rows.model, *row)
        for rows in sets
        for row in rows.filter(MISSED).exclude(fault="").order_by().values_list(*Miss._fields[1:])
    )
    first: dict[tuple[int, str], Miss] = {}
    for miss in sorted(misses, key=lambda miss: (miss.created_at, miss.id)):
        first.setdefault((miss.user, miss.key), miss)
    return list(first.values())


def by_fault(misses: Iterable[Miss]) -> list[Leak]:
    grouped = defaultdict(list)
    for miss in misses:
        grouped[miss.fault].append(miss)
    leaks = (Leak(Fault(fault), counted) for fault, counted in grouped.items())
    return sorted(leaks, key=lambda leak: (leak.fault == Fault.OTHER, -leak.loss, leak.fault))
