"""Look-up tables for rows, derived from the plain rules in `solver.game`.

A row's *shape* is its ranks, jokers included. Adding a card is one look-up from shape to shape. Its *state* is
2 * shape + 1 if its natural cards share a suit, and that fixes its strength. Strengths are renumbered 1, 2, 3... in
order, to fit 16-bit lanes. Tables with a leading axis of 2 are by *kind*: a high hand, or a 2-7 low.
"""

import os
import tempfile
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.game.cards import ACE, JOKER_RANK, RANKS, TEN
from solver.game.strength import NO_LOW, category_of, low_rank_at, low_strength_of_ranks, rank_at, readings_of_ranks
from solver.policy.jit import cache_folder

HIGH: Final = 0
LOW: Final = 1
SHAPES: Final = 11_495
OPEN_SHAPES: Final = 3_045  # those of fewer than five cards, which come first
STATES: Final = 2 * SHAPES
STRENGTHS: Final = 10_240  # room for the renumbered strengths
RANK_LANES: Final = 16
MOST_READINGS: Final = 141_000

SHAPE_TABLES: Final = np.dtype(
    [
        ("next_shape", "i2", (OPEN_SHAPES, RANK_LANES)),
        (
            "reach",
            "i2",
            (2, OPEN_SHAPES, 2, RANK_LANES),
        ),  # by the next rank: the strength then, and the best after one more
        ("strength", "i2", (2, STATES)),
        ("weakest", "i2", (2, STATES)),  # with the jokers giving way
        ("made", "i1", (2, STATES)),  # category and leading rank
        ("detail", "i1", (2, STATES)),  # category and the next rank that tells
        ("ranks", "i2", (OPEN_SHAPES,)),
        ("straight_ranks", "i2", (OPEN_SHAPES,)),  # those that keep a straight possible
        ("first_reading", "i4", (STATES,)),
        ("readings", "i2", (MOST_READINGS,)),  # of each state with jokers, strongest first, then a zero
        ("best_top_within", "i2", (STRENGTHS,)),  # the strongest three-card hand that does not beat each strength
        ("plain_strength", "i4", (2, STRENGTHS)),  # back to the numbers of solver.game
    ],
    align=True,
)

_STRAIGHTS = [{ACE, 0, 1, 2, 3}, *(set(range(low, low + 5)) for low in range(9))]
Shape = tuple[int, ...]


@cache
def shape_tables() -> NDArray[Any]:
    """One SHAPE_TABLES record. It takes seconds to build, so it is kept beside the kernels."""
    path = cache_folder() / "shapes.npy"
    try:
        return np.load(path)
    except (OSError, ValueError, EOFError):
        tables = _build()
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        np.save(file, tables)
    os.chmod(file.name, 0o644)
    os.replace(file.name, path)
    return tables


def renumbered(kind: int, plain: int) -> int:
    """The number of the strongest hand that is no stronger than a strength of `solver.game`."""
    known = shape_tables()["plain_strength"][kind]
    return int(np.searchsorted(known, plain, side="right")) - 1


def _all_shapes() -> list[Shape]:
    return [
        shape
        for size in range(6)
        for shape in combinations_with_replacement(range(JOKER_RANK + 1), size)
        if shape.count(JOKER_RANK) <= 2 and all(shape.count(rank) <= 4 for rank in shape)
    ]


def _naturals(shape: Shape) -> Shape:
    return tuple(rank for rank in shape if rank != JOKER_RANK)


def _best_low(shape: Shape, suited: bool) -> int:
    """The best 2-7 low that a row is, or can still become."""
    if len(set(shape)) < len(shape) or max(shape, default=0) > TEN:
        return NO_LOW
    fillers = combinations([rank for rank in range(TEN + 1) if rank not in shape], 5 - len(shape))
    return max(low_strength_of_ranks(shape + filler, suited and not filler) for filler in fillers)


def _build() -> NDArray[Any]:
    tables = np.zeros((), SHAPE_TABLES)
    shapes = _all_shapes()
    states = [(shape, suited) for shape in shapes for suited in (False, True)]
    highs = [readings_of_ranks(_naturals(shape), suited, shape.count(JOKER_RANK)) for shape, suited in states]
    lows = [(_best_low(shape, suited),) for shape, suited in states]
    for kind, readings in ((HIGH, highs), (LOW, lows)):
        known = sorted({0, *(strength for options in readings for strength in options)})
        tables["plain_strength"][kind] = known + [np.iinfo(np.int32).max] * (STRENGTHS - len(known))
        tables["strength"][kind] = np.searchsorted(known, [options[0] for options in readings])
        tables["weakest"][kind] = np.searchsorted(known, [options[-1] for options in readings])
    _add_classes(tables, states, [options[0] for options in highs], [options[0] for options in lows])
    _add_readings(tables, highs)
    _add_growth(tables, shapes)
    tops = tables["strength"][HIGH][[len(shape) == 3 for shape, _ in states]]
    tables["best_top_within"][tops] = tops
    tables["best_top_within"] = np.maximum.accumulate(tables["best_top_within"])
    return tables


def _add_classes(tables: NDArray[Any], states: list[tuple[Shape, bool]], highs: list[int], lows: list[int]) -> None:
    ranks = len(RANKS)
    for state, ((shape, _), high, low) in enumerate(zip(states, highs, lows, strict=True)):
        lead = max(rank_at(high), 0)
        second = next((rank for place in range(5) if (rank := rank_at(high, place)) != lead), 0)
        tables["made"][HIGH, state] = category_of(high) * ranks + lead
        tables["detail"][HIGH, state] = category_of(high) * ranks + max(second, 0)
        if low != NO_LOW:
            tables["made"][LOW, state] = (low_rank_at(low) - 4) * ranks + max(shape, default=0)
            tables["detail"][LOW, state] = (low_rank_at(low) - 4) * ranks + low_rank_at(low, 1)


def _add_readings(tables: NDArray[Any], highs: list[tuple[int, ...]]) -> None:
    listed = [0]
    starts: dict[tuple[int, ...], int] = {}
    for state, options in enumerate(highs):
        if len(options) > 1:
            if options not in starts:
                starts[options] = len(listed)
                listed += [*options, 0]
            tables["first_reading"][state] = starts[options]
    tables["readings"][: len(listed)] = np.searchsorted(tables["plain_strength"][HIGH], listed)


def _add_growth(tables: NDArray[Any], shapes: list[Shape]) -> None:
    number = {shape: index for index, shape in enumerate(shapes)}
    for index, shape in enumerate(shapes[:OPEN_SHAPES]):
        naturals = _naturals(shape)
        tables["next_shape"][index] = [number.get(tuple(sorted((*shape, rank))), 0) for rank in range(RANK_LANES)]
        tables["ranks"][index] = sum(1 << rank for rank in set(shape))
        if len(set(naturals)) == len(naturals):
            wanted = {rank for straight in _STRAIGHTS if straight >= set(naturals) for rank in straight - set(naturals)}
            tables["straight_ranks"][index] = sum(1 << rank for rank in wanted)
    grown = tables["next_shape"].astype(int)
    still_open = (grown > 0) & (grown < OPEN_SHAPES)
    for kind in (HIGH, LOW):
        after_one = np.where(grown > 0, tables["strength"][kind][2 * grown], 0)
        best_natural = after_one[:, :JOKER_RANK].max(axis=1)
        tables["reach"][kind, :, 0] = after_one
        tables["reach"][kind, :, 1] = np.where(still_open, best_natural[grown * still_open], 0)
