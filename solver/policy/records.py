"""The records that kernels pass around. Each travels as one pointer, with every array's shape known when compiling."""

from typing import Any, Final

import numpy as np

from solver.policy.layout import FEATURES, MOST_FEATURES
from solver.policy.layout import HIDDEN as HIDDEN
from solver.policy.layout import MOST_SEATS as MOST_SEATS
from solver.policy.layout import ROWS as ROWS
from solver.policy.layout import STAGES as STAGES
from solver.policy.room import DEEP_STACK, STACKS
from solver.policy.shapes import OPEN_SHAPES, RANK_LANES, SHAPE_TABLES, STRENGTHS

# Numba records have no Python type; these say which one a kernel takes.
Engine = Any
Work = Any
Seating = Any
Seat = Any
Row = Any
Finish = Any
Layers = Any
Array = Any
Vector = Any

MOST_CARDS: Final = 54
MOST_MOVES: Final = 232
MOST_FANTASY_CARDS: Final = 17
SUBSETS: Final = 32  # of an opening's five cards
MOVE_SETS: Final = 28  # a draw's moves by the room in each row (0, 1, 2 or more), then an opening's
OPENING_MOVES: Final = MOVE_SETS - 1

SECOND: Final = 32
HEADS: Final = 6
# EV is what is paid. With no stack, the row points are what it leaves over, and their own head goes unused.
EV_HEAD, ROYALTY_HEAD, FANTASY_NET_HEAD, FOUL_HEAD, FANTASY_RATE_HEAD, ROWS_HEAD = range(HEADS)
LUCK_HEADS: Final = ROWS_HEAD  # luck is priced before any stack
LUCK_EVENTS: Final = 80
HAND_KINDS: Final = 10


