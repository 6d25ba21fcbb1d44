"""Choosing the daily session: a few repeats, missed ideas in new cards, and new hands from where points are lost."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from typing import Any, NamedTuple

from solver import InputError, dealing
from solver.dealing import Scene
from solver.game.position import Position
from solver.playbook.themes import THEMES, Theme, themes_for
from solver.study.level import USUAL_LOSSES, menu_of, odds_of
from solver.study.why import Fault
from solver.study.why.tempting import tempts
from trainer.accounts.models import User
from trainer.core.errors import RateLimited
from trainer.drills import custom, days, ideas, mix, progress, reviews, spots, stock
from trainer.drills.filters import GATES, usable_room
from trainer.drills.models import DrillSession, Question, Review, Routine
from trainer.drills.questions import Item
from trainer.libraries import selectors as libraries
from trainer.libraries.models import Library
from trainer.plans.access import access_for
from trainer.plans.models import Feature
from trainer.rooms.models import Room
from trainer.rooms.selectors import current_room

REPEAT_SHARE = 0.2  # at most, which leaves room for some of the day's misses to return
IDEA_SHARE = 0.25
WEAK_THEME_SHARE = 0.5  # of the openings
PINNED_FOR = timedelta(days=7)

# A higher app adds, in ready(), a function that gives the gap that a player's new hands should have if they can.
least_gaps: list[Callable[[User], float]] = []


class Topic(NamedTuple):
    label: str
    covers: Callable[[Scene], bool]
    theme: str = ""


def _is_opening(scene: Scene) -> bool:
    return not (scene.street or scene.in_fantasy)


def _on_street(street: int) -> Topic:
    return Topic(progress.street_name(street), lambda scene: scene.street == street)


TOPICS = {
    "opening": Topic("Openings", _is_opening),
    "later-streets": Topic("Later streets", lambda scene: scene.street > 0),
    **{f"street-{street + 1}": _on_street(street) for street in range(1, 8)},
    "first": Topic("First to act", lambda scene: scene.seat == "first" and len(scene.seats) > 1),
    "button": Topic("On the button", lambda scene: scene.seat == "button"),
    "three-handed": Topic("Three-handed", lambda scene: scene.players == 3),
    "facing-fantasy": Topic("Facing Fantasyland", lambda scene: scene.facing_fantasy),
    "fantasyland": Topic("Setting Fantasyland", lambda scene: scene.in_fantasy),
    **{key: Topic(f"Openings: {theme.label.lower()}", _is_opening, key) for key, theme in THEMES.items()},
}


@dataclass(frozen=True)
class Terms:
    """What the day's session is dealt from."""

    hands: int
    room: Room
    locked_room: Room | None  # the player's own, where their plan does not cover it
    scenes: mix.Mix
    library: Library | None
    topic: str = ""
    pinned_until: date | None = None

    def to_json(self) -> dict[str, Any]:
        """A session keeps this, and its remaining hands are dealt again when it no longer holds."""
        source = {"library": self.library.slug} if self.library else self.room.request_fields()
        sizes = sorted({scene.players for scene in self.scenes})
        return {"hands": self.hands, "topic": self.topic, "players": sizes} | source

    @property
    def topics(self) -> dict[str, Topic]:
        """Those that this room has."""
        themes = {"", *(theme.key for theme in themes_for(self.room.rules.format))}
        return {
            key: topic for key, topic in TOPICS.items() if topic.theme in themes and any(map(topic.covers, self.scenes))
        }

    @property
    def topic_names(self) -> dict[str, str]:
        return {key: topic.label for key, topic in self.topics.items()}


@dataclass(frozen=True)
class Outlook:
    hands: int
    due: int
    reviews: int


def routine_of(user: User) -> Routine:
    return Routine.objects.filter(user=user).first() or Routine(user=user)


def set_routine(*, user: User, hands: int, library: Library | None) -> Routine:
    return Routine.objects.update_or_create(user=user, defaults={"hands": hands, "library": library})[0]


