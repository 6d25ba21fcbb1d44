"""Every opening hand, up to suit."""

from collections.abc import Iterator
from itertools import combinations
from math import factorial, prod

from solver.game.cards import JOKER_CARDS, RANKS, SUIT_BITS
from solver.game.formats import Format


def all_openings(format: Format) -> Iterator[tuple[int, int]]:
    """Each canonical hand, with the number of deals it stands for. A lone joker is X1, and stands for X2 as well."""
    for jokers in range(3 if format.jokers else 1):
        wild = sum(1 << card for card in JOKER_CARDS[:jokers])
        size = format.opening_cards - jokers
        by_count = [
            sorted(sum(1 << rank for rank in ranks) for ranks in combinations(range(len(RANKS)), count))
            for count in range(size + 1)
        ]
        for holdings in _rising_holdings(by_count, size, 4, 0):
            deals = factorial(4) // prod(factorial(holdings.count(holding)) for holding in set(holdings))
            hand = sum(holding << SUIT_BITS * suit for suit, holding in enumerate(holdings))
            yield hand | wild, deals * (2 if jokers == 1 else 1)


def _rising_holdings(by_count: list[list[int]], cards: int, suits: int, least: int) -> Iterator[tuple[int, ...]]:
    """Ways to share `cards` among `suits` with their rank masks in rising order, which is the canonical form."""
    if suits == 1:
        yield from ((holding,) for holding in by_count[cards] if holding >= least)
        return
    for count in range(cards):
        for holding in by_count[count]:
            if holding >= least:
                yield from ((holding, *rest) for rest in _rising_holdings(by_count, cards - count, suits - 1, holding))
