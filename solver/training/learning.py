"""Gradient descent for the value and luck networks.

The dense layers are NumPy. The sparse first layer, most of the work, has kernels that touch only the rows in use.
"""

import math
from collections.abc import Callable
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.policy import layout
from solver.policy import records as r
from solver.policy.jit import kernel
from solver.policy.machine import store
from solver.policy.network import load_hidden
from solver.policy.records import Array
from solver.policy.room import PRICE_INPUTS, ROOM_INPUTS
from solver.policy.shapes import STRENGTHS
from solver.policy.weights import FIRST_SCALE, Arrays, by_family, first_layer
from solver.training.selfplay import GROUP

Floats = NDArray[np.float32]

_MOMENTUM: Final = np.float32(0.9)
_MEMORY: Final = np.float32(0.998)
_EPSILON: Final = np.float32(1e-7)
_DECAY: Final = np.float32(0.1)
_ONE: Final = np.float32(1)
_HEAD_EMPHASIS: Final = np.array([1, 0.05, 0.05, 0.05, 0.05, 0.02], np.float32)
_SHARED_ERROR_IGNORED: Final = 0.9  # an error that all moves of a position share changes no decision
_WORST_ERRORS: Final = np.array([1, 1, 1, 8, 8, 1], np.float32) / 8  # the odd wild target pulls no harder than this
_ROOM_RATE: Final = 0.25  # of the rate, for a room input's copy: many move at once, and each is seldom in use
_SPARSITY: Final = 1e-5  # a price on active units, as the second layer skips the others
_LAYERS: Final = ("second", "second_bias", "out", "out_bias")


@kernel
def _sum_features(first: Array, bias: Array, examples: Array, sums: Array) -> None:
    """first (FEATURES, HIDDEN); sums (examples, GROUP, HIDDEN)."""
    for number in range(len(examples)):
        example = examples[number]
        for member in range(GROUP):
            total = load_hidden(bias)
            for at in range(example.counts[member]):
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
        self.values = np.array(values, np.float32, order="C")
        self.gradients = np.zeros_like(self.values)
        self.used = np.zeros(len(values), np.bool_)
        self._moments = np.zeros_like(self.values), np.full_like(self.values, 1e-8)

    def descend(self, rate: float) -> None:
        rows = [array.reshape(len(self.used), -1) for array in (self.values, self.gradients, *self._moments)]
        _adam(rows[0], rows[1], rows[2], rows[3], self.used, np.float32(rate))


class _RoomParameter:
    """A parameter with a copy for each of the first room inputs, which weigh the copies."""

    def __init__(self, copies: NDArray[Any]) -> None:
        self._shape = copies.shape[1:]
        # The first axis is the stage, so that one which a format never stops at costs nothing.
        flat = copies.reshape(len(copies), self._shape[0] if len(self._shape) > 1 else 1, -1).swapaxes(0, 1)
        self._shared, self._by_room = _Parameter(flat[:, 0]), _Parameter(flat[:, 1:])

    def copies(self) -> NDArray[np.float16]:
        flat = np.concatenate([self._shared.values[:, None], self._by_room.values], axis=1)
        return flat.swapaxes(0, 1).reshape(-1, *self._shape).astype(np.float16)

    def summed(self, stage: int, inputs: Floats) -> Floats:
        by_room = self._by_room.values[stage]
        flat = self._shared.values[stage] + inputs[1 : len(by_room) + 1] @ by_room
        return np.asarray(flat.reshape(self._shape[1:] or self._shape))

    def note(self, stage: int, inputs: Floats, gradient: Floats) -> None:
        by_room = self._by_room.gradients[stage]
        self._shared.gradients[stage] = gradient.ravel()
        np.multiply(inputs[1 : len(by_room) + 1, None], gradient.ravel(), out=by_room)
        self._shared.used[stage] = self._by_room.used[stage] = True

    def descend(self, rate: float) -> None:
        self._shared.descend(rate)
        self._by_room.descend(rate * _ROOM_RATE)


