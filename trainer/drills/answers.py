"""Grading a set, and grading it once more when rollouts replace its estimate."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from solver import InputError
from solver.game.suits import invert, relabel_board, relabel_result
from trainer.core.errors import Conflict
from trainer.drills import days, habits, judging, questions, reviews, sessions, spots
from trainer.drills.grades import grade_of
from trainer.drills.judging import Candidate
from trainer.drills.models import Answer, DrillSession, PracticeDay, Question, Review, Rollout, Spot
from trainer.solves.models import Solve

Reason = Question.Reason

SETTLED_AT_ONCE = 20
GIVE_UP_AFTER = timedelta(days=7)


@dataclass(frozen=True)
class Graded:
    answer: Answer
    is_new: bool


def submit(*, session: DrillSession, board: str, number: int | None = None, seconds: float | None = None) -> Graded:
    """Grades a set for the session's current hand. Sent twice, it counts once and gives the first grade again."""
    question = _question_meant(session, board, number)
    if question.grade:
        return Graded(question.answer, is_new=False)
    # Judging can call the solver, so it comes before the transaction and holds no lock.
    spot = question.spot
    yours, best = judging.judge(spot, _in_spot_suits(question, board))
    with transaction.atomic():
        sessions.lock_player(session.user_id)
        if not Question.objects.filter(pk=question.pk, grade="").update(grade=grade_of(yours)):
            return Graded(Answer.objects.get(question=question), is_new=False)
        answer = _record(question, yours, best, seconds)
        _bring_back_if_missed(answer)
        if not session.endless and not questions.current(session):
            sessions.finish(session=session)
        if answer.provisional:
            judging.ask_for_rollout(spot=spot, board=answer.board, owner=session.user)
    sessions.deal_more(session=session)
    return Graded(answer, is_new=True)


def _question_meant(session: DrillSession, board: str, number: int | None) -> Question:
    current = questions.current(session, with_figures=True)
    if current and number == current.number:
        return current
    answered = session.questions.exclude(grade="").select_related("answer", "spot").defer("spot__candidates")
    if number is not None:
        if earlier := answered.filter(number=number).first():
            return earlier
        if current:
            raise Conflict("wrong_question", f"The hand to answer now is number {current.number}, not {number}.")
    elif not (current and _fits(current, board)):
        # With no number to go by, a set that repeats the last answer is a double submit.
        last = answered.order_by("-number").first()
        if last and _fits(last, board) and _shown_board(last, board) == last.answer.yours["board"]:
            return last
    if current is None:
        raise Conflict("drill_finished", "This drill is over. Start another to go on.")
    return current


def _fits(question: Question, board: str) -> bool:
    try:
        _shown_board(question, board)
    except InputError:
        return False
    return True


def _shown_board(question: Question, board: str) -> str:
    return str(question.spot.position.relabel(question.suits).parse_placement(board))


def _in_spot_suits(question: Question, board: str) -> str:
    """Reads the set in the suits shown, so that an error names the cards the player sees."""
    placed = question.spot.position.relabel(question.suits).parse_placement(board)
    return str(relabel_board(placed, invert(question.suits)))


def _record(question: Question, yours: Candidate, best: Candidate, seconds: float | None) -> Answer:
    session, spot = question.session, question.spot
    user, day = session.user, days.today(session.user)
    review = user and (Review.objects.filter(user=user, key=spot.key).first() or Review(user=user, key=spot.key))
    seen_today = bool(review and review.last_day and review.last_day >= day)
    if question.item is None:
        is_retry = seen_today or question.reason in (Reason.AGAIN, Reason.RETRY)
    else:
        is_retry = Answer.objects.filter(user=user, tag=session.tag, item=question.item).exists()
    answer = Answer(
        question=question,
        user=user,
        spot=spot,
        tag=session.tag,
        item=question.item,
        is_retry=is_retry,
        day=day,
        seconds=seconds,
        late=bool(session.clock and seconds and seconds > session.clock),
        board=str(spot.position.representative(spot.position.parse_placement(yours["board"]))),
        format=spot.format,
        themes=spot.themes,
        stage=habits.stage_of(spot),
        topic=habits.topic_of(spot),
        request=questions.shown_position(question),
    )
    _take_figures(answer, yours, best)
    if review and not seen_today and not (is_retry and review.pk and review.due > day):
        answer.memory_before = review.memory
        review.spot = spot
        reviews.schedule(review, answer)
    answer.save()
    if user and not _add_to_day(answer, answers=1, loss=answer.loss):
        PracticeDay.objects.create(user=user, day=day)
        _add_to_day(answer, answers=1, loss=answer.loss)
    return answer