def _record(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    return np.dtype(list(fields), align=True)


def _layers(*outputs: tuple[Any, ...]) -> np.dtype[Any]:
    """A second layer in integers, its weights laid out for `pair_products`, and the outputs that it feeds."""
    return _record(("second", "i2", (HIDDEN // 2, 2 * SECOND)), ("second_bias", "i4", (SECOND,)), *outputs)


VALUE_LAYERS: Final = _layers(("heads", "f4", (HEADS, SECOND)), ("head_bias", "f4", (16,)))
LUCK_LAYERS: Final = _layers(("worth", "f4", (SECOND + 1, LUCK_HEADS, LUCK_EVENTS)))  # the last row is the bias

# What one more card, by its class, makes of an open row's state: see `endings.py`.
ENDINGS: Final = _record(
    ("closed", "i2", (ROWS, 2 * OPEN_SHAPES, 3, RANK_LANES)),  # its strength, its weakest reading and its bonus
    ("grown", "i2", (ROWS, 2 * OPEN_SHAPES, RANK_LANES)),
    ("bonus", "i2", (ROWS, STRENGTHS)),
)

# All that is fixed under one set of rules. Vectors come first, to keep them on cache lines.
ENGINE: Final = _record(
    ("first", "i2", (FEATURES, HIDDEN)),
    ("endings", ENDINGS),
    ("room", "i2", (len(STACKS), HIDDEN)),  # the first layer's bias
    ("value", VALUE_LAYERS, (len(STACKS), STAGES)),
    ("luck", LUCK_LAYERS, (STAGES,)),
    ("shapes", SHAPE_TABLES),
    ("beats", "f4", (ROWS, STRENGTHS)),  # how often a row beats the policy's legal one, against Fantasyland
    ("legal_share", "f8"),  # how often that board is legal
    ("royalty", "i1", (ROWS, STRENGTHS)),
    ("entry", "i1", (ROWS, STRENGTHS)),
    ("keeps", "i1", (ROWS, STRENGTHS)),
    ("hand_kind", "i1", (ROWS, STRENGTHS)),
    ("depths", "i1", (DEEP_STACK + 1,)),  # by whole points of stack, the nearest of STACKS
    ("hidden_earnings", "f8", (MOST_FANTASY_CARDS + 1, 2)),  # a Fantasyland's mean royalties, and its stay's worth
    ("fantasy_value", "f8", (MOST_FANTASY_CARDS + 1,)),
    ("stay_cards", "i8", (MOST_FANTASY_CARDS + 1,)),
    ("scoop", "i8"),
    ("goals", "i8", (ROWS, 2)),  # two strengths that each row is measured against
    ("top_trips", "i8"),  # trips on top beat this strength
    ("flush_beats", "i8"),  # a made flush beats strengths under this
    ("kinds", "i8", (ROWS,)),
    ("deck", "i8"),
    ("draw_cards", "i8"),
    ("place_cards", "i8"),
    ("moves", "u1", (MOVE_SETS, MOST_MOVES, ROWS)),  # the subset of the hand that goes to each row
    ("move_counts", "i8", (MOVE_SETS,)),
    ("out_code", "i1", (2, 128)),
    ("at_least", "f4", (2, MOST_CARDS + 1, MOST_CARDS + 1, 6)),  # [is an opening, deck, marked cards, hits]
)

ROW: Final = _record(
    *((name, "i8") for name in ("cards", "shape", "state", "strength", "weakest", "slots", "kind", "flush_outs"))
)
FINISH: Final = _record(
    ("strengths", "i8", (ROWS,)), ("fouled", "i8"), ("next_fantasy", "i8"), ("royalties", "f8"), ("fantasy_value", "f8")
)
SEAT: Final = _record(
    ("hidden", "i2", (HIDDEN,)),  # the network's first layer after this player's last move
    ("rows", "i8", (ROWS,)),  # empty for a player in Fantasyland, whose board is in `finish` alone
    ("shapes", "i8", (ROWS,)),
    ("discards", "i8"),
    ("placed", "i8"),
    ("fantasy", "i8"),
    ("finish", FINISH),
)
# Seats are in the order that they act on each street.
TABLE: Final = _record(
    ("seats", SEAT, (MOST_SEATS,)),
    ("views", "i2", (MOST_SEATS, HIDDEN)),  # in a multiway rollout, the player's `hidden` against each opponent
    ("players", "i8"),
    ("stack", "f8"),  # clips each pair by itself
    ("stakes", "f8", (MOST_SEATS,)),  # each seat's own stack; infinite for all, or for none
    ("settling", "i1", (MOST_SEATS,)),  # the seats in the order that they settle table stakes
)

# One thread's scratch space.
WORK: Final = _record(
    ("own_row_sums", "i2", (ROWS, SUBSETS, HIDDEN)),
    ("row_sums", "i2", (ROWS, SUBSETS, HIDDEN)),  # with each row's race against one opponent
    ("order_sums", "i2", (MOST_MOVES, HIDDEN)),
    ("shared_sum", "i2", (HIDDEN,)),
    ("hiddens", "i2", (MOST_MOVES, HIDDEN)),  # the first layer after each listed move
    ("pairs", "i2", (RANK_LANES, RANK_LANES)),  # what a board ends up worth with each two classes of card
    ("ends", "i2", (ROWS, 3, RANK_LANES)),
    ("classes", "i2", (RANK_LANES,)),  # the live cards of each
    ("second", "i4", (SECOND,)),
    ("events", "f4", (LUCK_EVENTS,)),
    ("features", "u2", (MOST_FEATURES,)),
    ("live_ranks", "i2", (RANK_LANES,)),
    ("live", "i8"),
    ("options", ROW, (ROWS, SUBSETS)),  # each row with each subset of the hand added
    ("theirs", ROW, (ROWS,)),
    ("subsets", "i8", (SUBSETS,)),
    ("wanted", "i8", (ROWS,)),  # a bit for each of a row's options that some move uses
    ("move_set", "i8"),
    ("listed", "u1", (MOST_MOVES,)),  # the moves worth weighing
    ("values", "f8", (MOST_MOVES,)),
    ("counted", "f8"),  # what `endings.py` makes of the board last described, or 0
    ("counts", "f8", (MOST_MOVES,)),  # the part of each listed move's EV that comes from it
    ("finishes", FINISH, (8,)),  # by move, on the last street
    ("heads", "f8", (HEADS,)),
    ("known", "f8", (HEADS,)),  # the part of `heads` that is worked out, and not learnt
    ("stack", "f8"),  # against the opponent being weighed
    ("random", "u8"),
)

_CACHE_LINE = 64


def new_record(dtype: np.dtype[Any]) -> Any:
    """A zeroed record that starts on a cache line."""
    memory = np.zeros(dtype.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + dtype.itemsize].view(dtype)[0]
