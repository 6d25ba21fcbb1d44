"""Later-street and Fantasyland positions, reached by the policy's own play and shared by all players.

The stock grows as it is used: a position is dealt at once with the policy's estimates, and a worker solves it for free.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet

import solver
from solver.game.board import Board
from solver.game.cards import cards_of, deck
from solver.game.notation import parse_board
from solver.game.position import Opponent, Position
from solver.game.rules import Rules, parse_rules
from trainer.accounts.models import User
from trainer.core import ratelimit
from trainer.core.errors import RateLimited
from trainer.drills import spots
from trainer.drills.grades import LIMITS, Grade
from trainer.drills.models import Review, Spot
from trainer.libraries.selectors import CLOSE_GAP

MOST_IN_STOCK = 2000  # of each format and kind
HANDS_PLAYED_PER_POSITION = 6  # before giving up on a narrow filter
OBVIOUS_GAP = 3.0


def draw(*, user: User, format: str, kind: str, seat: str, close: bool, count: int, skip: set[str]) -> list[Spot]:
    """Positions that the player has not seen, dealt afresh if need be; seen ones once the stock is full."""
    stock = Spot.objects.filter(in_stock=True, format=format, kind=kind, engine=solver.engine_name(format))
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
    in_order = stock.defer("candidates").order_by(F("solve_id").asc(nulls_first=True), "?")
    return list(in_order[:count]) if count > 0 else []


def _deal(user: User, rules: Rules, kind: str, seat: str, close: bool, count: int) -> list[Spot]:
    rng = random.Random()
    deal_one = _fantasy_hand if kind == "fantasyland" else _later_street
    offered = (deal_one(rules, seat, rng) for _ in range(count * HANDS_PLAYED_PER_POSITION))
    fresh = (spots.unsaved(result, in_stock=True) for result in offered if result)
    dealt: list[Spot] = []
    for spot in islice((spot for spot in fresh if not close or spot.gap < CLOSE_GAP), count):
        try:
            ratelimit.STOCK_DEALS.check(user)
        except RateLimited:
            break  # the drill makes do with what is in stock
        spots.save_and_solve(spot, user=user)
        dealt.append(spot)
    return dealt


def _later_street(rules: Rules, seat: str, rng: random.Random) -> dict[str, Any] | None:
    """One decision of a hand that the policy plays against itself: the first worth asking from a random street on."""
    player = {"first": 0, "button": 1}.get(seat, rng.randrange(2))
    earliest = rng.randrange(1, len(rules.format.street_counts) - 1)
    for actor, street, result in _self_play(rules, rng):
        if actor == player and street >= earliest and _is_worth_asking(result):
            return result
    return None


def _fantasy_hand(rules: Rules, seat: str, rng: random.Random) -> dict[str, Any]:
    """Fantasyland is set blind from either seat."""
    cards = rng.sample(cards_of(deck(rules.format.jokers)), rng.choice(rules.format.fantasy_counts))
    return _instant(Position(rules, _mask(cards)))


def _self_play(rules: Rules, rng: random.Random) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """Each turn of a heads-up hand, as (player, street, the policy's result)."""
    game = rules.format
    cards = cards_of(deck(game.jokers))
    rng.shuffle(cards)
    boards, discards = [Board(), Board()], [0, 0]
    for street in range(len(game.street_counts) - 1):
        for player in (0, 1):
            hand = _mask([cards.pop() for _ in range(game.draw_cards if street else game.opening_cards)])
            position = Position(rules, hand, boards[player], discards[player])
            result = _instant(replace(position, opponents=(Opponent(boards[1 - player]),)))
            yield player, street, result
            boards[player] = parse_board(result["candidates"][0]["board"], game)
            discards[player] |= hand & ~boards[player].cards


def _is_worth_asking(result: dict[str, Any]) -> bool:
    """There is a way to go wrong, and the best play does not announce itself."""
    losses = [candidate["loss"] for candidate in result["candidates"] if not candidate.get("same_as")]
    return len(losses) > 1 and losses[-1] >= LIMITS[Grade.INACCURACY] and losses[1] < OBVIOUS_GAP


def _instant(position: Position) -> dict[str, Any]:
    return solver.solve(position.to_json() | {"effort": "instant"})


def _mask(cards: list[int]) -> int:
    return sum(1 << card for card in cards)
