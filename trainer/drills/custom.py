"""Choosing the hands of a custom drill."""

import random
from dataclasses import replace

from django.db.models import Q

from solver.playbook.themes import THEMES
from solver.study.why import Fault
from trainer.accounts.models import User
from trainer.drills import days, ideas, leaks, progress, reviews, spots, stock, tempting
from trainer.drills.filters import KINDS, Filters, mix_of, settled
from trainer.drills.models import Question, Review, Spot
from trainer.drills.questions import Item
from trainer.libraries import selectors as libraries
from trainer.libraries.models import Seat

# Where a fault comes up, for a player who has yet to make it. Most do in their room's openings.
_USUAL_HANDS = {Fault.MISREAD: Filters(players=3, street=3)}


def title_of(filters: Filters, user: User) -> str:
    if filters.fault:
        return Fault(filters.fault).habit
    if filters.from_own_history:
        subject = ["My misses" if filters.misses else "Saved hands", filters.room_name]
    elif filters.library:
        subject = [libraries.get_library(user, filters.library).name]
    else:
        kind = progress.street_name(filters.street) if filters.street else KINDS[filters.kind or "opening"]
        subject = [kind, filters.room_name or filters.rules.format.name]
    details = [
        f"{filters.players} players" if (filters.players or 0) > 2 else "",
        Seat(filters.seat).label if filters.seat else "",
        "Facing Fantasyland" if filters.facing_fantasy else "",
        "Against open boards" if filters.sees_boards else "",
        THEMES[filters.theme].label if filters.theme else "",
        f"{dict(libraries.CLOSENESS_CHOICES)[filters.closeness]} decisions" if filters.closeness else "",
    ]
    return " · ".join(filter(None, [*subject, *details]))


def choose(*, user: User, filters: Filters, count: int, skip: set[str], rng: random.Random) -> list[Item]:
    """Up to `count` hands that fit settled filters, leaving out the position keys in `skip`. Checks the plan."""
    if filters.from_own_history:
        return _from_history(user, filters, count, skip, rng)
    if filters.fault:
        return _tempting(user, Fault(filters.fault), count, skip, rng)
    if filters.library:
        return announced(user, _from_library(user, filters, count, skip, rng))
    wanted = stock.Wanted(filters.theme, filters.closeness)
    return announced(
        user, stock.draw(user=user, mix=mix_of(filters, user), count=count, skip=skip, wanted=wanted, rng=rng)
    )


def review_item(review: Review, user: User) -> Item:
    spot = spots.renewed(review.spot, user=user)
    return Item(spot, reason=Question.Reason.REVIEW, why=reviews.why_back(review, days.today(user)))


def announced(user: User, drawn: list[Spot]) -> list[Item]:
    """A repeat that is not announced looks like a bug."""
    earlier = Review.objects.filter(user=user, key__in=[spot.key for spot in drawn], last_day__isnull=False)
    last_days = dict(earlier.values_list("key", "last_day"))
    today = days.today(user)
    return [
        replace(item, reason=Question.Reason.REVIEW, why=f"You saw this one {days.ago(day, today)}. No new hand fits.")
        if (day := last_days.get(item.spot.key))
        else item
        for item in map(Item, drawn)
    ]


def _tempting(user: User, fault: Fault, count: int, skip: set[str], rng: random.Random) -> list[Item]:
    """Where too few fresh hands come up, the player's own misses make up the number."""
    scenes = tempting.own_mix(user, fault) or mix_of(settled(_USUAL_HANDS.get(fault, Filters()), user), user)
    fresh = tempting.draw(user=user, fault=fault, mix=scenes, count=count, skip=skip, rng=rng)
    own = _from_history(user, Filters(fault=fault), count - len(fresh), skip | {spot.key for spot in fresh}, rng)
    return [replace(item, stands_for=ideas.Idea(fault, item.spot.street).key) for item in announced(user, fresh)] + own


def _from_library(user: User, filters: Filters, count: int, skip: set[str], rng: random.Random) -> list[Spot]:
    openings = libraries.filter_openings(
        libraries.get_library(user, filters.library).openings.all(),
        seat=filters.seat,
        players=filters.players,
        facing_fantasy=filters.facing_fantasy,
        theme=filters.theme,
        closeness=filters.closeness,
    )
    chosen = stock.unseen_openings(user, openings, count, skip, rng)
    if len(chosen) < count:
        taken = skip | {opening.key for opening in chosen}
        chosen += libraries.random_openings(openings.exclude(key__in=taken), count - len(chosen), rng=rng)
    return spots.from_openings(chosen)


def _from_history(user: User, filters: Filters, count: int, skip: set[str], rng: random.Random) -> list[Item]:
    """A player's own history is open on every plan."""
    found = reviews.misses_of(user) if filters.misses and not filters.fault else reviews.reviews_of(user)
    kinds = ["opening", "taiwanese"] if filters.kind == "opening" else [filters.kind]
    for wanted, condition in (
        (filters.review, Q(pk=filters.review)),
        (filters.saved, reviews.SAVED),
        (filters.format, Q(spot__format=filters.format)),
        (filters.house or filters.room_name, Q(spot__request__house=filters.house)),
        (filters.kind, Q(spot__kind__in=kinds)),
        (filters.street, Q(spot__street=filters.street)),
    ):
        found = found.filter(condition) if wanted else found
    table = {"seat": filters.seat, "players": filters.players, "facing_fantasy": filters.facing_fantasy}
    found = found.filter(libraries.fitting("spot__", theme=filters.theme, closeness=filters.closeness, **table))  # type: ignore[arg-type]
    if filters.library:
        found = found.filter(spot__opening__library=libraries.get_library(user, filters.library))
    if filters.fault:
        found = found.filter(key__in=list(leaks.answers_behind(user, filters.fault).values_list("key", flat=True)))
    chosen = list(found.exclude(key__in=skip)[:count])
    rng.shuffle(chosen)
    return [review_item(review, user) for review in chosen]
