"""Spaced repetition: when each position comes back, and why."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from fsrs import Card, Rating, Scheduler, State

import solver
from solver.study.grading import LIMITS, MISSES, Grade
from trainer.accounts.locks import lock_player
from trainer.accounts.models import User
from trainer.drills import days, questions, spots
from trainer.drills.models import DEFAULT_DAILY_HANDS, Answer, DrillSession, Question, Review, Spot
from trainer.drills.questions import Item
from trainer.solves.models import Solve

LONGEST_WAIT = 180  # days
LEARNT_AFTER = 14  # days of stability: two right answers in a row
SAVED = Q(origin__in=[Review.Origin.SOLVE, Review.Origin.TRAINER, Review.Origin.HAND])
_PLAYED_IN: dict[str, str] = {Review.Origin.TRAINER: "a Trainer hand", Review.Origin.HAND: "one of your own hands"}

# FSRS-6's weights, as py-fsrs ships them for flash cards, with two changes. A hand has only a few plausible sets, so
# one right answer may be a guess: a first Best starts at 5 days, not 8, and a later one earns a smaller bonus.
_PARAMETERS = (
    *(0.212, 1.2931, 2.3065, 5.0),  # stability after a first Again, Hard, Good and Easy
    *(6.4133, 0.8334, 3.0194, 0.001, 1.8722, 0.1666, 0.796, 1.4835, 0.0614, 0.2629, 1.6483),
    *(0.6014, 1.1),  # Hard's penalty and Easy's bonus
    *(0.5425, 0.0912, 0.0658, 0.1542),
)
# Reviews fall on whole days; the return of a miss within a session is the session's own doing.
# Fuzz is off so that a new grade for the same answer always lands on the same day.
SCHEDULER = Scheduler(
    parameters=_PARAMETERS,
    desired_retention=0.9,
    maximum_interval=LONGEST_WAIT,
    learning_steps=(),
    relearning_steps=(),
    enable_fuzzing=False,
)


def rating_of(answer: Answer) -> Rating:
    if answer.grade in MISSES:
        return Rating.Again
    if answer.late:
        return Rating.Hard
    return Rating.Easy if answer.grade == Grade.BEST else Rating.Good


def schedule(review: Review, answer: Answer) -> None:
    """Sets the next review from a first try, starting from the memory that the answer found."""
    card, _ = SCHEDULER.review_card(_card(answer.memory_before), rating_of(answer), _noon(answer.day))
    review.stability, review.difficulty = card.stability, card.difficulty
    review.due, review.last_day = _day_after(answer) if answer.is_miss else card.due.date(), answer.day
    review.missed, review.last_loss = answer.is_miss, answer.loss
    review.save()


def note_repeat(review: Review, answer: Answer) -> None:
    """A hand that the player has just seen tells FSRS nothing. But a miss is a miss, and a retry puts one right."""
    if answer.is_miss:
        review.missed, review.last_loss, review.due = True, answer.loss, min(review.due, _day_after(answer))
    elif review.missed and answer.question.reason != Question.Reason.AGAIN:
        review.missed = False
    else:
        return
    review.save(update_fields=["missed", "last_loss", "due"])


def _day_after(answer: Answer) -> date:
    return answer.day + timedelta(days=1)


def is_learnt(review: Review) -> bool:
    return review.last_day is not None and not review.missed and (review.stability or 0) >= LEARNT_AFTER


@transaction.atomic
def add_to_reviews(*, user: User, spot: Spot, origin: Review.Origin, loss: float | None = None) -> Review:
    """Starts the position afresh, due today. `loss` is what the player's own play of it cost."""
    lock_player(user.pk)
    fields: dict[str, Any] = {"spot": spot, "origin": origin, "due": days.today(user), "last_day": None}
    if loss is not None:
        fields |= {"last_loss": loss, "missed": True}
    review = Review.objects.update_or_create(user=user, key=spot.key, defaults=fields)[0]
    if session := days.todays_session(user):
        _join(session, review)
    return review


def _join(session: DrillSession, review: Review) -> None:
    """It opens a finished session again. Past a whole day's hands of waiting reviews, it waits for tomorrow."""
    waiting = list(session.questions.filter(grade="").values_list("reason", "spot__key"))
    in_line = [key for reason, key in waiting if reason == Question.Reason.REVIEW]
    if review.key in in_line or len(in_line) >= session.filters.get("hands", DEFAULT_DAILY_HANDS):
        return
    questions.add(session, [Item(review.spot, reason=Question.Reason.REVIEW, why=why_back(review, review.due))])
    if not waiting:
        DrillSession.objects.filter(pk=session.pk).update(finished_at=None)


def save_solve(*, solve: Solve) -> Review:
    if solve.analysis is None or solve.owner is None:
        raise solver.InputError("not_solved", "Only a finished solve can be saved as a drill.", "solve")
    [spot] = spots.from_player([(solve.asked.position, solve.analysis)], user=solve.owner)
    return add_to_reviews(user=solve.owner, spot=spot, origin=Review.Origin.SOLVE)


def forget(*, review: Review) -> None:
    """Takes a position out of the player's reviews. Their answers to it stay."""
    review.delete()


def reviews_of(user: User, *, saved: bool = False) -> QuerySet[Review]:
    """Soonest first. `saved` keeps those that came from a solve or a played hand."""
    mine = Review.objects.filter(user=user).select_related("spot__opening", "spot__analysis")
    return mine.filter(SAVED) if saved else mine


def due_reviews(user: User, day: date) -> QuerySet[Review]:
    return Review.objects.filter(user=user, due__lte=day)


def misses_of(user: User) -> QuerySet[Review]:
    """The hands to put right. Every count, list and drill of "my misses" is this one."""
    return reviews_of(user).filter(missed=True)


def missed_keys(user: Any) -> Any:
    return misses_of(user).order_by().values("key")


def why_back(review: Review, day: date) -> str:
    if review.last_day is None:
        if review.origin in _PLAYED_IN and review.last_loss is not None:
            return f"From {_PLAYED_IN[review.origin]}, where it cost you {review.last_loss:.2f} points."
        return "You saved this hand to drill."
    when = days.ago(review.last_day, day)
    if review.last_loss is not None and (review.missed or review.last_loss >= LIMITS[Grade.GOOD]):
        return f"Back because you lost {review.last_loss:.2f} points on it {when}."
    return f"You set it well {when}. Back to see that it stuck."


def _card(memory: dict[str, Any] | None) -> Card:
    if not memory or not memory["last_day"]:
        return Card(card_id=0)
    return Card(
        card_id=0,
        state=State.Review,
        stability=memory["stability"],
        difficulty=memory["difficulty"],
        last_review=_noon(date.fromisoformat(memory["last_day"])),
    )


def _noon(day: date) -> datetime:
    """FSRS counts days between instants, so each of the player's days stands as one fixed instant."""
    return datetime.combine(day, time(12), UTC)
