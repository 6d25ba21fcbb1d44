"""A decision: the cards to place, and all that the player can see."""

import hashlib
import json
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product
from typing import Any, Final, NamedTuple

from solver.game.board import FULL_BOARD, ROW_NAMES, Board
from solver.game.cards import JOKER_CARDS, cards_of, deck, format_cards
from solver.game.errors import IllegalInputError, InputError, counted
from solver.game.fields import plain_number, read_text
from solver.game.notation import number_jokers, parse_board
from solver.game.order import Order, fitted, marked, streets_played
from solver.game.rules import Rules
from solver.game.suits import SuitMap, canonical_suits, compose, invert, relabel_board, relabel_cards, symmetries

POSITION_FIELDS: Final = ("format", "house", "stack", "stacks", "hand", "board", "dead", "opponents", "marked", "reads")
KEY_VERSION: Final = 2  # keys are stored: raise this, and migrate them, with any change to what they hash


class Opponent(NamedTuple):
    board: Board = Board()
    fantasy: int = 0  # the cards of a hidden Fantasyland hand

    def __str__(self) -> str:
        if self.fantasy:
            return f"fantasy:{self.fantasy}"
        return str(self.board) if self.board.cards else "//"


@dataclass(frozen=True)
class Position:
    rules: Rules
    hand: int
    board: Board = Board()  # noqa: RUF009  # a tuple, so safe to share
    dead: int = 0
    opponents: tuple[Opponent, ...] = (Opponent(),)
    stack: float | None = None  # clips each pair by itself
    stacks: tuple[float, ...] | None = None  # table stakes: the player's own, then the opponents' as listed
    order: Order = ()  # of every board's cards
    reads: bool = True  # whether opponents' discards are read from their play, and not dealt at random

    def __post_init__(self) -> None:
        game = self.rules.format
        if self.order:
            object.__setattr__(self, "order", fitted(self.order, self.boards, game))
        if not self.reads and not any(streets_played(board, game) for board in self.boards[1:]):
            object.__setattr__(self, "reads", True)  # there is nothing to read, so it is the same position
        if self.stacks and len(self.stacks) == 2:  # the same game as a `stack`, so it gets the same key
            object.__setattr__(self, "stack", min(self.stacks))
            object.__setattr__(self, "stacks", None)

    @property
    def boards(self) -> tuple[Board, ...]:
        """The player's, then the opponents' as listed."""
        return (self.board, *(opponent.board for opponent in self.opponents))

    @property
    def acting_order(self) -> list[int]:
        """The seats, first to act first: 0 is the player, and 1 the first opponent listed.

        Play starts at the first opponent listed who has acted on this street or, if there is none, at the player.
        """
        seats = list(range(len(self.opponents) + 1))
        first = next((seat for seat in seats[1:] if self.opponents[seat - 1].board.count > self.board.count), 0)
        return seats[first:] + seats[:first]

    @property
    def most_at_stake(self) -> float:
        """The most that the player can win or lose in this hand."""
        if self.stacks:
            return min(self.stacks[0], sum(self.stacks[1:]))
        return (self.stack or math.inf) * len(self.opponents)

    @property
    def kind(self) -> str:
        if self.rules.format.is_taiwanese:
            return "taiwanese"
        if self.hand.bit_count() >= FULL_BOARD:
            return "fantasyland"
        return "street" if self.board.cards else "opening"

    @property
    def in_fantasy(self) -> int:
        """The cards dealt, if this is a Fantasyland hand; otherwise 0."""
        return self.hand.bit_count() if self.kind == "fantasyland" else 0

    @property
    def street(self) -> int:
        return self.rules.format.street_counts.index(self.board.count)

    @property
    def turns_left(self) -> int:
        """The player's, after this one."""
        return len(self.rules.format.street_counts) - self.street - 2

    @property
    def cards_to_place(self) -> int:
        return self.rules.format.place_cards if self.board.cards else min(self.hand.bit_count(), FULL_BOARD)

    @property
    def seen(self) -> int:
        return sum(self._places[: len(self._places) - len(self.order)])

    @property
    def unseen(self) -> int:
        return deck(self.rules.format.jokers) & ~self.seen

    @property
    def is_last_decision(self) -> bool:
        """Whether every board is finished and on show once this hand is placed."""
        finished = self.board.count + self.cards_to_place == FULL_BOARD
        return finished and all(opponent.board.count == FULL_BOARD for opponent in self.opponents)

    @cached_property
    def _places(self) -> tuple[int, ...]:
        return (self.hand, *(row for board in self.boards for row in board), self.dead, *self.order)

    @cached_property
    def _symmetries(self) -> list[SuitMap]:
        return symmetries(self._places)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": self.rules.format.key,
            "house": self.rules.house(),
            "stack": self.stack and plain_number(self.stack),
            **({"stacks": [plain_number(stack) for stack in self.stacks]} if self.stacks else {}),
            "hand": format_cards(self.hand),
            "board": str(self.board),
            "dead": format_cards(self.dead),
            "opponents": [str(opponent) for opponent in self.opponents],
            **({"marked": self.marked()} if self.order else {}),
            **({} if self.reads else {"reads": False}),
        }

    def marked(self) -> dict[str, Any]:
        """`board` and `opponents`, with each card's street where it is known."""
        own, *others = (marked(board, self.order, self.rules.format) for board in self.boards)
        opponents = [text if seat.board.cards else str(seat) for seat, text in zip(self.opponents, others, strict=True)]
        return {"board": own, "opponents": opponents}

    def with_cards(self, moved: Callable[[int], int]) -> "Position":
        """With `moved` applied to every set of cards that it holds."""
        return replace(
            self,
            hand=moved(self.hand),
            board=Board(*map(moved, self.board)),
            dead=moved(self.dead),
            opponents=tuple(Opponent(Board(*map(moved, board)), fantasy) for board, fantasy in self.opponents),
            order=tuple(map(moved, self.order)),
        )

    def relabel(self, suits: SuitMap) -> "Position":
        return self.with_cards(lambda cards: relabel_cards(cards, suits))

    def canonical(self) -> tuple["Position", SuitMap]:
        """The one form that all suit-equivalent positions share, and the map that takes this position to it."""
        suits = canonical_suits(self._places)
        return self.relabel(suits), suits

    def suits_onto(self, other: "Position") -> SuitMap:
        """The map that takes this position to the same one in other suits."""
        return compose(canonical_suits(self._places), invert(canonical_suits(other._places)))

    def key(self) -> str:
        """The same in any suits and at any prices. A field that is empty is left out, so adding one changes no key."""
        given = {name: value for name, value in self.canonical()[0].to_json().items() if value or value is False}
        return hashlib.sha256(json.dumps([KEY_VERSION, given], sort_keys=True).encode()).hexdigest()

    def with_rules(self, rules: Rules) -> "Position":
        return replace(self, rules=rules)

    def twins(self, board: Board) -> list[Board]:
        """A placement, and those that differ from it only by equivalent suits or by which joker."""
        return [board, *(relabel_board(board, suits) for suits in self._symmetries[1:])]

    def representative(self, board: Board) -> Board:
        """The one board that stands for all of a placement's twins."""
        return min(self.twins(board))

    def placements(self) -> list[Board]:
        """Every board that the hand can make. Fantasyland's millions are searched, never listed."""
        if self.kind == "fantasyland":
            raise ValueError("A Fantasyland hand has too many settings to list.")
        subsets = [0]
        for card in cards_of(self.hand):
            subsets += [subset | 1 << card for subset in subsets]
        room = tuple(size - row.bit_count() for size, row in zip(self.rules.format.row_sizes, self.board, strict=True))
        top, middle, bottom = self.board
        return [
            Board(top | subsets[to_top], middle | subsets[to_middle], bottom | subsets[to_bottom])
            for to_top, to_middle, to_bottom in splits(self.hand.bit_count(), self.cards_to_place, room)
        ]

    def parse_placement(self, text: str, field: str = "board") -> Board:
        """The whole board after this turn, checked against the position."""
        if not self.rules.format.jokers:
            return self._checked(parse_board(text, self.rules.format, field), field)
        first, second = (
            number_jokers([read_text(text, field)], order)[0] for order in (JOKER_CARDS, JOKER_CARDS[::-1])
        )
        try:
            return self._checked(parse_board(first, self.rules.format, field), field)
        except InputError:
            if first == second:
                raise
            return self._checked(parse_board(second, self.rules.format, field), field)

    def _checked(self, board: Board, field: str) -> Board:
        for name, before, after in zip(ROW_NAMES, self.board, board, strict=True):
            if before & ~after:
                message = f"{format_cards(before & ~after)} must stay in the {name} row: a placed card never moves."
                raise IllegalInputError("illegal_placement", message, field)
        added = board.cards & ~self.board.cards
        if added & ~self.hand:
            message = f"The hand is {format_cards(self.hand)}; it has no {format_cards(added & ~self.hand)}."
            raise IllegalInputError("illegal_placement", message, field)
        if added.bit_count() != self.cards_to_place:
            message = f"Place {counted(self.cards_to_place, 'card')} from the hand; {field} places {added.bit_count()}."
            raise IllegalInputError("illegal_placement", message, field)
        return board


@cache
def splits(held: int, placed: int, room: tuple[int, ...]) -> list[tuple[int, ...]]:
    """The ways to put `placed` of `held` cards in rows with so much room: for each row, a bit for each card it gets."""
    discard = len(room)
    return [
        tuple(sum(1 << card for card, target in enumerate(targets) if target == row) for row in range(len(room)))
        for targets in product(range(discard + (held > placed)), repeat=held)
        if targets.count(discard) == held - placed and all(targets.count(row) <= free for row, free in enumerate(room))
    ]
