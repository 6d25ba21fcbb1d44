"""Spaced repetition: when each position comes back, and why."""

from datetime import UTC, date, datetime, time
from typing import Any

from django.db.models import QuerySet
from fsrs import Card, Rating, Scheduler, State

import solver
from solver.study.grading import MISSES, Grade
from trainer.accounts.models import User
from trainer.drills import days, spots
from trainer.drills.models import Answer, Review, Spot
from trainer.solves.models import Solve

# Reviews fall on whole days; the return of a miss within a session is the session's own doing.
# Fuzz is off so that a new grade for the same answer always lands on the same day.
SCHEDULER = Scheduler(desired_retention=0.85, learning_steps=(), relearning_steps=(), enable_fuzzing=False)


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
    review.due, review.last_day = card.due.date(), answer.day
    review.missed, review.last_loss = answer.is_miss, answer.loss
    review.save()


def add_to_reviews(*, user: User, spot: Spot, origin: Review.Origin, loss: float | None = None) -> Review:
    """Starts the position afresh, due today. `loss` is what the player's own play of it cost."""
    fields: dict[str, Any] = {"spot": spot, "origin": origin, "due": days.today(user), "last_day": None}
    if loss is not None:
        fields |= {"last_loss": loss, "missed": True}
    return Review.objects.update_or_create(user=user, key=spot.key, defaults=fields)[0]


def save_solve(*, solve: Solve) -> Review:
    if solve.analysis is None or solve.owner is None:
        raise solver.InputError("not_solved", "Only a finished solve can be saved as a drill.", "solve")
    [spot] = spots.from_player([(solve.asked.position, solve.analysis)], user=solve.owner)
    return add_to_reviews(user=solve.owner, spot=spot, origin=Review.Origin.SOLVE)


def forget(*, review: Review) -> None:
    """Takes a position out of the player's reviews. Their answers to it stay."""
    review.delete()


def reviews_of(user: User, *, saved: bool = False) -> QuerySet[Review]:
    """Soonest first. `saved` keeps those that came from a solve or a Trainer hand."""
    mine = Review.objects.filter(user=user).select_related("spot__opening", "spot__analysis")
    return mine.filter(origin__in=[Review.Origin.SOLVE, Review.Origin.TRAINER]) if saved else mine


def due_reviews(user: User, day: date) -> QuerySet[Review]:
    return Review.objects.filter(user=user, due__lte=day)


def missed_keys(user: Any) -> Any:
    return Review.objects.filter(user=user, missed=True).order_by().values("key")


def why_back(review: Review, day: date) -> str:
    if review.last_day is None:
        if review.origin == Review.Origin.TRAINER and review.last_loss is not None:
            return f"From a Trainer hand, where it cost you {review.last_loss:.2f} points."
        return "You saved this hand to drill."
    when = days.ago(review.last_day, day)
    if review.missed and review.last_loss is not None:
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