def _take_figures(answer: Answer, yours: Candidate, best: Candidate) -> None:
    suits = answer.question.suits
    answer.yours, answer.best = relabel_result(yours, suits), relabel_result(best, suits)
    answer.grade = answer.question.grade = grade_of(yours)
    answer.loss = yours["loss"]
    answer.provisional = answer.is_estimate
    answer.habit = habits.habit_of(yours, best) if answer.is_miss else ""
    for name, value in habits.part_losses(yours, best).items():
        setattr(answer, name, value)


def _add_to_day(answer: Answer, *, answers: int = 0, loss: float = 0.0) -> int:
    """Returns 0 if the day has no row yet."""
    counts = not answer.is_retry
    return PracticeDay.objects.filter(user=answer.user_id or 0, day=answer.day).update(
        answers=F("answers") + answers, decisions=F("decisions") + answers * counts, loss=F("loss") + loss * counts
    )


def _bring_back_if_missed(answer: Answer) -> None:
    """Keeps one return of a missed hand at the end of a session that has an end."""
    question, session = answer.question, answer.question.session
    if session.endless or session.finished_at or session.user_id is None:
        return
    if question.reason in (Reason.AGAIN, Reason.RETRY):
        return
    returns = session.questions.filter(reason=Reason.AGAIN, spot=question.spot_id, item=question.item)
    if answer.is_miss and not returns.exists():
        why = "You missed this one earlier in the session. Here it is once more."
        questions.add(session, [questions.repeat_of(question, Reason.AGAIN, why)])
    elif not answer.is_miss and (current := questions.current(session)):
        # Rollouts may clear a miss. Its return goes too, unless it may already be on the player's screen.
        returns.filter(number__gt=current.number).delete()


def settle(answer: Answer, *, last_try: bool = False) -> Answer:
    """Grades a provisional answer on rollouts if they are in, or else sees that they are asked for."""
    if not answer.provisional:
        return answer
    spot = Spot.objects.select_related("opening__library").get(pk=answer.spot_id)
    if not last_try and judging.is_waiting(spot, answer.board):
        return answer
    yours, best = judging.judge(spot, _in_spot_suits(answer.question, answer.yours["board"]))
    with transaction.atomic():
        sessions.lock_player(answer.user_id)
        answer = Answer.objects.select_related("question__session").filter(pk=answer.pk).first() or answer
        if not answer.provisional:
            return answer
        if yours["method"] != "estimate":
            _regrade(answer, yours, best)
        elif last_try:
            answer.provisional = False
            answer.save(update_fields=["provisional"])
        else:
            judging.ask_for_rollout(spot=spot, board=answer.board, owner=answer.user)
    return answer


def _regrade(answer: Answer, yours: Candidate, best: Candidate) -> None:
    estimated_loss = answer.loss
    _take_figures(answer, yours, best)
    answer.save()
    answer.question.save(update_fields=["grade"])
    _add_to_day(answer, loss=answer.loss - estimated_loss)
    _bring_back_if_missed(answer)
    review = Review.objects.filter(user=answer.user_id or 0, key=answer.spot.key, last_day=answer.day).first()
    if review and answer.memory_before:
        reviews.schedule(review, answer)


def rollout_finished(solve: Solve) -> None:
    rollout = Rollout.objects.filter(solve=solve).first()
    if rollout:
        waiting = _provisional().filter(spot=rollout.spot_id, board=rollout.board)
        judging.keep_rollout(rollout, solve.result)
        for answer in waiting:
            settle(answer, last_try=True)


def spot_solved(solve: Solve) -> None:
    if spot := spots.take_solve(solve):
        for answer in _provisional().filter(spot=spot):
            settle(answer)


def settle_stragglers() -> None:
    """Picks up answers whose rollouts had to wait their turn, or were lost with another player's account."""
    give_up_before = timezone.now() - GIVE_UP_AFTER
    for answer in _provisional().order_by("?")[:SETTLED_AT_ONCE]:
        settle(answer, last_try=answer.created_at < give_up_before)


def _provisional() -> QuerySet[Answer]:
    # Players are always locked in this order, so two workers cannot deadlock over them.
    return Answer.objects.filter(provisional=True).order_by("user_id", "id")
