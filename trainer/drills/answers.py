"""Grading a set, and grading it once more when rollouts replace its estimate."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db import IntegrityError, connection, transaction
from django.db.models import Count, Exists, QuerySet, Value
from django.shortcuts import get_object_or_404
from django.utils import timezone

from solver import InputError
from solver.game.board import Board
from solver.game.suits import invert, relabel_board
from solver.study.grading import Verdict
from solver.study.why import diagnose
from trainer.accounts.locks import lock_player
from trainer.accounts.models import User
from trainer.core.errors import Conflict
from trainer.drills import days, habits, questions, reviews, sessions, spots
from trainer.drills.models import Answer, DrillSession, PracticeDay, Question, Review, diagnosis_of
from trainer.drills.questions import Place
from trainer.solves import refining
from trainer.solves.models import Refinement

Reason = Question.Reason

SETTLED_AT_ONCE = 20
# Free rollouts share the workers with paid solves; a player's further sets wait their turn.
MOST_QUEUED_ROLLOUTS = 3


@dataclass(frozen=True)
class Graded:
    answer: Answer
    place: Place | None = None  # where a new answer left its session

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

    This is the busiest path of all, so it makes at most ten queries, and leaves asking for rollouts to `settle`.
    """
    unanswered = Question.objects.filter(session=drill, session__user=user, session__finished_at=None, grade="")
    upcoming = list(unanswered.select_related("session", "spot__analysis").order_by("number")[:2])
    session = upcoming[0].session if upcoming else get_object_or_404(DrillSession, pk=drill, user=user)
    session.user = user
    try:
        question = _question_meant(session, upcoming[0] if upcoming else None, board, number)
        if question.grade:
            return Graded(question.answer)
        # Judging can call the solver, so it comes before the transaction and holds no lock.
        verdict = _verdict(question, question.position.parse_placement(board))
        given = {"seconds": seconds, "client_id": client_id, "created_at": _time_of(question, answered_at)}
        diagnosis = diagnosis_of(question.position, verdict)
        graded = _accept(question, verdict, upcoming[1:], given | {"diagnosis": diagnosis})
    except (InputError, Conflict, IntegrityError):
        if earlier := client_id and Answer.objects.filter(user=user, client_id=client_id).first():
            return Graded(earlier)
        raise
    if session.endless and graded.place and sessions.deal_more(session=session, waiting=graded.place.grades.count("")):
        return Graded(graded.answer, questions.place_of(session))
    return graded


def submit_to(question: Question, board: Board, *, answered_at: datetime, **given: Any) -> Graded:
    """Grades a set that was made offline, for any hand of any session. An earlier answer to the hand stands."""
    verdict = _verdict(question, board)
    given |= {"created_at": _time_of(question, answered_at), "diagnosis": diagnose(question.position, verdict)}
    return _accept(question, verdict, [], given)


def _question_meant(session: DrillSession, current: Question | None, board: str, number: int | None) -> Question:
    if current and (number == current.number or (number is None and _placed(current, board))):
        return current
    answered = session.questions.exclude(grade="").select_related("answer", "spot")
    if number is not None:
        if earlier := answered.filter(number=number).first():
            return earlier
        if current:
            raise Conflict("wrong_question", f"The hand to answer now is number {current.number}, not {number}.")
    # With no number to go by, a set that repeats the last answer is a double submit.
    elif (last := answered.order_by("-number").first()) and _placed(last, board) == last.answer.verdict.yours.board:
        return last
    if current is None:
        raise Conflict("drill_finished", "This drill is over. Start another to go on.")
    return current


def _placed(question: Question, board: str) -> Board | None:
    try:
        return question.position.parse_placement(board)
    except InputError:
        return None


def _verdict(question: Question, board: Board) -> Verdict:
    return refining.verdict(question.spot.analysis, question.position, board, steady=question.item is not None)


