"""Grading a set, and grading it once more if it was too close to call."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

from django.db import IntegrityError, connection, transaction
from django.dispatch import receiver
from django.shortcuts import get_object_or_404
from django.utils import timezone

from solver import InputError
from solver.game.board import Board
from solver.game.suits import invert, relabel_board
from trainer.accounts.locks import lock_player
from trainer.accounts.models import User
from trainer.analysis.models import Analysis
from trainer.core.errors import Conflict
from trainer.core.joined import Joined
from trainer.drills import days, questions, reviews, sessions, sheets, spots
from trainer.drills.models import Answer, DrillSession, PracticeDay, Question, Review, Spot
from trainer.drills.questions import Place
from trainer.drills.serializers import LARGEST_ID
from trainer.solves import refining, settling
from trainer.solves.models import Refinement

Reason = Question.Reason

DEALT_AGAIN = "Your room or settings changed, so today’s hands were dealt again and this set was not graded."
_UNANSWERED = Joined(
    "FROM {q} JOIN {d} ON d.id = q.session_id JOIN {s} ON s.id = q.spot_id JOIN {a} ON a.id = s.analysis_id "
    "WHERE d.id = %s AND d.finished_at IS NULL AND q.grade = '' ORDER BY q.number LIMIT %s",
    also=f"EXISTS(SELECT 1 FROM {Refinement._meta.db_table} WHERE base_id = a.id AND leads)",
    q=Question,
    d=DrillSession,
    s=Spot,
    a=Analysis,
)
_REVIEW = Joined('FROM {r} WHERE user_id = %s AND "key" = %s', r=Review)


@dataclass(frozen=True)
class Graded:
    answer: Answer
    place: Place | None = None  # where a new answer left its session
    review: Review | None = None  # of a new answer's position
    returns: bool = False  # a new answer's hand is to come once more in its session

    @property
    def is_new(self) -> bool:
        return self.place is not None


class _Listed(NamedTuple):
    """A question, as far as the order of a session needs it."""

    number: int
    grade: str
    reason: str
    spot_id: int
    item: int | None
    item_tried: bool
    answered_before: bool


def submit(
    *,
    user: User | None,
    drill: int,
    board: str,
    number: int | None = None,
    seconds: float | None = None,
    client_id: str = "",
    answered_at: datetime | None = None,
) -> Graded:
    """Grades a set for a drill's current hand. Sent twice, it counts once and gives the first grade again.

    This is the busiest path of all. It reads its hand and the next in one query, and the reply is drawn from those.
    """
    upcoming = [each for each in _upcoming(drill) if each.session.user_id == (user and user.pk)]
    session = upcoming[0].session if upcoming else get_object_or_404(DrillSession, pk=drill, user=user)
    session.user = user
    try:
        question = _question_meant(session, upcoming[0] if upcoming else None, board, number)
        if question.grade:
            return Graded(question.answer)
        claimed = answered_at if question.item is None else None  # assigned work is due by the server's clock
        given = {"seconds": seconds, "client_id": client_id, "created_at": _time_of(question, claimed)}
        graded = _accept(_graded(question, question.position.parse_placement(board), given), upcoming[1:])
    except (InputError, Conflict, IntegrityError):
        if earlier := client_id and Answer.objects.filter(user=user, client_id=client_id).first():
            return Graded(earlier)
        raise
    spots.solve_ahead([each.spot for each in upcoming[1:]], user=user)
    if session.endless and graded.place and sessions.deal_more(session=session, waiting=graded.place.grades.count("")):
        return replace(graded, place=questions.place_of(session))
    return graded


def submit_to(question: Question, board: Board, *, answered_at: datetime, **given: Any) -> Graded:
    """Grades a set that was made offline, for any hand of any session. An earlier answer to the hand stands."""
    return _accept(_graded(question, board, given | {"created_at": _time_of(question, answered_at)}), [])


def _upcoming(drill: int) -> Iterator[Question]:
    for question, session, spot, analysis, may_be_overtaken in _UNANSWERED.rows(
        min(drill, LARGEST_ID), 1 + spots.AHEAD
    ):
        question.session, question.spot, spot.analysis = session, spot, analysis
        question.may_be_overtaken = may_be_overtaken
        yield question


def _question_meant(session: DrillSession, current: Question | None, board: str, number: int | None) -> Question:
    if current and (number == current.number or (number is None and _placed(current, board))):
        return current
    answered = session.questions.exclude(grade="").select_related("answer", "spot")
    if number is not None:
        if earlier := answered.filter(number=number).first():
            return earlier
        if current and number < current.number:
            raise Conflict("wrong_question", DEALT_AGAIN)
        if current:
            raise Conflict("wrong_question", f"The hand to answer now is number {current.number}, not {number}.")
    # With no number to go by, a set that repeats the last answer is a double submit.
    elif (last := answered.order_by("-number").first()) and _placed(last, board) == last.answer.verdict.yours.board:
        return last
    if current is None:
        raise Conflict("drill_finished", "This drill is over, so this set was not graded. Start another to go on.")
    return current


def _placed(question: Question, board: str) -> Board | None:
    try:
        return question.position.parse_placement(board)
    except InputError:
        return None


def _time_of(question: Question, claimed: datetime | None) -> datetime:
    """The client's, between the drill's start and now."""
    now = timezone.now()
    return now if claimed is None else min(max(claimed, question.session.created_at), now)


@transaction.atomic
def _accept(answer: Answer, later: list[Question]) -> Graded:
    question, session = answer.question, answer.question.session
    lock_player(session.user_id)
    listed = _listed(question)
    asked = next((each for each in listed if each.number == question.number), None)
    if asked is None:
        raise Conflict("wrong_question", DEALT_AGAIN)
    if asked.grade:
        return Graded(Answer.objects.get(question=question))
    review = _record(answer, asked)
    returns = _return_of(answer, listed)
    Question.objects.bulk_create(
        [_row_of(question), *returns],
        update_conflicts=True,
        unique_fields=["session", "number"],
        update_fields=["grade"],
    )
    grades = [answer.mark if each is asked else each.grade for each in listed] + [""] * len(returns)
    if all(grades) and not session.endless:
        sessions.finish(session=session)
    return Graded(answer, Place(session, grades, next(iter(later or returns), None)), review, bool(returns))


def _row_of(question: Question) -> Question:
    """Without its id, so that one statement can both grade it and add its return."""
    return Question(**{field.attname: getattr(question, field.attname) for field in Question._meta.fields[1:]})


def _listed(question: Question) -> list[_Listed]:
    session, theirs = question.session, f"SELECT 1 FROM {Answer._meta.db_table} a WHERE a.user_id = %s"
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT number, grade, reason, spot_id, item, "
            f"EXISTS({theirs} AND a.tag = %s AND a.item = %s), EXISTS({theirs} AND a.key = %s) "
            f"FROM {Question._meta.db_table} WHERE session_id = %s ORDER BY number",
            [session.user_id, session.tag, question.item, session.user_id, question.spot.key, session.pk],
        )
        return list(map(_Listed._make, cursor.fetchall()))


def _graded(question: Question, board: Board, given: dict[str, Any]) -> Answer:
    """Unsaved. Judging can call the solver, so it comes before the transaction and holds no lock."""
    session, spot, position = question.session, question.spot, question.position
    answer = Answer(
        question=question,
        user=session.user,
        spot=spot,
        tag=session.tag,
        item=question.item,
        day=days.day_of(given["created_at"], session.user),
        late=bool(session.clock and given["seconds"] and given["seconds"] > session.clock),
        board=str(spot.position.representative(relabel_board(board, invert(question.suits)))),
        stage=spot.stage,
        request=question.shown,
        **{name: getattr(spot, name) for name in ("key", "format", "kind", "street", "players", "themes")},
        **given,
    )
    answer.position = position
    # Later rollouts may have found a better set. Assigned work ignores them, so that a class is graded alike.
    if question.item is None and question.may_be_overtaken:
        verdict, diagnosis = refining.verdict(spot.analysis, position, board), None
    else:
        verdict, diagnosis = sheets.mark(spot.analysis, position, board)
    answer.grade_by(verdict)
    answer.provisional = not answer.sure
    if diagnosis:
        answer.diagnosis = diagnosis
    answer.explain(diagnosis)
    return answer


def _record(answer: Answer, asked: _Listed) -> Review | None:
    question, spot, user, day = answer.question, answer.spot, answer.user, answer.day
    review = _review_of(user, spot.key) if user else None
    seen_today = bool(review and review.last_day and review.last_day >= day)
    is_repeat = seen_today or question.reason in (Reason.AGAIN, Reason.RETRY)
    answer.is_retry = is_repeat if question.item is None else bool(asked.item_tried)
    # A hand that was dealt to test a missed idea is that idea met again. It would make the player look worse.
    answer.first_met = not (asked.answered_before or (review and review.pk) or question.stands_for)
    question.grade = answer.mark
    if review and not seen_today and not (answer.is_retry and review.pk and review.due > day):
        answer.memory_before, review.spot = review.memory, spot
        reviews.schedule(review, answer)
    elif review:
        reviews.note_repeat(review, answer)
    answer.save()
    _add_to_day(answer, answers=1, loss=answer.loss)
    settling.ask([answer])
    return review


def _review_of(user: User, key: str) -> Review:
    return next((review for [review] in _REVIEW.rows(user.pk, key)), None) or Review(user=user, key=key)


def _add_to_day(answer: Answer, *, answers: int = 0, loss: float = 0.0) -> None:
    """In SQL, as the ORM has no insert that adds to the row that it meets."""
    if answer.user is None:
        return
    offset = days.utc_offset(answer.created_at, answer.user)
    table, counts = PracticeDay._meta.db_table, not answer.is_retry
    added = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in ("answers", "decisions", "loss"))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} (user_id, day, answers, decisions, loss, utc_offset) "
            f"VALUES (%s, %s, %s, %s, %s, %s) "
            f"ON CONFLICT (user_id, day) DO UPDATE SET {added}, utc_offset = excluded.utc_offset",
            [answer.user_id, answer.day, answers, answers * counts, loss * counts, offset],
        )


def _may_return(question: Question) -> bool:
    session = question.session
    return session.repeats_misses and not session.finished_at and question.reason not in (Reason.AGAIN, Reason.RETRY)


def _return_of(answer: Answer, listed: list[_Listed]) -> list[Question]:
    question = answer.question
    is_back = (Reason.AGAIN, question.spot_id, question.item) in [
        (each.reason, each.spot_id, each.item) for each in listed
    ]
    if is_back or not (answer.is_miss and _may_return(question)):
        return []
    is_daily = question.session.kind == DrillSession.Kind.TODAY
    if is_daily and not reviews.has_room_for_a_repeat([each.reason for each in listed]):
        return []  # it returns on another day instead
    why = "You missed this one earlier in the session. Here it is once more."
    return [
        questions.unsaved(question.session, listed[-1].number + 1, questions.repeat_of(question, Reason.AGAIN, why))
    ]


@receiver(settling.settled, sender=Answer)
def _follow_new_grade(graded: Answer, earlier_loss: float, failed: bool, **_: Any) -> None:
    answer, question = graded, graded.question
    if failed:
        return
    question.grade = answer.mark
    question.save(update_fields=["grade"])
    _add_to_day(answer, loss=answer.loss - earlier_loss)
    Question.objects.bulk_create(_return_of(answer, _listed(question)))
    if not answer.is_miss and _may_return(question) and (current := questions.current(question.session)):
        # If it had been called a miss, its return goes, unless that may already be on the player's screen.
        returns = question.session.questions.filter(reason=Reason.AGAIN, spot=question.spot_id, item=question.item)
        returns.filter(number__gt=current.number, grade="").delete()
    review = Review.objects.filter(user=answer.user_id or 0, key=answer.key, last_day=answer.day).first()
    if review and answer.memory_before:
        reviews.schedule(review, answer)
    elif review:
        reviews.note_repeat(review, answer)
