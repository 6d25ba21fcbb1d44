"""Fresh positions for each student's own faults, and whether those faults then came less often."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Final

from django.db import transaction
from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from solver import Result, dealing
from solver.game.suits import SAME_SUITS, SUIT_MAPS
from solver.study.why import Fault
from solver.study.why.tempting import tempts
from trainer.accounts.models import User
from trainer.analysis.leaks import leaks_by_player
from trainer.coaching import assignments, faults, insight, selectors
from trainer.coaching.checks import lock, require_coach
from trainer.coaching.models import AssignedEntry, Assignment, Classroom, Homework, SetEntry, Student
from trainer.coaching.standings import Standing, standings_of
from trainer.core import chance, ratelimit
from trainer.core.errors import Conflict
from trainer.drills import spots, stock, tempting
from trainer.drills.models import Answer, Review, Spot
from trainer.jobs.preparing import Json, slow

POSITIONS: Final = 6
FAULTS_A_STUDENT: Final = 2
PASS_MARK: Final = 0.5
_MOST_EXAMINED: Final = 30  # earlier positions, each of which takes many diagnoses


@dataclass(frozen=True)
class Group:
    """Students who need the same follow-up."""

    fault: Fault
    students: list[Student]


@dataclass(frozen=True)
class Outcome:
    standing: Standing
    missed: int  # how often they made the fault in the follow-up

    @property
    def change(self) -> str:
        """Empty until there is something to compare."""
        given, standing = self.standing.homework, self.standing
        if not (standing.is_final and given.tested_before):
            return ""
        now, before = self.missed * given.tested_before, given.missed_before * standing.answered
        return "improved" if now < before else "worse" if now > before else "same"

    @property
    def is_put_right(self) -> bool:
        return self.standing.is_finished and (not self.missed or self.change == "improved")


def evidence(classroom: Classroom, assignment: Assignment | None = None) -> QuerySet[Answer]:
    """One assignment's first tries, or else the class's recent ones."""
    if assignment:
        return faults.first_tries(classroom).filter(tag=assignment.tag)
    return insight.since(classroom, insight.RECENT)


def groups_of(classroom: Classroom, answers: QuerySet[Answer]) -> list[Group]:
    """Each student's costliest faults, but for those that they have put right or still have a follow-up to do for."""
    theirs, groups = leaks_by_player(answers), defaultdict(list)
    to_do, put_right = set(), {}
    for outcome in reversed(outcomes(_given(classroom))):
        standing = outcome.standing
        whose = (standing.homework.student_id, standing.assignment.fault)
        if not standing.finished_at:
            to_do.add(whose)
        elif outcome.is_put_right:
            put_right[whose] = standing.finished_at
    for student in selectors.roster(classroom):
        made = [
            leak.fault
            for leak in theirs[student.user_id]
            if not (at := put_right.get((student.pk, leak.fault))) or leak.counted[-1].created_at > at
        ]
        for fault in ([fault for fault in made if fault != Fault.OTHER] or made)[:FAULTS_A_STUDENT]:
            if (student.pk, fault) not in to_do:
                groups[fault].append(student)
    return sorted((Group(*group) for group in groups.items()), key=lambda group: (-len(group.students), group.fault))


def give(*, classroom: Classroom, due_on: date, assignment: Assignment | None = None) -> list[Assignment]:
    """One assignment for each fault, for the students who made it. Asked for twice, each is given once."""
    require_coach(classroom.coach)
    assignments.require_due_date(classroom, due_on)
    answers = evidence(classroom, assignment)
    if not (groups := groups_of(classroom, answers)):
        raise Conflict("no_misses", "Nobody has a fault that still needs a follow-up.")
    # The solver runs before the transaction, so that it holds no lock.
    asked = {"class": classroom.pk, "assignment": assignment and assignment.pk, "given": classroom.assignments.count()}
    dealt: dict[Fault, Json] = {}
    for group in groups:
        taken = [pk for each in dealt.values() for pk in each["fresh"]]
        whose = {"fault": group.fault, "users": [student.user_id for student in group.students], "taken": taken}
        dealt[group.fault] = _deal(asked | whose, lane=classroom.coach_id)
    ratelimit.NEW_ASSIGNMENTS.check(classroom.coach, len(groups))
    with transaction.atomic():
        lock(classroom)
        return [
            _assign(classroom, group, found["fresh"], due_on, answers.filter(spot__in=found["testing"]))
            for group in groups_of(classroom, answers)
            if (found := dealt.get(group.fault))
        ]


