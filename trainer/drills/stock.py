"""Later-street and Fantasyland positions, reached by the policy's own play and shared by all players.

The stock grows as it is used: a position is dealt at once with the policy's estimates, and a worker solves it for free.
"""

import random
from itertools import islice

from django.db.models import BigIntegerField, Case, Exists, F, OuterRef, Q, QuerySet, When

import solver
from solver import Result
from solver.game.record import HandRecord, next_position, play_out, shuffled_deck
from solver.game.rules import Rules, parse_rules
from solver.study.grading import LIMITS, Grade
from trainer.accounts.models import User
from trainer.core import ratelimit
from trainer.core.errors import RateLimited
from trainer.drills import spots
from trainer.drills.models import Review, Spot
from trainer.libraries.selectors import CLOSE_GAP

MOST_IN_STOCK = 2000  # of each format and kind
HANDS_PLAYED_PER_POSITION = 6  # before giving up on a narrow filter
OBVIOUS_GAP = 3.0


def draw(*, user: User, format: str, kind: str, seat: str, close: bool, count: int, skip: set[str]) -> list[Spot]:
    """Positions that the player has not seen, dealt afresh if need be; seen ones once the stock is full."""
    stock = Spot.objects.filter(in_stock=True, format=format, kind=kind, analysis__engine=solver.engine_name(format))
    wanted = Q(seat=seat) if seat else Q()
    if close:
        wanted &= Q(gap__lt=CLOSE_GAP)
    fitting = stock.filter(wanted).exclude(key__in=skip)
    seen = Exists(Review.objects.filter(user=user, key=OuterRef("key")))
    drawn = _sample(fitting.filter(~seen), count)
    if len(drawn) < count and stock.count() < MOST_IN_STOCK:
        drawn += _deal(user, parse_rules(format, None), kind, seat, close, count - len(drawn))
    return drawn + _sample(fitting.filter(seen), count - len(drawn))


def _sample(stock: QuerySet[Spot], count: int) -> list[Spot]:
    """Solved positions first, at random, then the others in the order that the workers will reach them."""
    in_order = stock.order_by(
        Case(When(analysis__is_measured=True, then=0), default=F("pk"), output_field=BigIntegerField()), "?"
    )
    return list(in_order[:count]) if count > 0 else []


def _deal(user: User, rules: Rules, kind: str, seat: str, close: bool, count: int) -> list[Spot]:
    rng = random.Random()
    deal_one = _fantasy_hand if kind == "fantasyland" else _later_street
    offered = filter(None, (deal_one(rules, seat, rng) for _ in range(count * HANDS_PLAYED_PER_POSITION)))
    dealt: list[Spot] = []
    for result in islice((result for result in offered if not close or result.gap < CLOSE_GAP), count):
        try:
            ratelimit.STOCK_DEALS.check(user)
        except RateLimited:
            break  # the drill makes do with what is in stock
        dealt.append(spots.for_stock(result, user=user))
    return dealt


def _later_street(rules: Rules, seat: str, rng: random.Random) -> Result | None:
    """One decision of a hand that the policy plays against itself: the first worth asking from a random street on."""
    player = {"first": 0, "button": 1}.get(seat, rng.randrange(2))
    earliest = rng.randrange(1, len(rules.format.street_counts) - 1)
    record = play_out(
        HandRecord(rules, (0, 0)),
        shuffled_deck(rules, rng),
        lambda _, position: solver.estimate(position, top=1).best.board,
    )
    results = (solver.estimate(each.position) for each in islice(record.decisions(player), earliest, None))
    return next(filter(_is_worth_asking, results), None)


def _fantasy_hand(rules: Rules, seat: str, rng: random.Random) -> Result:
    """Fantasyland is set blind from either seat."""
    record = HandRecord(rules, (rng.choice(rules.format.fantasy_counts), 0))
    return solver.estimate(next_position(record, shuffled_deck(rules, rng)))


def _is_worth_asking(result: Result) -> bool:
    """There is a way to go wrong, and the best play does not announce itself."""
    return result.candidates[-1].loss >= LIMITS[Grade.INACCURACY] and result.gap < OBVIOUS_GAP
