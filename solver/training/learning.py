"""Gradient descent for the value and luck networks.

The dense layers are NumPy. The sparse first layer, most of the work, has kernels that touch only the rows in use.
"""

import math
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.policy import layout
from solver.policy import records as r
from solver.policy.jit import kernel
from solver.policy.machine import store
from solver.policy.network import load_hidden
from solver.policy.records import Array
from solver.policy.shapes import STRENGTHS
from solver.policy.weights import FIRST_SCALE, Arrays
from solver.training.selfplay import GROUP

Floats = NDArray[np.float32]

_MOMENTUM: Final = np.float32(0.9)
_MEMORY: Final = np.float32(0.998)
_EPSILON: Final = np.float32(1e-7)
_DECAY: Final = np.float32(0.2)
_ONE: Final = np.float32(1)
_HEAD_EMPHASIS: Final = np.array([1, 0.05, 0.05, 0.05, 0.05], np.float32)
_SHARED_ERROR_IGNORED: Final = 0.9  # an error that all moves of a position share changes no decision
_WORST_ERROR: Final = 1.0  # in Pineapple's points: the odd wild target pulls no harder than this
_SPARSITY: Final = 1e-5  # a price on active units, as the second layer skips the others
_LAYERS: Final = ("second", "second_bias", "out", "out_bias")


@kernel
def _sum_features(first: Array, examples: Array, sums: Array) -> None:
    """first (FEATURES, HIDDEN); sums (examples, GROUP, HIDDEN)."""
    for number in range(len(examples)):
        example = examples[number]
        for member in range(GROUP):
            total = load_hidden(first[example.features[member, 0]])
            for at in range(1, example.counts[member]):
                total += load_hidden(first[example.features[member, at]])
            store(sums[number, member], total)


@kernel
def _spread_gradients(gradients: Array, used: Array, examples: Array, by_sum: Array) -> None:
    """The reverse of `_sum_features`; marks the features `used`."""
    for number in range(len(examples)):
        example = examples[number]
        for member in range(GROUP):
            for at in range(example.counts[member]):
                feature = example.features[member, at]
                used[feature] = True
                store(gradients[feature], load_hidden(gradients[feature]) + load_hidden(by_sum[number, member]))


@kernel
def _adam(weights: Array, gradients: Array, means: Array, squares: Array, used: Array, rate: np.float32) -> None:
    """One AdamW step on the used rows of (rows, width) arrays. Clears `gradients` and `used`."""
    for row in range(len(weights)):
        if used[row]:
            used[row] = False
            weight, gradient, mean, square = weights[row], gradients[row], means[row], squares[row]
            for at in range(len(weight)):
                mean[at] = _MOMENTUM * mean[at] + (_ONE - _MOMENTUM) * gradient[at] + np.float32(1e-20)
                square[at] = _MEMORY * square[at] + (_ONE - _MEMORY) * gradient[at] * gradient[at] + np.float32(1e-20)
            for at in range(len(weight)):
                weight[at] -= rate * (mean[at] / (np.sqrt(square[at]) + _EPSILON) + _DECAY * weight[at])
                gradient[at] = 0


class _Parameter:
    def __init__(self, values: NDArray[Any]) -> None:
        self.values = np.array(values, np.float32)
        self.gradients = np.zeros_like(self.values)
        self.used = np.zeros(len(values), np.bool_)
        self._moments = np.zeros_like(self.values), np.full_like(self.values, 1e-8)

    def descend(self, rate: float) -> None:
        rows = [array.reshape(len(self.used), -1) for array in (self.values, self.gradients, *self._moments)]
        _adam(rows[0], rows[1], rows[2], rows[3], self.used, np.float32(rate))


class _Layers:
    """HIDDEN -> SECOND -> outputs, with its own weights for each stage."""

    def __init__(self, name: str, weights: Arrays) -> None:
        self.parameters = {f"{name}_{layer}": _Parameter(weights[f"{name}_{layer}"]) for layer in _LAYERS}

    def forward(self, stage: int, hidden: Floats) -> tuple[Floats, Floats]:
        second, second_bias, out, out_bias = (parameter.values[stage] for parameter in self.parameters.values())
        units = np.maximum(hidden @ second + second_bias, 0)
        return units, units @ out + out_bias

    def backward(self, stage: int, hidden: Floats, units: Floats, by_output: Floats) -> Floats:
        """Records the gradients, and returns that of `hidden`."""
        second, _, out, _ = (parameter.values[stage] for parameter in self.parameters.values())
        # A trickle through idle units lets them come back to life.
        by_unit = (by_output @ out.T) * np.where(units > 0, np.float32(1), np.float32(0.003))
        gradients = (hidden.T @ by_unit, by_unit.sum(axis=0), units.T @ by_output, by_output.sum(axis=0))
        for parameter, gradient in zip(self.parameters.values(), gradients, strict=True):
            parameter.gradients[stage], parameter.used[stage] = gradient, True
        return by_unit @ second.T

    def descend(self, rate: float) -> None:
        for parameter in self.parameters.values():
            parameter.descend(rate)


