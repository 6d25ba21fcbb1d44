"""A class over time, from the first tries of its assigned work."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Final, NamedTuple

from django.db.models import BooleanField, Count, ExpressionWrapper, Q, QuerySet, Sum
from django.utils import timezone

from solver.study.grading import LIMITS, Grade
from solver.study.why import Fault
from trainer.analysis import leaks
from trainer.analysis.graded import MISSED
from trainer.analysis.leaks import Leak
from trainer.coaching import faults, selectors
from trainer.coaching.models import Classroom, Homework, Student
from trainer.drills.models import Answer, Stage
from trainer.drills.progress import street_name

SHOWN: Final = timedelta(weeks=26)
RECENT: Final = timedelta(weeks=4)
MOST_NEEDING_HELP: Final = 10
MOST_MISSES: Final = 2_000  # the latest, by which faults are ranked
_WITHOUT_STREETS: Final = (Stage.FANTASYLAND, Stage.TAIWANESE)


@dataclass(frozen=True)
class Average:
    of: Any  # a week's Monday, a street's name or a student
    decisions: int
    loss: float
    provisional: int


@dataclass(frozen=True)
class Need:
    average: Average
    faults: list[Leak]


@dataclass(frozen=True)
class Insight:
    weeks: list[Average]
    streets: list[Average]
    faults: list[Leak]
    need_help: list[Need]  # of late
    teach_next: Leak | None  # of late
    faults_since: datetime | None  # where there were more misses than are counted

    @property
    def teach_since(self) -> datetime | None:
        return self.faults_since if self.faults_since and self.faults_since > timezone.now() - RECENT else None


class _Group(NamedTuple):
    tag: str
    user: int
    recent: bool
    day: date
    stage: str
    street: int
    decisions: int
    cost: float
    waiting: int


def since(classroom: Classroom, span: timedelta) -> QuerySet[Answer]:
    return faults.first_tries(classroom).filter(created_at__gte=timezone.now() - span)


def insight_into(classroom: Classroom) -> Insight:
    """It sums an index for each student's day of an assignment, and reads only the latest misses."""
    given = Homework.objects.filter(assignment__classroom=classroom)
    held, start = set(given.values_list("assignment__tag", "student__user")), timezone.now() - SHOWN
    shown = Answer.objects.filter(
        tag__in={tag for tag, _ in held}, is_retry=False, item__isnull=False, created_at__gte=start
    ).order_by()
    recent_start = timezone.now() - RECENT
    sums = (
        shown.annotate(recent=ExpressionWrapper(Q(created_at__gte=recent_start), BooleanField()))
        .values_list("tag", "user", "recent", "day", "stage", "street")
        .annotate(Count("id"), Sum("loss"), waiting=Count("id", filter=Q(provisional=True)))
    )
    groups = [_Group._make(row) for row in sums if row[:2] in held]
    streets = _averages(groups, lambda each: (each.stage if each.stage in _WITHOUT_STREETS else "", each.street))
    cut = shown.filter(MISSED).order_by("-created_at").values_list("created_at", flat=True)[MOST_MISSES:].first()
    misses = leaks.misses_in(faults.first_tries(classroom).filter(created_at__gt=cut or start))
    recent = [miss for miss in misses if miss.created_at >= recent_start]
    return Insight(
        weeks=sorted(_averages(groups, lambda each: _monday_of(each.day)), key=lambda week: week.of),
        streets=[_named(street) for street in sorted(streets, key=lambda street: street.of)],
        faults=leaks.by_fault(misses),
        need_help=_needs(classroom, [each for each in groups if each.recent]),
        teach_next=next((leak for leak in leaks.by_fault(recent) if leak.fault != Fault.OTHER), None),
        faults_since=cut,
    )


def _needs(classroom: Classroom, groups: list[_Group]) -> list[Need]:
    """Those whose average set is a miss, the costliest first."""
    roster: dict[int, Student] = {student.user_id: student for student in selectors.roster(classroom)}
    behind = [each for each in _averages(groups, lambda each: roster.get(each.user)) if each.loss >= LIMITS[Grade.GOOD]]
    worst = sorted((each for each in behind if each.of), key=lambda each: -each.loss)[:MOST_NEEDING_HELP]
    theirs = leaks.leaks_by_player(since(classroom, RECENT).filter(user__in=[each.of.user_id for each in worst]))
    return [Need(each, theirs[each.of.user_id]) for each in worst]


def _averages(groups: Iterable[_Group], name_of: Callable[[_Group], Hashable]) -> list[Average]:
    pools = defaultdict(list)
    for each in groups:
        pools[name_of(each)].append((each.decisions, each.cost, each.waiting))
    totals = {name: map(sum, zip(*pool, strict=True)) for name, pool in pools.items()}
    return [Average(name, decisions, cost / decisions, waiting) for name, (decisions, cost, waiting) in totals.items()]


def _monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _named(street: Average) -> Average:
    stage, number = street.of
    return Average(
        Stage(stage).label if stage else street_name(number), street.decisions, street.loss, street.provisional
    )
