"""Which faults a class's assigned work shows, and whose they are."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Sum
from django.db.models.lookups import Exact

from solver.study.why import Fault
from trainer.coaching.models import Classroom, Homework
from trainer.drills.models import Answer


@dataclass(frozen=True)
class FaultTotal:
    fault: Fault
    misses: int
    loss: float
    provisional: int
    students: int
    latest: int  # the id of an answer that shows it


def first_tries(classroom: Classroom) -> QuerySet[Answer]:
    """Those that its coach may see: of students who are in the class and have the assignment."""
    held = Homework.objects.filter(assignment__tag=OuterRef("tag"), student__user=OuterRef("user"))
    tags = classroom.assignments.values("tag")
    return Answer.objects.filter(Exists(held), tag__in=tags, is_retry=False).order_by()


def totals(answers: QuerySet[Answer]) -> list[FaultTotal]:
    """The costliest first, and misses with no single cause last."""
    return [FaultTotal(Fault(fault), *figures) for fault, *figures in _grouped(answers)]


def by_student(answers: QuerySet[Answer]) -> dict[int, list[FaultTotal]]:
    """The same for each user's id."""
    found = defaultdict(list)
    for user, fault, *figures in _grouped(answers, "user"):
        found[user].append(FaultTotal(Fault(fault), *figures))
    return found


def _grouped(answers: QuerySet[Answer], *by: str) -> QuerySet:
    groups = answers.exclude(fault="").values_list(*by, "fault")
    return groups.annotate(
        misses=Count("id"),
        cost=Sum("loss"),
        waiting=Count("id", filter=Q(provisional=True)),
        students=Count("user", distinct=True),
        latest=Max("id"),
    ).order_by(Exact(F("fault"), Fault.OTHER.value), "-cost", "fault")
