"""Scoring finished boards against each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from solver.game.board import Board
from solver.game.royalties import next_fantasy, royalty
from solver.game.rules import Rules
from solver.game.strength import NO_LOW, describe_high, describe_low, high_strength, low_strength, readings

SCOOP_BONUS: Final = 3
FOUL_POINTS: Final = 6


@dataclass(frozen=True)
class Finish:
    """What one finished board holds, whoever it meets."""

    strengths: tuple[int, int, int]
    fouled: bool
    royalties: int
    next_fantasy: int


@dataclass(frozen=True)
class Net:
    """One player's result against the whole table."""

    row_points: int
    royalty_net: int
    fantasy_net: float
    total: float

    @property
    def stack_adjustment(self) -> float:
        return self.total - self.row_points - self.royalty_net - self.fantasy_net


def finish_board(rules: Rules, board: Board, in_fantasy: int = 0) -> Finish:
    bottom = high_strength(board.bottom)
    if rules.format.low_middle:
        middle, top = low_strength(board.middle), high_strength(board.top)
        fouled = middle == NO_LOW or top > bottom
    else:
        middle = _strongest_within(board.middle, bottom)
        top = _strongest_within(board.top, middle)
        fouled = not top <= middle <= bottom
    strengths = (top, middle, bottom)
    if fouled:
        return Finish(strengths, True, 0, 0)
    royalties = sum(royalty(rules, row, strength) for row, strength in enumerate(strengths))
    return Finish(strengths, False, royalties, next_fantasy(rules, strengths, in_fantasy))


def describe_rows(rules: Rules, board: Board, finish: Finish) -> tuple[str, str, str]:
    top, middle, bottom = finish.strengths
    middle_words = describe_low(board.middle) if rules.format.low_middle else describe_high(middle)
    return describe_high(top), middle_words, describe_high(bottom)


def row_points(own: Finish, other: Finish) -> int:
    if own.fouled or other.fouled:
        return FOUL_POINTS * (other.fouled - own.fouled)
    won = sum((mine > theirs) - (mine < theirs) for mine, theirs in zip(own.strengths, other.strengths, strict=True))
    return won + SCOOP_BONUS * ((won == 3) - (won == -3))


def clip(net: float, stack: float | None) -> float:
    return net if stack is None else max(-stack, min(stack, net))


def net_against(rules: Rules, own: Finish, others: Sequence[Finish], stack: float | None = None) -> Net:
    own_value = rules.fantasy_value(own.next_fantasy)
    pairs = [
        (row_points(own, other), own.royalties - other.royalties, own_value - rules.fantasy_value(other.next_fantasy))
        for other in others
    ]
    rows, royalties, fantasy = map(sum, zip(*pairs, strict=True))
    return Net(rows, royalties, fantasy, sum(clip(sum(pair), stack) for pair in pairs))


def _strongest_within(row: int, limit: int) -> int:
    """Jokers give way so as not to foul. Where they cannot, the row keeps its strongest reading."""
    options = readings(row)
    return next((strength for strength in options if strength <= limit), options[0])
