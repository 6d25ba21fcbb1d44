"""A student's side of an assignment: what is to do, doing it, and the answers so far."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from solver.study.grading import MISSES
from trainer.accounts.models import User
from trainer.coaching import selectors
from trainer.coaching.models import Assignment, Comment, Entry, Homework
from trainer.coaching.standings import Standing, standing_of, standings_of
from trainer.core import ratelimit
from trainer.core.errors import Conflict
from trainer.drills import sessions
from trainer.drills.models import Answer, DrillSession


@dataclass(frozen=True)
class Attempts:
    """One student's answers to one position."""

    number: int
    first: Answer
    retries: list[Answer]
    comments: list[Comment]


def to_do(user: User) -> list[Standing]:
    """Results not yet seen; then what is unfinished, the soonest due first; then what is late, latest first."""
    unseen = selectors.homework_of(user).filter(result_seen=False)
    now = timezone.now()
    return sorted(
        standings_of(unseen),
        key=lambda standing: (not standing.is_finished, standing.late, abs(standing.assignment.due_at - now)),
    )


def shown_standing(homework: Homework) -> Standing:
    """For showing to its student. A final result then leaves their Today page."""
    standing = standing_of(homework)
    if standing.is_final and not homework.result_seen:
        Homework.objects.filter(pk=homework.pk).update(result_seen=True)
    return standing


def start(*, homework: Homework, retry: bool = False) -> DrillSession:
    """A drill of the positions still to answer or, with `retry`, of those missed at the first try."""
    assignment, user = homework.assignment, homework.student.user
    ratelimit.NEW_DRILLS.check(user)
    grades = dict(homework.answers().filter(is_retry=False).values_list("item", "grade"))
    entries = selectors.bare_entries(assignment)
    wanted = [
        entry for entry in entries if (grades.get(entry.number) in MISSES if retry else entry.number not in grades)
    ]
    if not wanted:
        message = "You have missed none of these positions." if retry else "You have answered every position."
        raise Conflict("nothing_to_do", message)
    return sessions.start_list(
        user=user,
        title=assignment.title,
        items=[item_of(entry, entry.number) for entry in wanted],
        tag=assignment.tag,
        return_url=assignment.student_url,
    )


def item_of(entry: Entry, number: int) -> sessions.Item:
    # A note may name suits, so it needs those that the coach saw. Without one they are shuffled.
    return sessions.Item(entry.spot, entry.note, number, entry.suits if entry.note else None)


def attempts_of(homework: Homework) -> list[Attempts]:
    """In the assignment's order. A position that is not answered is left out, with its note."""
    tries: dict[int, list[Answer]] = {}
    for answer in selectors.in_full(homework.answers()).order_by("item", "id"):
        tries.setdefault(answer.item or 0, []).append(answer)
    return [
        Attempts(number, answers[0], answers[1:], [comment for each in answers for comment in each.comments.all()])
        for number, answers in tries.items()
    ]


def close_drills(*, assignments: QuerySet[Assignment], users: Sequence[int] | None = None) -> None:
    """Ends the drills of work that is taken away, and their links back to it."""
    holders = Homework.objects.filter(assignment__in=assignments).values_list("student__user", flat=True)
    drills = DrillSession.objects.filter(
        user__in=holders if users is None else users, tag__in=assignments.values("tag")
    )
    drills.update(return_url="", finished_at=Coalesce("finished_at", timezone.now()))
