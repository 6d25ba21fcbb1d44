"""The order in which a table's cards were placed, as far as it is known.

An *order* holds, for each street after the opening, the cards of every board that are known to have come on it.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import zip_longest

from solver.game.board import Board
from solver.game.cards import card_name, cards_of, format_cards, mask_of
from solver.game.errors import IllegalInputError, counted
from solver.game.formats import Format

Order = tuple[int, ...]


def joined(*orders: Order) -> Order:
    return tuple(map(sum, zip_longest(*orders, fillvalue=0)))


def streets_played(board: Board, game: Format) -> int:
    """After the opening."""
    return max(board.count - game.opening_cards, 0) // max(game.place_cards, 1)


def fitted(order: Order, boards: Iterable[Board], game: Format) -> Order:
    """Without whatever cannot be so on these boards, as when a card has been changed."""
    kept = []
    for board in boards:
        own = (cards & board.cards for cards in order[: streets_played(board, game)])
        kept.append(tuple(cards if cards.bit_count() <= game.place_cards else 0 for cards in own))
    whole = joined(*kept)
    while whole and not whole[-1]:
        whole = whole[:-1]
    return whole


def order_from(streets: Mapping[int, int], board: Board, game: Format, field: str) -> Order:
    """From the street that was written after each card, or after some. Raises InputError if it cannot be so."""
    written = list(streets.values())
    first = int(0 not in written and written.count(1) == game.opening_cards)  # some count the opening as street 1
    last = first + streets_played(board, game)
    by_street = {street: mask_of(card for card in streets if streets[card] == street) for street in sorted(written)}
    for street, cards in by_street.items():
        most = game.opening_cards if street == first else game.place_cards
        if street > last:
            wrong = f"a board of {board.count} cards ends on street {last}"
        elif cards.bit_count() > most:
            wrong = f"that street places {counted(most, 'card')}"
        else:
            continue
        message = f"In {field}, street {street} has {format_cards(cards)}, but {wrong}. Mend the digits, or drop them."
        raise IllegalInputError("invalid_board", message, field)
    return tuple(by_street.get(street, 0) for street in range(first + 1, last + 1))


@lru_cache(maxsize=256)
def marked(board: Board, order: Order, game: Format) -> str:
    """The board with its street after each card whose street is known."""
    later = {card: street for street, cards in enumerate(order, 1) for card in cards_of(cards & board.cards)}
    opening = "0" if board.count - len(later) == game.opening_cards else ""
    top, middle, bottom = (
        " ".join(f"{card_name(card)}{later.get(card, opening)}" for card in cards_of(row)) for row in board
    )
    return " ".join(filter(None, (top, "/", middle, "/", bottom)))


def board_after(street: int, board: Board, order: Order, game: Format) -> Board:
    """As it stood after a street, or empty for -1. Cards of an unknown street are taken to fill it from below."""
    if street < 0:
        return Board()
    cards = board.cards & ~sum(order[street:])
    unsure = [card for row in board for card in cards_of(row & cards & ~sum(order))]
    cards &= ~mask_of(unsure[: max(cards.bit_count() - game.street_counts[street + 1], 0)])
    return Board(*(row & cards for row in board))