def pin_topic(*, user: User, topic: str) -> None:
    """For a week from today. An empty topic takes the pin out."""
    terms = terms_of(user)
    if topic == "fantasyland":
        feature, what = GATES[topic]
        access_for(user).require(feature, terms.room.rules.plan_format, what=what)
    if topic and topic not in terms.topics:
        raise InputError("invalid_field", f"{terms.room.name} has no such topic to pin.", "topic")
    until = days.today(user) + PINNED_FOR - timedelta(days=1) if topic else None
    Routine.objects.update_or_create(user=user, defaults={"topic": topic, "pinned_until": until})


def terms_of(user: User) -> Terms:
    routine, access, chosen = routine_of(user), access_for(user), current_room(user)
    room = usable_room(chosen, access)
    sizes = {room.players: 1.0} if chosen.pk else dealing.USUAL_TABLES
    tables = {
        Scene(room.rules, players, tuple(room.stacks_for(players) or ()) or None): share
        for players, share in sizes.items()
    }
    scenes = mix.every_table(tables, sets_fantasyland=access.allows(Feature.FANTASYLAND, room.rules.plan_format))
    terms = Terms(routine.hands, room, None if room is chosen else chosen, scenes, library=None)
    if routine.pinned_until and routine.pinned_until >= days.today(user) and routine.topic in terms.topics:
        return replace(terms, topic=routine.topic, pinned_until=routine.pinned_until)
    if routine.library_id:  # while the plan allows it
        return replace(terms, library=libraries.usable_libraries(user).filter(pk=routine.library_id).first())
    return terms


def outlook(user: User, session: DrillSession | None = None) -> Outlook:
    """Of the session that has been dealt, or else of the one that would be."""
    due = reviews.due_reviews(user, days.today(user)).count()
    if session:
        reasons = list(session.questions.exclude(reason=Question.Reason.AGAIN).values_list("reason", flat=True))
        return Outlook(len(reasons), due, reasons.count(Question.Reason.REVIEW))
    hands = routine_of(user).hands
    return Outlook(hands, due, min(due, _repeats_among(hands)))


def _repeats_among(hands: int) -> int:
    return int(hands * REPEAT_SHARE)


