"""Naming a mark: a small network over its pixels and the directions of its edges."""

from functools import cache
from pathlib import Path
from typing import Final

import cv2
import numpy as np

from solver.game.cards import RANKS, SUITS
from solver.pictures.files import Pixels
from solver.pictures.marks import PATCH, Floats, Marks

NAMES: Final = RANKS + SUITS
OTHER: Final = len(NAMES)
FEATURES: Final = (PATCH // 2) ** 2 + 8 * (PATCH // 4) ** 2
SHIPPED: Final = Path(__file__).with_name("weights.npz")


def features_of(marks: Marks) -> Pixels:
    if not (count := len(marks.patches)):
        return np.zeros((0, FEATURES), np.uint8)
    strip = marks.patches.reshape(-1, PATCH)

    def shrunk(plane: cv2.typing.MatLike, times: int) -> Floats:
        small = cv2.resize(plane, None, fx=1 / times, fy=1 / times, interpolation=cv2.INTER_AREA)
        return np.asarray(small, np.float32).reshape(count, -1)

    down, across = (np.gradient(marks.patches, axis=axis).reshape(strip.shape) for axis in (1, 2))
    # Each slope is shared between the two nearest of eight directions.
    diagonal = np.minimum(abs(across), abs(down))
    parts = [np.maximum(sign * slope - diagonal, 0) for slope in (across, down) for sign in (1, -1)]
    parts += [1.4 * np.maximum(np.minimum(one * across, other * down), 0) for one in (1, -1) for other in (1, -1)]
    edges = [np.sqrt(shrunk(part, 4)) * 400 for part in parts]
    return np.clip(np.hstack([(shrunk(strip, 2) + 0.25) * 170, *edges]), 0, 255).astype(np.uint8)


def activations(layers: list[Floats], features: Pixels) -> list[Floats]:
    """The input, each hidden layer, and the chance of each of `NAMES` and `OTHER`. A layer's last row is its bias."""
    values = [features * np.float32(1 / 64) - np.float32(0.75)]
    for layer in layers[:-1]:
        values.append(np.maximum(values[-1] @ layer[:-1] + layer[-1], 0))
    scores = values[-1] @ layers[-1][:-1] + layers[-1][-1]
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    return [*values, chances / chances.sum(axis=1, keepdims=True)]


def chances_of(marks: Marks) -> Floats:
    return activations(_shipped(), features_of(marks))[-1]


def save(layers: list[Floats], path: Path) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, *(layer.astype(np.float16) for layer in layers))


@cache
def _shipped() -> list[Floats]:
    with np.load(SHIPPED) as stored:
        return [stored[name].astype(np.float32) for name in stored.files]
