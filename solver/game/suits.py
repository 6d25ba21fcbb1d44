"""Suit symmetry. A suit map sends suit `s` to `suits[s]`.

The two jokers play alike, so they count as a fifth and a sixth suit that may only swap with each other.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import permutations
from typing import Any, Final

from solver.game.board import Board
from solver.game.cards import JOKER_CARDS, JOKERS, ONE_SUIT, RANKS, SUIT_BITS, SUITS, format_cards
from solver.game.notation import parse_cards

SuitMap = tuple[int, ...]
_KEEP_JOKERS, _SWAP_JOKERS = (4, 5), (5, 4)
# Places in this list are stored, so its order never changes.
SUIT_MAPS: Final[tuple[SuitMap, ...]] = tuple(
    suits + jokers for jokers in (_KEEP_JOKERS, _SWAP_JOKERS) for suits in permutations(range(4))
)
SAME_SUITS: Final = SUIT_MAPS[0]

_WRITTEN_CARD = rf"(?:[{RANKS}][{SUITS}]|X[12])"
_WRITTEN_CARDS = re.compile(rf"\b{_WRITTEN_CARD}(?:(?: {_WRITTEN_CARD})*\b|(?=[0-8]\b))")  # a street may follow one
_CARD_FIELDS = {"hand", "board", "dead", "opponents", "only", "discard", "same_as"}


@cache
def invert(suits: SuitMap) -> SuitMap:
    return tuple(suits.index(suit) for suit in range(len(suits)))


def compose(first: SuitMap, then: SuitMap) -> SuitMap:
    return tuple(then[suit] for suit in first)


def relabel_cards(cards: int, suits: SuitMap) -> int:
    moved = cards & JOKERS
    if moved.bit_count() == 1 and suits[4:] == _SWAP_JOKERS:
        moved ^= JOKERS
    for target in suits[:4]:
        moved |= (cards & ONE_SUIT) << SUIT_BITS * target
        cards >>= SUIT_BITS
    return moved


def relabel_board(board: Board, suits: SuitMap) -> Board:
    if suits == SAME_SUITS:
        return board
    top, middle, bottom = board
    return Board(relabel_cards(top, suits), relabel_cards(middle, suits), relabel_cards(bottom, suits))


def relabel_text(text: str, suits: SuitMap) -> str:
    """A hand or a board, as this package writes them, in other suits."""
    return _WRITTEN_CARDS.sub(lambda run: format_cards(relabel_cards(parse_cards(run[0], True), suits)), text)


def relabel_result(result: Mapping[str, Any], suits: SuitMap) -> dict[str, Any]:
    """A copy of a reply, a candidate or a clean request in other suits."""

    def moved(key: str, value: Any) -> Any:
        if isinstance(value, list):
            return [moved(key, item) for item in value]
        if key == "discarded":
            return {relabel_text(card, suits): chance for card, chance in value.items()}
        if isinstance(value, Mapping):
            return relabel_result(value, suits)
        return relabel_text(value, suits) if key in _CARD_FIELDS and value else value

    return {key: moved(key, value) for key, value in result.items()}


def _holdings(places: Sequence[int]) -> list[list[int]]:
    """For each suit, the ranks that it has in each place."""
    return [[cards >> SUIT_BITS * suit & ONE_SUIT for cards in places] for suit in range(4)]


def canonical_suits(places: Sequence[int]) -> SuitMap:
    """The map that takes these sets of cards, and any relabelling of them, to one and the same form."""
    first, second = ([cards >> joker & 1 for cards in places] for joker in JOKER_CARDS)
    jokers = _SWAP_JOKERS if second > first else _KEEP_JOKERS  # the first in sight is X1
    return invert(tuple(sorted(range(4), key=_holdings(places).__getitem__))) + jokers


def symmetries(places: Sequence[int]) -> list[SuitMap]:
    """The maps that leave every one of these sets of cards as it is, without swapping jokers that none holds."""
    holdings = _holdings(places)
    together = any(cards & JOKERS == JOKERS for cards in places)
    if not together and all(holdings.count(holding) == 1 for holding in holdings):
        return [SAME_SUITS]
    return [
        suits
        for suits in SUIT_MAPS
        if (together or suits[4:] == _KEEP_JOKERS) and [holdings[target] for target in suits[:4]] == holdings
    ]
