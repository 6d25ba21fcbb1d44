"""What the network is told of a room and a stack.

These inputs hold for a whole hand, so they are not fed in move by move. Each has its own copy of the first layer's
bias and of the later layers, and an engine holds those copies summed by the inputs. So a room costs no time in play.
"""

import math
from statistics import fmean
from typing import Final

import numpy as np
from numpy.typing import NDArray

from solver.game.rules import Rules

# An engine has layers for each of these, and a stack plays with the nearest.
STACKS: Final = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, math.inf)
DEEP_STACK: Final = 200  # and over, which plays as no stack
ROOM_INPUTS: Final = 24
PRICE_INPUTS: Final = 4  # the first so many: a constant, and the prices of QQ, KK and AA
_STACK_KNOTS: Final = np.log([2, 6, 20, 60, DEEP_STACK])
_FURTHEST: Final = 3  # past this an input has left the rooms that were trained on
_STEPS: Final = 256  # inputs are whole numbers of these, so that layers sum exactly on any processor


def _room_terms(rules: Rules) -> list[float]:
    """Each is about 0 in the usual rooms, and about 1 in an unusual one."""
    game, pairs, middle, bottom = rules.format, rules.top_pairs, rules.middle_royalties, rules.bottom_royalties
    queens, kings, aces, trips = map(rules.fantasy_value, game.fantasy_entry)
    stay = rules.fantasy_value(game.fantasy_entry[2] and (game.fantasy_stay or game.fantasy_entry[2]))
    return [
        (queens - 8) / 8,
        (kings - 13) / 10,
        (aces - 20) / 14,
        (trips - 30) / 30,
        (stay - 20) / 20,
        fmean(pairs[:4]) / 2,
        (fmean(pairs[4:10]) - 3.5) / 3,
        (fmean(pairs[10:]) - 8) / 5,
        (fmean(rules.top_trips) - 16) / 10,
        (middle[0] - 2) / 3,
        (sum(middle[1:4]) - 24) / 14,
        (sum(bottom[:4]) - 12) / 7,
        (sum(bottom[4:6]) + sum(middle[4:6]) / 2 - 50) / 30,
        (rules.scoop - 3) / 3,
        (rules.wheel - 4) / 8,
        float(game.jokers and game.key != "jokers"),
    ]


def is_familiar(rules: Rules) -> bool:
    """Whether the room is within the range of those that the network was trained on."""
    return max(map(abs, _room_terms(rules))) <= _FURTHEST


def room_inputs(rules: Rules, stack: float) -> NDArray[np.float64]:
    terms = np.clip(_room_terms(rules), -_FURTHEST, _FURTHEST)
    depth = math.log(min(stack, DEEP_STACK))
    nearness = [np.interp(depth, _STACK_KNOTS, knot) for knot in np.eye(len(_STACK_KNOTS))[:-1]]
    blunted = terms[: PRICE_INPUTS - 1] / (1 + (stack / 25) ** 2)  # lets a short stack cancel the prices
    return np.rint(np.concatenate([[1], terms, nearness, blunted]) * _STEPS) / _STEPS


def point_unit(rules: Rules, stack: float = math.inf) -> float:
    """What an output of 1 stands for. It grows with the room's points, so the outputs of every room are alike."""
    ladder = rules.format.fantasy_entry[:3]
    pays = (pair + rules.fantasy_value(cards) for pair, cards in zip(rules.top_pairs[10:], ladder, strict=True))
    unit = 4 + fmean(pays) / 4 + 0.15 * (rules.middle_royalties[2] + sum(rules.bottom_royalties[2:4]))
    return round(unit * math.tanh(stack / (1.3 * unit)) * _STEPS) / _STEPS


def squeezed(points: NDArray[np.float64], most: float, spread: float = 0) -> NDArray[np.float64]:
    """About the mean of a result that is capped at `most`, given its mean and `spread` before. Gaps never close."""
    return points if math.isinf(most) else most * np.tanh(points / math.hypot(most, spread))