def _by_stage(stages: NDArray[Any]) -> list[tuple[int, slice]]:
    """The runs of a sorted array."""
    ends = np.searchsorted(stages, np.arange(r.STAGES + 1))
    return [(stage, slice(ends[stage], ends[stage + 1])) for stage in range(r.STAGES) if ends[stage] < ends[stage + 1]]


class Learner:
    """Holds a network in floating point while it learns. Batches must be sorted by stage."""

    def __init__(self, weights: Arrays) -> None:
        self.others = {name: weights[name] for name in ("units", "beats", "legal_share")}
        self.trust = float(weights.get("trust", 0))
        self._first = _Parameter(weights["first"] / FIRST_SCALE)
        self._value, self._luck = _Layers("value", weights), _Layers("luck", weights)
        self.activity = 0.0

    def weights(self) -> Arrays:
        layers = self._value.parameters | self._luck.parameters
        first = np.rint(self._first.values * FIRST_SCALE).astype(np.int16)
        values = {name: parameter.values.copy() for name, parameter in layers.items()}
        return {"first": first, **values, **self.others, "trust": np.array(self.trust)}

    def learn_values(self, examples: NDArray[Any], rate: float) -> float:
        """Returns the mean squared error, in points, of the differences between a position's moves."""
        sums = np.empty((len(examples), GROUP, r.HIDDEN), np.float32)
        _sum_features(self._first.values, examples, sums)
        hiddens, targets, loss = np.maximum(sums, 0), examples["targets"] / self.others["units"], 0.0
        targets[..., r.EV_HEAD] -= examples["counted"] * (self.trust / self.others["units"][r.EV_HEAD])
        hardest = np.float32(_WORST_ERROR * self.others["units"][r.EV_HEAD] / 8) / self.others["units"]
        for stage, run in _by_stage(examples["stage"]):
            hidden = hiddens[run].reshape(-1, r.HIDDEN)
            units, outputs = self._value.forward(stage, hidden)
            errors = outputs.reshape(-1, GROUP, r.HEADS) - targets[run]
            shared = errors.mean(axis=1, keepdims=True)
            loss += float(np.square((errors - shared)[..., r.EV_HEAD]).sum())
            pull = np.clip(errors - _SHARED_ERROR_IGNORED * shared, -hardest, hardest)
            by_output = (pull * (_HEAD_EMPHASIS / len(examples))).reshape(-1, r.HEADS)
            by_hidden = self._value.backward(stage, hidden, units, by_output) + np.float32(_SPARSITY / len(examples))
            sums[run] = (by_hidden * (hidden > 0)).reshape(-1, GROUP, r.HIDDEN)
        _spread_gradients(self._first.gradients, self._first.used, examples, sums)
        self._first.descend(rate)
        self._value.descend(rate)
        self.activity = float((hiddens[::16] > 0).mean())
        return loss * float(self.others["units"][r.EV_HEAD]) ** 2 / (len(examples) * (GROUP - 1))

    def learn_luck(self, examples: NDArray[Any], rate: float) -> float:
        """Returns the share of the draws' variance in EV that luck leaves unexplained."""
        targets = examples["targets"] / self.others["units"]
        targets -= targets.mean(axis=1, keepdims=True)
        left = 0.0
        for stage, run in _by_stage(examples["stage"]):
            hidden, events = examples["hidden"][run] / np.float32(FIRST_SCALE), examples["events"][run]
            events = events - events.mean(axis=1, keepdims=True)
            units, worth = self._luck.forward(stage, hidden)
            errors = events @ worth.reshape(-1, r.HEADS, r.LUCK_EVENTS).swapaxes(1, 2) - targets[run]
            left += float(np.square(errors[..., r.EV_HEAD]).sum())
            by_worth = (errors * (_HEAD_EMPHASIS / len(examples))).swapaxes(1, 2) @ events
            self._luck.backward(stage, hidden, units, by_worth.reshape(len(hidden), -1))
        self._luck.descend(rate)
        return left / float(np.square(targets[..., r.EV_HEAD]).sum())


def fresh_weights(random: np.random.Generator) -> Arrays:
    """Features start at zero, so that one never met adds nothing; the turn, which is always present, breaks the tie."""
    first = np.zeros((layout.FEATURES, r.HIDDEN))
    first[layout.LIVE_AT :] = random.normal(0.005, 0.03, first[layout.LIVE_AT :].shape)
    weights: Arrays = {"first": np.rint(first * FIRST_SCALE).astype(np.int16)}
    for name, outputs, spread in (("value", r.HEADS, 0.1), ("luck", r.HEADS * r.LUCK_EVENTS, 0.003)):
        # All stages start alike, so that they agree on what the first layer's units mean.
        second, out = (
            random.normal(0, 1 / math.sqrt(r.HIDDEN), (r.HIDDEN, r.SECOND)),
            random.normal(0, spread, (r.SECOND, outputs)),
        )
        for layer, values in zip(_LAYERS, (second, np.full(r.SECOND, 0.1), out, np.zeros(outputs)), strict=True):
            weights[f"{name}_{layer}"] = np.repeat(values[None], r.STAGES, axis=0).astype(np.float32)
    weights["beats"] = np.tile(np.linspace(0, 1, STRENGTHS, dtype=np.float32), (r.ROWS, 1))
    return weights | {"legal_share": np.array(0.75), "units": np.ones(r.HEADS, np.float32)}