@slow("coaching.follow-up", "Dealing the follow-ups", kept=timedelta(minutes=10))
def _deal(asked: Json) -> Json:
    """For one fault: the ids of the positions to give, and of the earlier ones that tested it."""
    classroom, fault = get_object_or_404(Classroom, pk=asked["class"]), Fault(asked["fault"])
    answers = evidence(classroom, classroom.assignments.filter(pk=asked["assignment"]).first())
    met = keys_met(classroom) | set(Spot.objects.filter(pk__in=asked["taken"]).values_list("key", flat=True))
    fresh = _fresh(classroom.coach, fault, answers.filter(user__in=asked["users"], fault=fault), met)
    return {"fresh": [spot.pk for spot in fresh], "testing": list(_spots_testing(fault, answers))}


def outcomes(given: Iterable[Homework]) -> list[Outcome]:
    """Of follow-ups, given rows that have their assignment and student loaded."""
    standings = standings_of(given)
    tags = {standing.assignment.tag for standing in standings}
    misses = Answer.objects.filter(tag__in=tags, is_retry=False).exclude(fault="").order_by()
    made = {row[:3]: row[3] for row in misses.values_list("tag", "user", "fault").annotate(Count("id"))}
    return [
        Outcome(each, made.get((each.assignment.tag, each.homework.student.user_id, each.assignment.fault), 0))
        for each in standings
    ]


def latest_outcomes(classroom: Classroom) -> list[Outcome]:
    return outcomes(_given(classroom).filter(given_at__gte=timezone.now() - insight.RECENT))


def outcomes_of(student: Student) -> list[Outcome]:
    return outcomes(_given(student.classroom).filter(student=student))


def _given(classroom: Classroom) -> QuerySet[Homework]:
    given = Homework.objects.filter(assignment__classroom=classroom).exclude(assignment__fault="")
    return given.select_related("assignment", "student__user").order_by("-assignment_id", "student__name")


def keys_met(classroom: Classroom) -> set[str]:
    """Positions that the class was given, or that a student may have been dealt in their own practice."""
    assigned = AssignedEntry.objects.filter(assignment__classroom=classroom).values_list("spot__key", flat=True)
    drilled = Review.objects.filter(user__in=classroom.students.values("user"), spot__in_stock=True)
    return {*assigned, *drilled.order_by().values_list("key", flat=True).distinct()}


def _fresh(coach: User, fault: Fault, misses: QuerySet[Answer], met: set[str]) -> list[Spot]:
    """Dealt at the tables where the fault was made. For a rare one, near relations of the missed hands, or those."""
    latest = [answer.spot for answer in misses.select_related("spot__analysis").order_by("-id")[: tempting.MOST_MODELS]]
    missed, rng = list(map(spots.figures, latest)), chance.generator()
    mix = tempting.mix_like([result.position for result in missed])
    draw = stock.draw if fault == Fault.OTHER else partial(tempting.draw, fault=fault)
    found = draw(user=coach, mix=mix, count=POSITIONS, skip=met)
    met |= {spot.key for spot in found}
    for result in (missed * POSITIONS)[: 2 * POSITIONS]:
        near = dealing.neighbour(result, rng) if len(found) < POSITIONS else None
        if near and near.position.key() not in met and _tests(near, fault):
            met.add(near.position.key())
            found.append(spots.dealt(near, withheld=True))
    spots.solve_soon(found, user=coach)
    return found or list({spot.key: spot for spot in latest}.values())[:POSITIONS]


def _tests(result: Result, fault: Fault) -> bool:
    return fault == Fault.OTHER or tempts(result, fault)


def _spots_testing(fault: Fault, answers: QuerySet[Answer]) -> set[int]:
    """Those on which someone made the fault, and those that tempt it."""
    made = set(answers.filter(fault=fault).values_list("spot", flat=True))
    others = Spot.objects.filter(pk__in=answers.values("spot")).exclude(pk__in=made).select_related("analysis")
    examined = others.order_by("-id")[:_MOST_EXAMINED]
    return made | {spot.pk for spot in examined if _tests(spot.analysis.result, fault)}


def _assign(
    classroom: Classroom, group: Group, fresh: Sequence[int], due_on: date, before: QuerySet[Answer]
) -> Assignment:
    title = "Follow-up: more like your misses" if group.fault == Fault.OTHER else f"Follow-up: {group.fault.habit}"
    follow_up = Assignment(classroom=classroom, size=len(fresh), whole_class=False, fault=group.fault)
    assignments.set_terms(follow_up, title=title, due_on=due_on, pass_mark=PASS_MARK)
    entries = [SetEntry(spot_id=pk, suit_map=SUIT_MAPS.index(SAME_SUITS)) for pk in fresh]
    assignments.hand_out(follow_up, entries, group.students)
    tried = Counter(before.values_list("user", "fault"))
    given = list(follow_up.homework.select_related("student"))
    for each in given:
        each.tested_before = sum(count for (user, _), count in tried.items() if user == each.student.user_id)
        each.missed_before = tried[each.student.user_id, group.fault]
    Homework.objects.bulk_update(given, ["tested_before", "missed_before"])
    return follow_up
