"""Stacked decks for self-play, which would otherwise meet a royal flush too seldom to learn what it is worth.

Stacking changes only which positions are studied. Their targets still come from honest draws.
"""

from typing import Final

from solver.game.cards import ACE, EVERY_SUIT, JOKERS, SUIT_BITS, TEN
from solver.policy.dealing import random_below, random_fraction, shuffle
from solver.policy.jit import step
from solver.policy.records import Array, Work

_RUN: Final = 0b11111
_WHEEL: Final = 0b1111 | 1 << ACE
_GIFT_CHANCE: Final = 0.65


@step
def rare_hand(work: Work, deck: int) -> int:
    """The cards of a royal flush, another straight flush, or one or two whole ranks; and at times the jokers."""
    kind, suit = random_below(work, 8), SUIT_BITS * random_below(work, 4)
    if kind < 2:
        cards = _RUN << TEN + suit
    elif kind < 5:
        low = random_below(work, TEN + 1)
        cards = (_WHEEL if low == TEN else _RUN << low) << suit
    else:
        cards = EVERY_SUIT << random_below(work, ACE + 1)
        if kind == 7:
            cards |= EVERY_SUIT << random_below(work, ACE + 1)
    return cards | (deck & JOKERS if random_below(work, 4) == 0 else 0)


@step
def stacked_draw(work: Work, spare: Array, cards: int, size: int, gift: int, fed: bool) -> int:
    """Deals from `cards`, saving those of `gift` for the player who is `fed`. `spare` (MOST_CARDS,) is scratch."""
    hand = 0
    for _ in range(size):
        left = cards & ~hand
        wanted = left & gift if fed and random_fraction(work) < _GIFT_CHANCE else 0
        shuffle(work, wanted or left & ~gift or left, spare)
        hand |= spare[0]
    return hand
