"""Choosing the hands of a custom drill."""

import random
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.db.models import F, Q, QuerySet

from solver import InputError
from solver.game.formats import DEFAULT_FORMAT, FORMATS
from solver.study.themes import THEMES
from trainer.accounts.models import User
from trainer.drills import days, habits, progress, reviews, spots, stock
from trainer.drills.models import Question, Review
from trainer.drills.questions import Item
from trainer.libraries import patterns
from trainer.libraries import selectors as libraries
from trainer.libraries.models import Library, Opening
from trainer.plans.access import access_for
from trainer.plans.models import Feature

KINDS = {"opening": "Openings", "street": "Later streets", "fantasyland": "Fantasyland"}
LONGEST_PATTERN = 60
OVERSAMPLE = 4


@dataclass(frozen=True)
class Filters:
    library: str = ""
    format: str = ""
    kind: str = ""
    seat: str = ""
    theme: str = ""
    pattern: str = ""
    close: bool = False
    misses: bool = False
    saved: bool = False
    habit: str = ""
    topic: str = ""
    review: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    @property
    def from_own_history(self) -> bool:
        return bool(self.misses or self.saved or self.habit or self.review)

    @property
    def from_stock(self) -> bool:
        return self.kind in ("street", "fantasyland") and not self.from_own_history


def title_of(filters: Filters, user: User) -> str:
    if filters.habit:
        return habits.leak_title(filters.habit, filters.topic)
    if filters.from_own_history:
        subject = "My misses" if filters.misses else "Saved hands"
    elif filters.from_stock:
        subject = f"{KINDS[filters.kind]} · {FORMATS[_format(filters, user)].name}"
    else:
        subject = _library(filters, user).name
    theme = THEMES[filters.theme].label if filters.theme else ""
    details = [theme, patterns.describe(filters.pattern), "Close decisions" if filters.close else ""]
    return " · ".join(filter(None, [subject, *details]))


def choose(*, user: User, filters: Filters, count: int, skip: set[str]) -> list[Item]:
    """Up to `count` hands that fit, leaving out the position keys in `skip`. Checks the plan."""
    if filters.pattern and not patterns.describe(filters.pattern):
        raise InputError("invalid_field", f"{filters.pattern!r} is not a pattern of the library.", "pattern")
    if filters.from_own_history:
        return _from_history(user, filters, count, skip)
    if filters.from_stock:
        return _from_stock(user, filters, count, skip)
    openings = libraries.filter_openings(
        _library(filters, user).openings.all(),
        seat=filters.seat,
        theme=filters.theme,
        pattern=filters.pattern,
        closeness="close" if filters.close else "",
    )
    chosen = unseen_openings(user, openings, count, skip)
    if len(chosen) < count:
        taken = skip | {opening.key for opening in chosen}
        chosen += libraries.random_openings(openings.exclude(key__in=taken), count - len(chosen))
    return _with_reasons(user, [Item(spot) for spot in spots.from_openings(chosen)])


def unseen_openings(user: User, openings: QuerySet[Opening], count: int, skip: set[str]) -> list[Opening]:
    """Random openings that the player has never set."""
    # A sample checked against the reviews is far cheaper than excluding a long history, and nearly always enough.
    sample = libraries.random_openings(openings, count * OVERSAMPLE)
    seen = Review.objects.filter(user=user).order_by()
    taken = skip | set(seen.filter(key__in=[opening.key for opening in sample]).values_list("key", flat=True))
    fresh = [opening for opening in sample if opening.key not in taken]
    if len(fresh) >= count or len(sample) < count * OVERSAMPLE:
        return fresh[:count]
    return libraries.random_openings(openings.exclude(key__in=seen.values("key")).exclude(key__in=skip), count)


def review_item(review: Review, user: User) -> Item:
    spot = spots.renewed(review.spot, user=user)
    return Item(spot, reason=Question.Reason.REVIEW, why=reviews.why_back(review, days.today(user)))


def _with_reasons(user: User, items: list[Item]) -> list[Item]:
    """A repeat that is not announced looks like a bug."""
    earlier = Review.objects.filter(user=user, key__in=[item.spot.key for item in items], last_day__isnull=False)
    last_days = dict(earlier.values_list("key", "last_day"))
    today = days.today(user)
    return [
        replace(item, reason=Question.Reason.REVIEW, why=f"You saw this one {days.ago(day, today)}. No new hand fits.")
        if (day := last_days.get(item.spot.key))
        else item
        for item in items
    ]


def _from_stock(user: User, filters: Filters, count: int, skip: set[str]) -> list[Item]:
    format = FORMATS[_format(filters, user)]
    if format.is_taiwanese:
        message = "Taiwanese is set all at once: it has no later streets and no Fantasyland."
        raise InputError("invalid_field", message, "kind")
    if filters.theme or filters.pattern:
        field = "theme" if filters.theme else "pattern"
        raise InputError("invalid_field", f"A {field} describes openings. Leave it out of this drill.", field)
    access_for(user).require(Feature.FANTASYLAND if filters.kind == "fantasyland" else Feature.SOLVE, format.key)
    seat = filters.seat if filters.kind == "street" else ""
    drawn = stock.draw(
        user=user, format=format.key, kind=filters.kind, seat=seat, close=filters.close, count=count, skip=skip
    )
    return _with_reasons(user, [Item(spot) for spot in drawn])


def _from_history(user: User, filters: Filters, count: int, skip: set[str]) -> list[Item]:
    """A player's own history is open on every plan."""
    found = reviews.reviews_of(user, saved=filters.saved).exclude(key__in=skip)
    kinds = ["opening", "taiwanese"] if filters.kind == "opening" else [filters.kind]
    for wanted, condition in (
        (filters.review, Q(pk=filters.review)),
        (filters.misses, Q(missed=True)),
        (filters.format, Q(spot__format=filters.format)),
        (filters.kind, Q(spot__kind__in=kinds)),
        (filters.seat, Q(spot__seat=filters.seat)),
        (filters.pattern, Q(spot__opening__patterns__contains=patterns.search_text(filters.pattern))),
        (filters.close, Q(spot__gap__lt=libraries.CLOSE_GAP)),
    ):
        found = found.filter(condition) if wanted else found
    if filters.library:
        found = found.filter(spot__opening__library=libraries.get_library(user, filters.library))
    if filters.theme:
        found = found.alias(theme=F("spot__themes").bitand(THEMES[filters.theme].bit)).filter(theme__gt=0)
    if filters.habit:
        leak = progress.leak_answers(user, filters.habit, filters.topic)
        found = found.filter(key__in=list(leak.values_list("spot__key", flat=True)))
    chosen = list(found[:count])
    random.shuffle(chosen)
    return [review_item(review, user) for review in chosen]


def _format(filters: Filters, user: User) -> str:
    return _library(filters, user).format if filters.library else filters.format or DEFAULT_FORMAT


def _library(filters: Filters, user: User) -> Library:
    if filters.library:
        library = libraries.get_library(user, filters.library)
        if filters.format not in ("", library.format):
            message = f"{library.name} is a {FORMATS[library.format].name} library, not {FORMATS[filters.format].name}."
            raise InputError("invalid_field", message, "format")
        return library
    format = FORMATS[filters.format or DEFAULT_FORMAT]
    starter = libraries.starter_library(format.key)
    if starter is None:
        raise InputError("no_hands", f"No {format.name} library is loaded on this server.", "format")
    return libraries.get_library(user, starter.slug)
