"""Hand strength: one integer that orders rows of any length.

It is the category followed by five hexadecimal digits, the ranks (plus one) from most to least telling. Missing cards
are zeros, so a three-card top compares directly with a five-card middle.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Final

from solver.game.cards import ACE, FIVE, JOKERS, RANKS, SEVEN, TEN, cards_of, rank_of, suit_of

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
NO_LOW: Final = 0
KICKER_BITS: Final = 16  # below the category and the leading rank

_CATEGORY_SHIFT = 20
_WEAKEST_LOW = (STRAIGHT_FLUSH + 1) << _CATEGORY_SHIFT
_FIVE_HIGH = [ACE, FIVE, 2, 1, 0]
_CATEGORY_OF_GROUPS = {(2, 1): PAIR, (2, 2): TWO_PAIR, (3, 1): TRIPS, (3, 2): FULL_HOUSE, (4, 1): QUADS}
_RANK_WORDS = ("deuce", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace")


def strength_of_ranks(ranks: Sequence[int], suited: bool, ace_plays_low: bool = True) -> int:
    ordered = sorted(ranks, key=lambda rank: (ranks.count(rank), rank), reverse=True)
    groups = [*(ranks.count(rank) for rank in dict.fromkeys(ordered)), 1, 1]
    category = _CATEGORY_OF_GROUPS.get((groups[0], groups[1]), HIGH_CARD)
    if category == HIGH_CARD and len(ordered) == 5:
        if ace_plays_low and ordered == _FIVE_HIGH:
            ordered = [*ordered[1:], -1]
        if ordered[0] - ordered[4] == 4:
            category = STRAIGHT_FLUSH if suited else STRAIGHT
        elif suited:
            category = FLUSH
    return category << _CATEGORY_SHIFT | sum(rank + 1 << 4 * (4 - place) for place, rank in enumerate(ordered))


def category_of(strength: int) -> int:
    return strength >> _CATEGORY_SHIFT


def rank_at(strength: int, place: int = 0) -> int:
    """The rank in the given place, the most telling first; -1 where there is no card."""
    return (strength >> 4 * (4 - place) & 0xF) - 1


@lru_cache(maxsize=4096)
def readings_of_ranks(ranks: tuple[int, ...], suited: bool, jokers: int) -> tuple[int, ...]:
    """Every strength that natural cards and jokers can be read as, strongest first."""
    if not jokers:
        return (strength_of_ranks(ranks, suited),)
    readings = set()
    for stand_ins in combinations_with_replacement(range(len(RANKS)), jokers):
        filled = ranks + stand_ins
        if all(filled.count(rank) <= 4 for rank in stand_ins):
            readings.add(strength_of_ranks(filled, False))
            if suited:
                readings.add(strength_of_ranks(filled, True))
    return tuple(sorted(readings, reverse=True))


def _ranks_and_suitedness(row: int) -> tuple[tuple[int, ...], bool]:
    cards = cards_of(row & ~JOKERS)
    return tuple(map(rank_of, cards)), len(set(map(suit_of, cards))) <= 1


def readings(row: int) -> tuple[int, ...]:
    return readings_of_ranks(*_ranks_and_suitedness(row), (row & JOKERS).bit_count())


def high_strength(row: int) -> int:
    return readings(row)[0]


def low_order(row: int) -> int:
    """Orders all five-card hands for 2-7: the better low has the larger number."""
    return _WEAKEST_LOW - strength_of_ranks(*_ranks_and_suitedness(row), ace_plays_low=False)


def low_strength_of_ranks(ranks: Sequence[int], suited: bool) -> int:
    """As `low_order`, but NO_LOW for a hand that fouls a 2-7 middle."""
    high = strength_of_ranks(ranks, suited, ace_plays_low=False)
    return _WEAKEST_LOW - high if category_of(high) == HIGH_CARD and rank_at(high) <= TEN else NO_LOW


def low_strength(row: int) -> int:
    return low_strength_of_ranks(*_ranks_and_suitedness(row))


def low_rank_at(strength: int, place: int = 0) -> int:
    return rank_at(_WEAKEST_LOW - strength, place)


WHEEL: Final = low_strength_of_ranks((SEVEN, FIVE, 2, 1, 0), False)
FIVE_HIGH_STRAIGHT: Final = strength_of_ranks(_FIVE_HIGH, False)


def describe_high(strength: int) -> str:
    first = _RANK_WORDS[rank_at(strength)]

    def plural(place: int) -> str:
        word = _RANK_WORDS[rank_at(strength, place)]
        return word + ("es" if word == "six" else "s")

    if category_of(strength) == STRAIGHT_FLUSH and rank_at(strength) == ACE:
        return "royal flush"
    return (
        f"{first} high",
        f"pair of {plural(0)}",
        f"two pair, {plural(0)} and {plural(2)}",
        f"three {plural(0)}",
        f"{first}-high straight",
        f"{first}-high flush",
        f"{plural(0)} full of {plural(3)}",
        f"four {plural(0)}",
        f"{first}-high straight flush",
    )[category_of(strength)]


def describe_low(row: int) -> str:
    if low_strength(row) == NO_LOW:
        return f"no low ({describe_high(_WEAKEST_LOW - low_order(row))})"
    return "-".join(RANKS[rank_of(card)] for card in cards_of(row)) + " low"
