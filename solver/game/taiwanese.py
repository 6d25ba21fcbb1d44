"""Scoring Taiwanese: three rows played against two community boards."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Final

from solver.game.board import Board
from solver.game.cards import cards_of
from solver.game.strength import high_strength

ROW_VALUES: Final = (1, 2, 3)
SWEEP_BONUS: Final = 8
COMMUNITY_BOARDS: Final = 2
COMMUNITY_CARDS: Final = 5

Strengths = list[tuple[int, int, int]]  # top, middle and bottom, on each community board


def _subsets(cards: int, size: int) -> Iterator[int]:
    return map(sum, combinations([1 << card for card in cards_of(cards)], size))


def holdem_strength(hole: int, community: int) -> int:
    return max(map(high_strength, _subsets(hole | community, 5)))


def omaha_strength(hole: int, community: int) -> int:
    return max(high_strength(two | three) for two in _subsets(hole, 2) for three in _subsets(community, 3))


def strengths_on(board: Board, communities: Sequence[int]) -> Strengths:
    return [
        (holdem_strength(board.top, cards), holdem_strength(board.middle, cards), omaha_strength(board.bottom, cards))
        for cards in communities
    ]


def pair_points(own: Strengths, other: Strengths) -> tuple[int, ...]:
    """Points on the top, the middle and the bottom, then the sweep bonus."""
    rows = [
        value
        * sum((mine[row] > theirs[row]) - (mine[row] < theirs[row]) for mine, theirs in zip(own, other, strict=True))
        for row, value in enumerate(ROW_VALUES)
    ]
    all_six = COMMUNITY_BOARDS * sum(ROW_VALUES)
    return (*rows, SWEEP_BONUS * ((sum(rows) == all_six) - (sum(rows) == -all_six)))
