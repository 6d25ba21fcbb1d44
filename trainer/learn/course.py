"""Taking the course: marking an answer, and remembering how far a player or a visitor has come."""

from dataclasses import dataclass
from functools import cache
from typing import Final

from django.contrib.auth.signals import user_logged_in
from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.dispatch import receiver
from django.http import Http404, HttpRequest

import solver
from solver.game.board import Board
from solver.game.errors import either
from solver.game.notation import parse_board
from solver.game.prospects import must_foul
from solver.study.grading import LIMITS, Grade, grade
from trainer.accounts.models import User
from trainer.core.errors import Refusal
from trainer.drills.models import Answer
from trainer.learn.lessons import LESSONS, Hand, Lesson, Question
from trainer.learn.models import FinishedLesson, Learner

PASSING_LOSS: Final = 0.5
# (answers given so far, the least gap between a new hand's best set and the next)
CLEAR_FIRST: Final = ((60, LIMITS[Grade.INACCURACY]), (150, LIMITS[Grade.GOOD]))
_SESSION_KEY: Final = "lessons"


@dataclass(frozen=True)
class Mark:
    right: bool
    text: str


def find_step(slug: str, number: int) -> tuple[Lesson, Hand | Question]:
    lesson = LESSONS.get(slug)
    if lesson is None or not 1 <= number <= len(lesson.steps):
        raise Http404
    return lesson, lesson.steps[number - 1]


def mark(step: Hand | Question, answer: str) -> Mark:
    if isinstance(step, Question):
        if answer not in step.options:
            raise Refusal("unknown_answer", f"The answer is one of {either(step.options)}.", "answer")
        return Mark(answer == step.answer, step.moral if answer == step.answer else step.hint)
    position = step.position
    board = position.parse_placement(answer, "answer")
    if grade(sets_of(step), board).loss < PASSING_LOSS:
        return Mark(True, step.moral)
    if must_foul(position.rules.format, board, position.unseen):
        return Mark(False, f"That set fouls. {step.hint}")
    if takes_the_point(step, board):
        return Mark(False, "That is the right idea, but the other cards have better places. Try them elsewhere.")
    return Mark(False, step.hint)


@cache
def sets_of(step: Hand) -> solver.Result:
    """Every set. The network does not read discards, so where their order is known the sets are rolled out."""
    position = step.position
    return solver.analyse(solver.SolveRequest(position, rollouts=300)) if position.order else solver.estimate(position)


def takes_the_point(step: Hand, board: Board) -> bool:
    point = parse_board(step.point, step.position.rules.format)
    return all(row & cards == cards for row, cards in zip(board, point, strict=True)) != step.avoid


@cache
def figures_of(step: Question) -> list[solver.Candidate]:
    """The step's sets, rolled out once in each process."""
    boards = tuple(map(step.position.parse_placement, step.sets))
    result = solver.analyse(solver.SolveRequest(step.position, only=boards, rollouts=400))
    return [candidate for candidate in map(result.candidate_for, boards) if candidate]


def finished(request: HttpRequest) -> set[str]:
    if not isinstance(request.user, User):
        return set(request.session.get(_SESSION_KEY, ()))
    return set(FinishedLesson.objects.filter(user=request.user).values_list("slug", flat=True))


@receiver(user_logged_in)
def _keep_a_visitors_lessons(request: HttpRequest, user: User, **_: object) -> None:
    """Signing up signs in too. Someone who took lessons and has never drilled is new, and need not be asked."""
    if slugs := request.session.pop(_SESSION_KEY, ()):
        lessons = [FinishedLesson(user=user, slug=slug) for slug in slugs]
        FinishedLesson.objects.bulk_create(lessons, ignore_conflicts=True)
        if is_new(user) is None:
            say_whether_new(user=user, is_new=True)


def finish(*, lesson: Lesson, user: User | None, session: SessionBase) -> None:
    if user:
        FinishedLesson.objects.get_or_create(user=user, slug=lesson.slug)
    else:
        session[_SESSION_KEY] = sorted({*session.get(_SESSION_KEY, ()), lesson.slug})


def next_lesson(done: set[str]) -> Lesson | None:
    return next((lesson for lesson in LESSONS.values() if lesson.slug not in done), None)


@transaction.atomic
def say_whether_new(*, user: User, is_new: bool) -> None:
    Learner.objects.update_or_create(user=user, defaults={"is_new": is_new})


def is_new(user: User) -> bool | None:
    """None for someone who has yet to say, and has answered nothing."""
    said = Learner.objects.filter(user=user).values_list("is_new", flat=True).first()
    return False if said is None and Answer.objects.filter(user=user).exists() else said


def least_gap(user: User) -> float:
    """How clear a new player's hands should be by now."""
    if not Learner.objects.filter(user=user, is_new=True).exists():
        return 0
    answered = Answer.objects.filter(user=user)[: CLEAR_FIRST[-1][0]].count()
    return next((gap for until, gap in CLEAR_FIRST if answered < until), 0)