class _Layers:
    """HIDDEN -> SECOND -> outputs, with its own weights for each stage."""

    def __init__(self, name: str, weights: Arrays) -> None:
        self.parameters = {f"{name}_{layer}": _RoomParameter(weights[f"{name}_{layer}"]) for layer in _LAYERS}

    def forward(self, stage: int, inputs: Floats, hidden: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """The outputs, and the way back, which notes the layers' gradients and gives that of `hidden`."""
        second, second_bias, out, out_bias = (each.summed(stage, inputs) for each in self.parameters.values())
        units = np.maximum(hidden @ second + second_bias, 0)

        def backward(by_output: Floats) -> Floats:
            # A trickle through idle units lets them come back to life.
            by_unit = (by_output @ out.T) * np.where(units > 0, np.float32(1), np.float32(0.003))
            gradients = (hidden.T @ by_unit, by_unit.sum(axis=0), units.T @ by_output, by_output.sum(axis=0))
            for parameter, gradient in zip(self.parameters.values(), gradients, strict=True):
                parameter.note(stage, inputs, gradient)
            return by_unit @ second.T

        return units @ out + out_bias, backward

    def descend(self, rate: float) -> None:
        for parameter in self.parameters.values():
            parameter.descend(rate)


def _by_stage(stages: NDArray[Any]) -> list[tuple[int, slice]]:
    """The runs of a sorted array."""
    ends = np.searchsorted(stages, np.arange(r.STAGES + 1))
    return [(stage, slice(ends[stage], ends[stage + 1])) for stage in range(r.STAGES) if ends[stage] < ends[stage + 1]]


class Learner:
    """Holds a network in floating point while it learns.

    A batch is of one room and stack, and is sorted by stage. `inputs` are that room's, and `units` its heads'.
    """

    def __init__(self, weights: Arrays) -> None:
        self.ratings = {name: weights[name] for name in ("beats", "legal_share")}
        self._first, self._bias = _Parameter(first_layer(weights) / FIRST_SCALE), _RoomParameter(weights["room_bias"])
        self._value, self._luck = _Layers("value", weights), _Layers("luck", weights)
        self.activity = 0.0

    def weights(self) -> Arrays:
        layers = {"room_bias": self._bias} | self._value.parameters | self._luck.parameters
        first = by_family(np.rint(self._first.values * FIRST_SCALE).astype(np.int16))
        return first | {name: parameter.copies() for name, parameter in layers.items()} | self.ratings

    def learn_values(self, examples: NDArray[Any], inputs: Floats, units: Floats, rate: float) -> float:
        """Returns the mean squared error, in points, of the differences between a position's moves."""
        sums = np.empty((len(examples), GROUP, r.HIDDEN), np.float32)
        _sum_features(self._first.values, self._bias.summed(0, inputs), examples, sums)
        hiddens, targets, loss = np.maximum(sums, 0), examples["targets"] / units, 0.0
        for stage, run in _by_stage(examples["stage"]):
            hidden = hiddens[run].reshape(-1, r.HIDDEN)
            outputs, backward = self._value.forward(stage, inputs, hidden)
            errors = outputs.reshape(-1, GROUP, r.HEADS) - targets[run]
            shared = errors.mean(axis=1, keepdims=True)
            loss += float(np.square((errors - shared)[..., r.EV_HEAD]).sum())
            pull = np.clip(errors - _SHARED_ERROR_IGNORED * shared, -_WORST_ERRORS, _WORST_ERRORS)
            by_hidden = backward((pull * (_HEAD_EMPHASIS / len(examples))).reshape(-1, r.HEADS))
            sums[run] = ((by_hidden + np.float32(_SPARSITY / len(examples))) * (hidden > 0)).reshape(
                -1, GROUP, r.HIDDEN
            )
        _spread_gradients(self._first.gradients, self._first.used, examples, sums)
        self._bias.note(0, inputs, sums.sum(axis=(0, 1)))
        for part in (self._first, self._bias, self._value):
            part.descend(rate)
        self.activity = float((hiddens[::16] > 0).mean())
        return loss * float(units[r.EV_HEAD]) ** 2 / (len(examples) * (GROUP - 1))

    def learn_luck(self, examples: NDArray[Any], inputs: Floats, units: Floats, rate: float) -> float:
        """Returns the share of the draws' variance in EV that luck leaves unexplained."""
        targets = examples["targets"] / units[: r.LUCK_HEADS]
        targets -= targets.mean(axis=1, keepdims=True)
        left = 0.0
        for stage, run in _by_stage(examples["stage"]):
            hidden, events = examples["hidden"][run] / np.float32(FIRST_SCALE), examples["events"][run]
            events = events - events.mean(axis=1, keepdims=True)
            worth, backward = self._luck.forward(stage, inputs, hidden)
            errors = events @ worth.reshape(-1, r.LUCK_HEADS, r.LUCK_EVENTS).swapaxes(1, 2) - targets[run]
            left += float(np.square(errors[..., r.EV_HEAD]).sum())
            by_worth = (errors * (_HEAD_EMPHASIS[: r.LUCK_HEADS] / len(examples))).swapaxes(1, 2) @ events
            backward(by_worth.reshape(len(hidden), -1))
        self._luck.descend(rate)
        return left / float(np.square(targets[..., r.EV_HEAD]).sum())


def _first_copy(values: NDArray[Any], copies: int) -> NDArray[np.float16]:
    """The same in every room."""
    return np.concatenate([values[None], np.zeros((copies - 1, *values.shape))]).astype(np.float16)


def fresh_weights(random: np.random.Generator) -> Arrays:
    """Features start at zero, so that one never met adds nothing; the turn, which is always present, breaks the tie."""
    first = np.zeros((layout.FEATURES, r.HIDDEN))
    first[layout.LIVE[0] :] = random.normal(0.005, 0.03, first[layout.LIVE[0] :].shape)
    weights = by_family(np.rint(first * FIRST_SCALE).astype(np.int16))
    weights["room_bias"] = _first_copy(np.zeros(r.HIDDEN), ROOM_INPUTS)
    networks = (("value", r.HEADS, 0.1, ROOM_INPUTS), ("luck", r.LUCK_HEADS * r.LUCK_EVENTS, 0.003, PRICE_INPUTS))
    for name, outputs, spread, copies in networks:
        # All stages start alike, so that they agree on what the first layer's units mean.
        second, out = (
            random.normal(0, 1 / math.sqrt(r.HIDDEN), (r.HIDDEN, r.SECOND)),
            random.normal(0, spread, (r.SECOND, outputs)),
        )
        for layer, values in zip(_LAYERS, (second, np.full(r.SECOND, 0.1), out, np.zeros(outputs)), strict=True):
            weights[f"{name}_{layer}"] = _first_copy(np.repeat(values[None], r.STAGES, axis=0), copies)
    weights["beats"] = np.tile(np.linspace(0, 1, STRENGTHS, dtype=np.float32), (r.ROWS, 1))
    return weights | {"legal_share": np.array(0.75)}
