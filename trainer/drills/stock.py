"""New hands at any table: from a starter library where it has them, and otherwise from the policy's own play.

Hands that are solved come first. A fresh one is shown at once with estimates, and a worker solves it for free as the
player nears it. It then stays in stock for every player of the same rules.
"""

import hashlib
import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice, product

from django.db.models import Exists, OuterRef, Q, QuerySet

import solver
from solver import Result, dealing
from solver.dealing import Scene
from solver.game.position import Position
from trainer.accounts.models import User
from trainer.analysis import store
from trainer.core import chance, ratelimit
from trainer.core.errors import RateLimited
from trainer.drills import spots
from trainer.drills.mix import Mix, allot
from trainer.drills.models import Review, Spot
from trainer.jobs import preparing
from trainer.libraries import selectors as libraries
from trainer.libraries.models import Opening

MOST_IN_STOCK = 500  # of each scene
MOST_DEALS = 200  # for one position: on the button's last street only one in 25 is worth asking
DEALS_A_POSITION = 12  # of those worth asking, before giving up on a narrow filter
DEALS_FOR_A_RARE_ONE = 48  # as only some deals are as close as was asked, or tempt a given fault
DEALS_FOR_A_CLEAR_ONE = 3
OVERSAMPLE = 4
OFFERS = 5  # hands that each is picked from, where some are worth more than others


@dataclass(frozen=True)
class Wanted:
    """What a hand must be like, beyond its scene. `test` is asked about its figures."""

    theme: str = ""
    closeness: str = ""
    test: Callable[[Result], bool] | None = None
    clear_by: float = 0  # a gap that is preferred, not required
    worth: Callable[[Position], float] | None = None

    def admits(self, result: Result) -> bool:
        return self.closeness in ("", libraries.closeness_of(result.gap)) and (not self.test or self.test(result))

    def offers_for(self, count: int) -> int:
        return count * OFFERS if self.worth else count

    def best(self, offered: list[Spot], count: int) -> list[Spot]:
        worth = self.worth
        return (sorted(offered, key=lambda spot: -worth(spot.position)) if worth else offered)[:count]


ANY_HAND = Wanted()


def draw(
    *, user: User, mix: Mix, count: int, skip: set[str], wanted: Wanted = ANY_HAND, rng: random.Random | None = None
) -> list[Spot]:
    """Up to `count` hands, unseen where possible, the solved ones first. It checks no plan.

    Raises RateLimited where it has none to give because the player has been dealt their share.
    """
    rng = rng or chance.generator()
    shelf = _Shelf(user, wanted, set(skip), rng)
    lacking = [
        scene
        for scene, share in allot(mix, count, rng).items()
        for _ in range(share - shelf.take(scene, share, solved=True))
    ]
    lacking = [scene for scene in lacking if not shelf.take_one_like(scene, mix)]
    solved, limited = len(shelf.drawn), None
    try:
        for done, scene in enumerate(lacking):
            if not shelf.take(scene, 1):
                preparing.report(done / len(lacking))
                shelf.deal(scene)
    except RateLimited as refusal:
        limited = refusal
    new = len(shelf.drawn)
    for seen in (False, True):  # what could not be dealt is made up from any scene's stock
        for scene in rng.sample(list(mix), len(mix)):
            shelf.take(scene, count - len(shelf.drawn), seen=seen)
    if limited and not shelf.drawn:
        raise limited
    store.touch(spot.analysis_id for spot in shelf.drawn if spot.in_stock)
    return (
        rng.sample(shelf.drawn[:solved], solved) + rng.sample(shelf.drawn[solved:new], new - solved) + shelf.drawn[new:]
    )


def scene_key(scene: Scene) -> str:
    """The same for every player who would be dealt the same hands."""
    stacks = scene.stacks and (list(scene.stacks) if scene.players > 2 else [min(scene.stacks)])
    table = [scene.players, stacks, scene.street, scene.seat, scene.facing_fantasy, scene.in_fantasy, scene.sees_boards]
    named = [scene.rules.format.key, scene.rules.house(), scene.rules.prices(), table]
    return hashlib.sha256(json.dumps(named, sort_keys=True).encode()).hexdigest()[:32]


def unseen_openings(
    user: User, openings: QuerySet[Opening], count: int, skip: set[str], rng: random.Random | None = None
) -> list[Opening]:
    """Random openings that the player has never set."""
    # A sample checked against the reviews is far cheaper than excluding a long history, and nearly always enough.
    sample = libraries.random_openings(openings, count * OVERSAMPLE, rng=rng)
    seen = Review.objects.filter(user=user).order_by()
    taken = skip | set(seen.filter(key__in=[opening.key for opening in sample]).values_list("key", flat=True))
    fresh = [opening for opening in sample if opening.key not in taken]
    if len(fresh) >= count or len(sample) < count * OVERSAMPLE:
        return fresh[:count]
    return libraries.random_openings(openings.exclude(key__in=seen.values("key")).exclude(key__in=skip), count, rng=rng)


