"""The network's inputs, declared once. Offsets, capacity and the parts of a weights file all follow from here.

`features.py` works out which of them a position has.
"""

import math
from itertools import accumulate
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.game.cards import JOKER_RANK, RANKS

SIDES: Final = 2  # the player's board, and one opponent's
ROWS: Final = 3
MOST_SEATS: Final = 4
STAGES: Final = 9  # the cards placed, 5 to 13
CLASSES: Final = 9 * len(RANKS)  # a category of hand and a rank
OUT_CODES: Final = 21  # steps from "cannot get there" to "is there"
STANDINGS: Final = 7  # an opponent is to act (0), has acted (1), or is in Fantasyland
FANTASY_STANDING: Final = 11  # a Fantasyland's standing is its cards less this
CLASH_CODES: Final = 8
RISKS: Final = 9
NEARNESS: Final = 8
WORTH_STEPS: Final = 32  # finer near zero
SAFETY_STEPS: Final = 16
HIDDEN: Final = 128  # the units that they feed
_MOST_AXES: Final = 5

Index = tuple[int, ...]  # a family's first feature, and then the stride of each axis


class Family(NamedTuple):
    axes: dict[str, int]
    most_active: int = 1

    @property
    def size(self) -> int:
        return math.prod(self.axes.values())


def _starts(families: dict[str, Family]) -> list[int]:
    return [0, *accumulate(family.size for family in families.values())][:-1]


def _indexes(families: dict[str, Family]) -> list[Index]:
    return [
        (start, *(math.prod(sizes[axis + 1 :]) for axis in range(_MOST_AXES)))
        for start, sizes in zip(
            _starts(families), ([*family.axes.values()] for family in families.values()), strict=True
        )
    ]


_ROW: Final = {
    "made": Family({"cards held": 6, "class": CLASSES}),
    "detail": Family({"class": CLASSES}, 0),  # a full row has this in place of its ranks
    "rank": Family({"rank": JOKER_RANK + 1, "copies": 3, "live": 4}, 4),
    "flush": Family({"cards held": 5, "live": 14}),
    "straight": Family({"cards held": 5, "width": 3, "live": 10}),
    "straight flush": Family({"cards held": 5, "spare": 5, "royal": 2}),
    "goal": Family({"goal": 2, "slots": 4, "outs": OUT_CODES}, 2),
}
MADE, DETAIL, RANK, FLUSH, STRAIGHT, STRAIGHT_FLUSH, GOAL = _indexes(_ROW)
ROW_FEATURES: Final = sum(family.size for family in _ROW.values())

_RACE: Final = {"leader": 2, "chaser's slots": 4, "leader's slots": 3, "outs": OUT_CODES}
[RACE] = _indexes({"race": Family(_RACE)})
_MOST_OF_A_ROW = sum(family.most_active for family in _ROW.values())

FAMILIES: Final = {
    "rows": Family({"side": SIDES, "row": ROWS, "feature": ROW_FEATURES}, SIDES * ROWS * _MOST_OF_A_ROW),
    "rival races": Family({"row": ROWS, **_RACE}, ROWS),
    "order races": Family({"side": SIDES, "pair of rows": 3, **_RACE}, SIDES * 3),
    "order": Family({"side": SIDES, "danger": 9, "top slots": 4, "middle slots": 6, "bottom slots": 6}, SIDES),
    "flush clash": Family({"side": SIDES, "middle slots": 4, "bottom slots": 4, "standing": CLASH_CODES}, SIDES),
    "outlook": Family(
        {"side": SIDES, "stage": STAGES, "top's goal": 4, "top to middle": RISKS, "middle to bottom": RISKS}, SIDES
    ),
    "cover": Family({"side": SIDES, "goal": 2, "top": NEARNESS, "middle": NEARNESS, "bottom": NEARNESS}, SIDES * 2),
    "ending's worth": Family({"points": WORTH_STEPS}),
    "ending's safety": Family({"chance": SAFETY_STEPS}),
    "live": Family({"rank": JOKER_RANK + 1, "live": 5}, JOKER_RANK + 1),
    "turn": Family({"stage": STAGES, "standing": STANDINGS, "opponents": MOST_SEATS - 1}),
}
ROW, RIVAL_RACES, ORDER_RACES, ORDER, CLASH, OUTLOOK, COVER, WORTH, SAFETY, LIVE, TURN = _indexes(FAMILIES)
FEATURES: Final = sum(family.size for family in FAMILIES.values())
MOST_FEATURES: Final = sum(family.most_active for family in FAMILIES.values())


def places() -> dict[str, NDArray[np.intp]]:
    """Each family's feature numbers, along its own axes. A row's families have a side and a row before theirs."""

    def split(numbers: NDArray[np.intp], families: dict[str, Family]) -> dict[str, NDArray[np.intp]]:
        parts = np.split(numbers, _starts(families)[1:], axis=-1)
        return {
            name: part.reshape(*part.shape[:-1], *family.axes.values())
            for (name, family), part in zip(families.items(), parts, strict=True)
        }

    whole = split(np.arange(FEATURES), FAMILIES)
    return split(whole.pop("rows"), _ROW) | whole
