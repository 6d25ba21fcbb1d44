"""Shuffling, dealing and whose turn it is."""

from typing import Final

import numpy as np

from solver.game.board import FULL_BOARD
from solver.policy.features import OPENING_CARDS
from solver.policy.jit import inline, step
from solver.policy.records import Array, Engine, Seat, Seating, Work

NOBODY: Final = -1

# SplitMix64 (Steele, Lea and Flood).
_GAMMA: Final = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIXER: Final = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIXER: Final = np.uint64(0x94D049BB133111EB)


@inline
def _mix(state: np.uint64) -> np.uint64:
    state = (state ^ state >> np.uint64(30)) * _FIRST_MIXER
    state = (state ^ state >> np.uint64(27)) * _SECOND_MIXER
    return state ^ state >> np.uint64(31)


@inline
def reseed(work: Work, seed: int, index: int) -> None:
    """Each index gets a stream of its own, so work can be split anywhere and give the same figures."""
    work.random = _mix(_mix(np.uint64(seed) + _GAMMA) + np.uint64(index) * _GAMMA)


@inline
def _random_bits(work: Work) -> int:
    """32 of them."""
    work.random += _GAMMA
    return np.int64(_mix(work.random) >> np.uint64(32))  # type: ignore[return-value]


@inline
def random_below(work: Work, limit: int) -> int:
    return _random_bits(work) * limit >> 32


@inline
def random_fraction(work: Work) -> float:
    """Strictly between 0 and 1."""
    return (_random_bits(work) + 0.5) / (1 << 32)


@step
def shuffle(work: Work, cards: int, deck: Array) -> int:
    """Lays `cards` out in `deck` (MOST_CARDS,) in random order, as one-card masks, and returns how many."""
    size = 0
    while cards:
        other = random_below(work, size + 1)
        deck[size] = deck[other]
        deck[other] = cards & -cards
        cards &= cards - 1
        size += 1
    return size


@inline
def take(deck: Array, start: int, count: int) -> int:
    cards = 0
    for at in range(start, start + count):
        cards |= deck[at]
    return cards


@inline
def take_around(deck: Array, first: int, end: int, offset: int, count: int) -> int:
    """`count` cards from `offset` on, with deck[first:end] bent into a ring."""
    cards = 0
    for at in range(first + offset, first + offset + count):
        while at >= end:
            at -= end - first
        cards |= deck[at]
    return cards


@inline
def draw_size(engine: Engine, seat: Seat) -> int:
    return engine.draw_cards if seat.placed else OPENING_CARDS


@inline
def next_player(table: Seating) -> int:
    """The earliest seat among those with the fewest cards, or NOBODY when the hand is over."""
    player, fewest = NOBODY, FULL_BOARD
    for seat in range(table.players):
        if table.seats[seat].placed < fewest and not table.seats[seat].fantasy:
            player, fewest = seat, table.seats[seat].placed
    return player
