"""Choosing the hands of the daily session: reviews that are due, then new hands that lean to weak themes."""

import random
from dataclasses import dataclass

from trainer.accounts.models import User
from trainer.drills import custom, days, progress, reviews, spots
from trainer.drills.models import Review, Routine
from trainer.drills.questions import Item
from trainer.libraries import selectors as libraries
from trainer.libraries.models import Library

# However many reviews are due, a session keeps room for something new.
REVIEW_SHARE = 0.75
WEAK_THEME_SHARE = 0.5


@dataclass(frozen=True)
class Outlook:
    hands: int
    due: int
    reviews: int


def routine_of(user: User) -> Routine:
    return Routine.objects.filter(user=user).first() or Routine(user=user)


def set_routine(*, user: User, hands: int, library: Library | None) -> Routine:
    return Routine.objects.update_or_create(user=user, defaults={"hands": hands, "library": library})[0]


def outlook(user: User) -> Outlook:
    hands = routine_of(user).hands
    due = reviews.due_reviews(user, days.today(user)).count()
    return Outlook(hands, due, min(due, int(hands * REVIEW_SHARE)))


def choose(user: User) -> list[Item]:
    routine = routine_of(user)
    queue = _review_queue(user, routine.hands)
    today = days.today(user)
    due = sum(review.due <= today for review in queue)
    reviewed = min(due, int(routine.hands * REVIEW_SHARE))
    new = _new_hands(user, _library(user, routine), routine.hands - reviewed)
    # When the library has run out of new hands, the next reviews come early.
    return [custom.review_item(review, user) for review in queue[: routine.hands - len(new)]] + new


def _review_queue(user: User, count: int) -> list[Review]:
    """The reviews that matter most: saved hands and misses that are due, then the rest by date."""
    mine, today = reviews.reviews_of(user), days.today(user)
    saved = reviews.reviews_of(user, saved=True).filter(due__lte=today)
    queue = [*saved[:count], *mine.filter(due__lte=today, missed=True)[:count], *mine[:count]]
    return list(dict.fromkeys(queue))[:count]


def _library(user: User, routine: Routine) -> Library | None:
    """The player's choice while their plan allows it, or else the free one."""
    if routine.library_id:
        chosen = libraries.usable_libraries(user).filter(pk=routine.library_id).first()
        if chosen:
            return chosen
    return libraries.starter_library()


def _new_hands(user: User, library: Library | None, count: int) -> list[Item]:
    if library is None:
        return []
    items: list[Item] = []

    def add(theme: str, wanted: int, why: str) -> None:
        openings = libraries.filter_openings(library.openings.all(), theme=theme)
        chosen = custom.unseen_openings(user, openings, wanted, {item.spot.key for item in items})
        items.extend(Item(spot, why=why) for spot in spots.from_openings(chosen))

    weak = progress.weak_themes(user)
    for theme in weak:
        add(theme.key, int(count * WEAK_THEME_SHARE / len(weak)), f"New, from a weak theme of yours: {theme.label}.")
    add("", count - len(items), "")
    random.shuffle(items)
    return items
