"""A player's three rows."""

from typing import Final, NamedTuple

from solver.game.cards import format_cards

TOP: Final = 0
MIDDLE: Final = 1
BOTTOM: Final = 2
ROW_NAMES: Final = ("top", "middle", "bottom")
FULL_BOARD: Final = 13


class Board(NamedTuple):
    top: int = 0
    middle: int = 0
    bottom: int = 0

    @property
    def cards(self) -> int:
        return self.top | self.middle | self.bottom

    @property
    def count(self) -> int:  # type: ignore[override]  # counting equal rows, as a tuple would, means nothing
        return self.cards.bit_count()

    def __str__(self) -> str:
        top, middle, bottom = map(format_cards, self)
        return " ".join(filter(None, (top, "/", middle, "/", bottom)))