class _Shelf:
    """One draw: what it has taken so far, and where more can come from."""

    def __init__(self, user: User, wanted: Wanted, skip: set[str], rng: random.Random) -> None:
        self.user, self.wanted, self.skip, self.rng = user, wanted, skip, rng
        self.drawn: list[Spot] = []
        self._starter = cache(libraries.starter_library)
        self._given_up: set[Scene] = set()
        self._out_of_solved: set[Scene] = set()

    def take(self, scene: Scene, count: int, *, seen: bool = False, solved: bool = False) -> int:
        """Returns how many there were."""
        before = len(self.drawn)
        fitting = libraries.fitting(theme=self.wanted.theme, closeness=self.wanted.closeness)
        fitting &= Q(analysis__is_measured=True) if solved else Q()
        choices = [fitting & Q(gap__gte=self.wanted.clear_by), fitting] if self.wanted.clear_by else [fitting]
        for condition, source in product(choices, (self._from_library, self._from_stock)):
            if (left := before + count - len(self.drawn)) > 0:
                offers = self.wanted.offers_for(left)
                self._add(self.wanted.best(list(islice(source(scene, condition, offers, seen), offers)), left))
        return len(self.drawn) - before

    def take_one_like(self, scene: Scene, mix: Mix) -> bool:
        """A solved hand of the same street, from another seat or table of the mix."""
        alike = [each for each in mix if (each.street, each.in_fantasy) == (scene.street, scene.in_fantasy)]
        for each in self.rng.sample(alike, len(alike)):
            if each not in self._out_of_solved and self.take(each, 1, solved=True):
                return True
            self._out_of_solved.add(each)
        return False

    def deal(self, scene: Scene) -> None:
        if scene in self._given_up or self._stock(scene).count() >= MOST_IN_STOCK:
            return
        deals = DEALS_FOR_A_RARE_ONE if self.wanted.closeness or self.wanted.test else DEALS_A_POSITION
        offered = islice(dealing.worth_asking(scene, self.rng, MOST_DEALS, theme=self.wanted.theme), deals)
        fitting: list[Result] = []
        worth = self.wanted.worth
        for result in (each for each in offered if each.position.key() not in self.skip and self.wanted.admits(each)):
            fitting.append(result)
            is_clear = result.gap >= self.wanted.clear_by or len(fitting) == DEALS_FOR_A_CLEAR_ONE
            if len(fitting) == OFFERS if worth else is_clear:
                break
        if not fitting:
            self._given_up.add(scene)
            return
        result = max(fitting, key=lambda each: worth(each.position) if worth else each.gap)
        ratelimit.STOCK_DEALS.check(self.user)
        self._add([spots.dealt(result, scene=scene_key(scene))])

    def _add(self, found: list[Spot]) -> None:
        self.drawn += found
        self.skip |= {spot.key for spot in found}

    def _from_library(self, scene: Scene, condition: Q, count: int, seen: bool) -> Iterator[Spot]:
        is_opening = not (scene.street or scene.in_fantasy)
        if not is_opening or scene.stacks or scene.rules.house() or self.wanted.test:
            return
        if library := self._starter(scene.rules.format.key):
            table = {"seat": scene.seat, "players": scene.players, "facing_fantasy": scene.facing_fantasy}
            openings = library.openings.filter(condition, **table)
            if seen:
                yield from spots.from_openings(
                    libraries.random_openings(openings.exclude(key__in=self.skip), count, rng=self.rng)
                )
            else:
                yield from spots.from_openings(unseen_openings(self.user, openings, count, self.skip, self.rng))

    def _from_stock(self, scene: Scene, condition: Q, count: int, seen: bool) -> Iterator[Spot]:
        """Solved positions first."""
        is_seen = Exists(Review.objects.filter(user=self.user, key=OuterRef("key")))
        fitting = self._stock(scene).filter(condition)
        left = fitting.filter(is_seen if seen else ~is_seen).exclude(key__in=self.skip)
        listed, test = list(left.order_by("pk").values_list("pk", "analysis__is_measured")), self.wanted.test
        in_order = sorted(self.rng.sample(listed, len(listed)), key=lambda each: not each[1])
        chosen = [pk for pk, _ in in_order[: count * DEALS_A_POSITION if test else count]]
        found = Spot.objects.select_related("analysis").in_bulk(chosen)
        for spot in filter(None, map(found.get, chosen)):
            if not test or test(spot.analysis.result):
                yield spot

    def _stock(self, scene: Scene) -> QuerySet[Spot]:
        engine = solver.engine_name(scene.rules.format.key)
        return Spot.objects.filter(in_stock=True, scene=scene_key(scene), analysis__engine=engine)