def _time_of(question: Question, claimed: datetime | None) -> datetime:
    """The client's, between the drill's start and now. Assigned work has a due date, so it goes by the server's."""
    now = timezone.now()
    return now if claimed is None or question.item is not None else min(max(claimed, question.session.created_at), now)


@transaction.atomic
def _accept(question: Question, verdict: Verdict, later: list[Question], given: dict[str, Any]) -> Graded:
    session = question.session
    lock_player(session.user_id)
    listed = _listed(question)
    asked = next((each for each in listed if each.number == question.number), None)
    if asked is None:
        raise Conflict("wrong_question", "That hand has left the drill. Go on with the next.")
    if asked.grade:
        return Graded(Answer.objects.get(question=question))
    answer = _record(question, verdict, asked.item_tried, given)
    returns = _return_of(answer, listed)
    Question.objects.bulk_create(
        [_row_of(question), *returns],
        update_conflicts=True,
        unique_fields=["session", "number"],
        update_fields=["grade"],
    )
    grades = [answer.grade if each is asked else each.grade for each in listed] + [""] * len(returns)
    if all(grades) and not session.endless:
        sessions.finish(session=session)
    return Graded(answer, Place(grades, next(iter(later or returns), None)))


def _row_of(question: Question) -> Question:
    """Without its id, so that one statement can both grade it and add its return."""
    return Question(**{field.attname: getattr(question, field.attname) for field in Question._meta.fields[1:]})


def _listed(question: Question) -> list[_Listed]:
    session = question.session
    rows = session.questions.annotate(
        item_tried=Value(False)
        if question.item is None
        else Exists(Answer.objects.filter(user=session.user_id, tag=session.tag, item=question.item))
    )
    return list(map(_Listed._make, rows.order_by("number").values_list(*_Listed._fields)))


def _record(question: Question, verdict: Verdict, item_tried: bool, given: dict[str, Any]) -> Answer:
    session, spot = question.session, question.spot
    user, day = session.user, days.day_of(given["created_at"], session.user)
    key = question.review_key
    review = user and (Review.objects.filter(user=user, key=key).first() or Review(user=user, key=spot.key))
    seen_today = bool(review and review.last_day and review.last_day >= day)
    is_repeat = seen_today or question.reason in (Reason.AGAIN, Reason.RETRY)
    answer = Answer(
        question=question,
        user=user,
        spot=spot,
        tag=session.tag,
        item=question.item,
        is_retry=is_repeat if question.item is None else item_tried,
        day=day,
        late=bool(session.clock and given["seconds"] and given["seconds"] > session.clock),
        board=str(spot.position.representative(relabel_board(verdict.yours.board, invert(question.suits)))),
        format=spot.format,
        themes=spot.themes,
        stage=habits.stage_of(spot),
        topic=habits.topic_of(spot),
        request=questions.shown_position(question),
        **given,
    )
    _take_figures(answer, verdict)
    if review and not seen_today and not (answer.is_retry and review.pk and review.due > day):
        answer.memory_before = review.memory
        if review.key == spot.key:
            review.spot = spot
        reviews.schedule(review, answer)
    elif review:
        reviews.note_repeat(review, answer)
    answer.save()
    _add_to_day(answer, answers=1, loss=answer.loss)
    return answer


def _take_figures(answer: Answer, verdict: Verdict) -> None:
    answer.yours, answer.best = verdict.yours.to_json(), verdict.best.to_json()
    answer.grade = answer.question.grade = verdict.grade.value
    answer.loss, answer.provisional = verdict.loss, verdict.is_provisional
    answer.habit = habits.habit_of(verdict)
    for name, value in habits.part_losses(verdict).items():
        setattr(answer, name, value)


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
    """A missed hand returns once, at the end of a player's session that has an end."""
    session = question.session
    is_open = not (session.endless or session.finished_at or session.user_id is None)
    return is_open and question.reason not in (Reason.AGAIN, Reason.RETRY)


