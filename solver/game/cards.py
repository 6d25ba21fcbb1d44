"""A card is a bit number, 16 * suit + rank; a set of cards is a mask of those bits.

The two jokers take the spare fourteenth rank of the first two suits.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final

RANKS: Final = "23456789TJQKA"
SUITS: Final = "cdhs"
SUIT_BITS: Final = 16
FIVE, SIX, SEVEN, EIGHT, NINE, TEN, QUEEN, KING, ACE = (RANKS.index(rank) for rank in "56789TQKA")
JOKER_RANK: Final = 13
JOKER_CARDS: Final = (JOKER_RANK, SUIT_BITS + JOKER_RANK)

ONE_SUIT: Final = (1 << len(RANKS)) - 1
EVERY_SUIT: Final = sum(1 << SUIT_BITS * suit for suit in range(4))  # the four deuces; shift it for another rank
NATURALS: Final = ONE_SUIT * EVERY_SUIT
JOKERS: Final = sum(1 << card for card in JOKER_CARDS)


def deck(jokers: bool) -> int:
    return NATURALS | JOKERS if jokers else NATURALS


def rank_of(card: int) -> int:
    return card % SUIT_BITS


def suit_of(card: int) -> int:
    return card // SUIT_BITS


def is_joker(card: int) -> bool:
    return rank_of(card) == JOKER_RANK


def card_name(card: int) -> str:
    return f"X{suit_of(card) + 1}" if is_joker(card) else RANKS[rank_of(card)] + SUITS[suit_of(card)]


_WRITING_ORDER = [*JOKER_CARDS, *(SUIT_BITS * suit + rank for rank in range(ACE, -1, -1) for suit in (3, 2, 1, 0))]
_WRITING_PLACE = {card: place for place, card in enumerate(_WRITING_ORDER)}


def cards_of(mask: int) -> list[int]:
    """The cards in the order they are written: jokers, then high to low, spades first."""
    cards = []
    while mask:
        card = mask.bit_length() - 1
        cards.append(card)
        mask ^= 1 << card
    return sorted(cards, key=_WRITING_PLACE.__getitem__)


def mask_of(cards: Iterable[int]) -> int:
    return sum(1 << card for card in cards)


@lru_cache(maxsize=4096)  # a reply writes each row many times
def format_cards(mask: int) -> str:
    return " ".join(map(card_name, cards_of(mask)))
