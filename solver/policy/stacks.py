"""What a board is worth when a stack caps the payment, which the network was not trained for.

A cap blunts royalties and Fantasyland more than rows. So the worth is stack * tanh(points / stack), where `points`
weighs the network's heads by a *curve* fitted to played hands (`training/stack_curves.py`).
"""

import math
from functools import cache
from typing import Final

import numpy as np
from numpy.typing import NDArray

from solver.policy import records as r
from solver.policy.jit import inline, step
from solver.policy.records import Array, Engine, Work
from solver.policy.weights import WEIGHTS_FOLDER, Arrays, Weights

CURVES_FILE: Final = WEIGHTS_FOLDER / "stack_curves.npz"
PLAIN_CURVE: Final = np.eye(r.CURVE)[r.EV_HEAD]  # the deepest level has this one


@cache
def shipped_curves() -> Arrays:
    return Weights.read(CURVES_FILE).arrays


def squeezed(points: NDArray[np.float64], most: float, spread: float = 0) -> NDArray[np.float64]:
    """About the mean of a result that is capped at `most`, given its mean and `spread` before. Gaps never close."""
    return points if math.isinf(most) else most * np.tanh(points / math.hypot(most, spread))


@step
def choose_curve(engine: Engine, work: Work, stage: int, facing_fantasy: bool, stack: float) -> None:
    """Fills `work.curve` from the two levels that the stack lies between."""
    curves = engine.stack_curves[int(facing_fantasy), stage]
    place = max(0.0, min(math.log2(stack), r.STACK_LEVELS - 1.0))
    below = min(int(place), r.STACK_LEVELS - 2)
    for at in range(r.CURVE):
        work.curve[at] = curves[below, at] + (place - below) * (curves[below + 1, at] - curves[below, at])


@inline
def capped_worth(curve: Array, heads: Array, stack: float) -> float:
    points = curve[r.HEADS]
    for head in range(r.HEADS):
        points += curve[head] * heads[head]
    return stack * math.tanh(points / stack)