def _return_of(answer: Answer, listed: list[_Listed]) -> list[Question]:
    question = answer.question
    is_back = (Reason.AGAIN, question.spot_id, question.item) in [
        (each.reason, each.spot_id, each.item) for each in listed
    ]
    if is_back or not (answer.is_miss and _may_return(question)):
        return []
    why = "You missed this one earlier in the session. Here it is once more."
    return [
        questions.unsaved(question.session, listed[-1].number + 1, questions.repeat_of(question, Reason.AGAIN, why))
    ]


def settle(answer: Answer, *, last_try: bool = False) -> Answer:
    """Grades a provisional answer on rollouts if they are in, or else sees that they are asked for."""
    if not answer.provisional:
        return answer
    question = Question.objects.select_related("spot__analysis").filter(pk=answer.question_id).first()
    if question is None:
        return answer
    spot, board = question.spot, answer.verdict.yours.board
    verdict = _verdict(question, board)
    if verdict.is_provisional and not last_try and not _has_room(answer, question, board):
        return answer
    with transaction.atomic():
        lock_player(answer.user_id)
        answer = Answer.objects.select_related("question__session").filter(pk=answer.pk).first() or answer
        if not answer.provisional:
            return answer
        if not verdict.is_provisional:
            _regrade(answer, verdict)
        elif last_try:
            answer.provisional = False
            answer.save(update_fields=["provisional"])
        else:
            asked = refining.refine(
                spot.analysis, question.position, board, owner=answer.user, effort=spot.effort, breadth=spot.breadth
            )
            if asked and asked.analysis and not asked.board:  # it ended just as the spot was being made
                spots.take_solve(asked)
    return answer


def _has_room(answer: Answer, question: Question, board: Board) -> bool:
    if refining.under_way(question.spot.analysis, question.position, board):
        return False
    return refining.queued_sets().filter(owner=answer.user_id).count() < MOST_QUEUED_ROLLOUTS


def _regrade(answer: Answer, verdict: Verdict) -> None:
    estimated_loss, question = answer.loss, answer.question
    _take_figures(answer, verdict)
    answer.diagnosis = diagnose(answer.position, verdict)
    answer.save()
    question.save(update_fields=["grade"])
    _add_to_day(answer, loss=answer.loss - estimated_loss)
    Question.objects.bulk_create(_return_of(answer, _listed(question)))
    if not answer.is_miss and _may_return(question) and (current := questions.current(question.session)):
        # Rollouts have cleared a miss. Its return goes too, unless it may already be on the player's screen.
        returns = question.session.questions.filter(reason=Reason.AGAIN, spot=question.spot_id, item=question.item)
        returns.filter(number__gt=current.number, grade="").delete()
    review = Review.objects.filter(user=answer.user_id or 0, key=question.review_key, last_day=answer.day).first()
    if review and answer.memory_before:
        reviews.schedule(review, answer)
    elif review:
        reviews.note_repeat(review, answer)


def follow_refinement(refinement: Refinement) -> None:
    """Settles the answers that waited for it. If it failed, they keep their estimates for good."""
    waiting = [
        answer
        for answer in _provisional().filter(spot__analysis=refinement.base)
        if refining.name_of(refinement.base, answer.position, answer.verdict.yours.board) == refinement.board
    ]
    if not refinement.board:
        spots.take_solve(refinement)
    for answer in waiting:
        settle(answer, last_try=refinement.analysis is None)


def settle_waiting() -> None:
    """Asks for the rollouts of provisional answers, as their players have room for them."""
    queued = refining.queued_sets().exclude(owner=None).values("owner").annotate(sets=Count("pk"))
    busy = queued.filter(sets__gte=MOST_QUEUED_ROLLOUTS).values("owner")
    for answer in _provisional().exclude(user__in=busy).order_by("?")[:SETTLED_AT_ONCE]:
        settle(answer)


def _provisional() -> QuerySet[Answer]:
    # Players are always locked in this order, so two workers cannot deadlock over them.
    return Answer.objects.filter(provisional=True).order_by("user_id", "id")