def choose(user: User, terms: Terms, count: int, skip: set[str], rng: random.Random) -> list[Item]:
    if count <= 0:
        return []
    due = _due_first(user, _repeats_among(count), skip)
    repeats = [custom.review_item(review, user) for review in due]
    taken = skip | {review.key for review in due}
    on_ideas = [] if terms.topic or terms.library else _on_ideas(user, terms, int(count * IDEA_SHARE), taken, rng)
    new = new_hands(user, terms, count - len(due) - len(on_ideas), taken | _keys(on_ideas), rng)
    for item in on_ideas:  # not first, as they are the likeliest to be waiting for their solve
        new.insert(rng.randint(len(new) // 3, len(new)), item)
    # When new hands have run out, those seen longest ago make up the number.
    lacking = count - len(due) - len(new)
    old = reviews.reviews_of(user).exclude(key__in=taken | _keys(new))[:lacking]
    return repeats + new + custom.announced(user, [spots.renewed(review.spot, user=user) for review in old])


def _due_first(user: User, count: int, skip: set[str]) -> list[Review]:
    """Saved hands, the longest due first; then the latest misses, as an old one has been practised in other cards."""
    due = reviews.due_reviews(user, days.today(user)).exclude(key__in=skip)
    return [*due.filter(reviews.SAVED)[:count], *due.exclude(reviews.SAVED).order_by("-due", "-id")[:count]][:count]


def _on_ideas(user: User, terms: Terms, count: int, skip: set[str], rng: random.Random) -> list[Item]:
    """A fresh hand for each idea that is due. What is said of it must not give its answer away."""
    items: list[Item] = []
    for (fault, street), missed_on, _ in ideas.due_for(user)[:count]:
        scenes = {
            scene: share for scene, share in terms.scenes.items() if scene.street == street and not scene.in_fantasy
        }
        wanted = stock.Wanted(test=None if fault == Fault.OTHER else partial(tempts, fault=fault))
        why = f"New cards, on an idea that you missed {days.ago(missed_on, days.today(user))}."
        found = _drawn(user, scenes, 1, skip | _keys(items), wanted, rng)
        key = ideas.Idea(fault, street).key
        items += [replace(item, why=why, stands_for=key) for item in found if item.reason == Question.Reason.NEW]
    return items


def new_hands(user: User, terms: Terms, count: int, skip: set[str], rng: random.Random) -> list[Item]:
    """Where this player is likeliest to lose the most. A beginner gets clear ones instead."""
    level, gap = progress.level(user), _least_gap(user)
    losses = level.street_losses if level else USUAL_LOSSES
    wanted = stock.Wanted(clear_by=gap, worth=None if gap else partial(_lesson_in, losses))
    if terms.topic:
        topic = TOPICS[terms.topic]
        scenes = {scene: weight for scene, weight in terms.scenes.items() if topic.covers(scene)}
        return _drawn(user, scenes, count, skip, replace(wanted, theme=topic.theme), rng)
    tries = progress.first_tries(user)
    weak = progress.weak_themes(tries)
    if terms.library:
        return _from_library(user, terms.library, weak, count, skip, wanted, rng)
    scenes = mix.personalised(terms.scenes, losses, tries)
    openings = {scene: weight for scene, weight in scenes.items() if _is_opening(scene)}
    weak = [theme for theme in weak if theme.key in terms.topics]
    for_each = int(count * sum(openings.values()) / sum(scenes.values()) * WEAK_THEME_SHARE / max(len(weak), 1))
    themed: list[Item] = []
    for theme in weak:
        found = _drawn(user, openings, for_each, skip | _keys(themed), replace(wanted, theme=theme.key), rng)
        themed += [replace(item, why=item.why or _why_weak(theme)) for item in found]
    if themed:
        scenes |= {scene: weight * (1 - WEAK_THEME_SHARE) for scene, weight in openings.items()}
    items = _drawn(user, scenes, count - len(themed), skip | _keys(themed), wanted, rng)
    for item in themed:
        items.insert(rng.randint(0, len(items)), item)
    return items


def _lesson_in(street_losses: Sequence[float], position: Position) -> float:
    menu = menu_of(position)
    return odds_of([menu], street_losses)[0].lesson if menu else 0


def _drawn(
    user: User, scenes: mix.Mix, count: int, skip: set[str], wanted: stock.Wanted, rng: random.Random
) -> list[Item]:
    """A player who has been dealt their share still gets their reviews."""
    with suppress(RateLimited):
        return custom.announced(user, stock.draw(user=user, mix=scenes, count=count, skip=skip, wanted=wanted, rng=rng))
    return []


def _least_gap(user: User) -> float:
    return max((least(user) for least in least_gaps), default=0)


def _from_library(
    user: User,
    library: Library,
    weak: list[Theme],
    count: int,
    skip: set[str],
    wanted: stock.Wanted,
    rng: random.Random,
) -> list[Item]:
    items: list[Item] = []

    def add(theme: str, number: int, why: str, gap: float = 0) -> None:
        openings = libraries.filter_openings(library.openings.filter(gap__gte=gap), theme=theme)
        chosen = stock.unseen_openings(user, openings, wanted.offers_for(number), skip | _keys(items), rng)
        items.extend(Item(spot, why=why) for spot in wanted.best(spots.from_openings(chosen), number))

    for theme in weak:
        add(theme.key, int(count * WEAK_THEME_SHARE / len(weak)), _why_weak(theme))
    for gap in dict.fromkeys([wanted.clear_by, 0]):
        add("", count - len(items), "", gap)
    rng.shuffle(items)
    return items


def _why_weak(theme: Theme) -> str:
    return f"New, from a weak theme of yours: {theme.label}."


def _keys(items: list[Item]) -> set[str]:
    return {item.spot.key for item in items}
