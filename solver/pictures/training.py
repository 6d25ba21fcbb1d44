"""Training the classifier on the marks that the reader itself finds in sheets of drawn cards."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Final

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from solver.game.cards import RANKS, SUITS
from solver.game.errors import IllegalInputError
from solver.pictures import classifier
from solver.pictures.classifier import FEATURES, NAMES, OTHER
from solver.pictures.drawing import Canvas, Fonts, invented_style, pick
from solver.pictures.files import Pixels
from solver.pictures.marks import Floats, find_marks, shared_areas

Labels = NDArray[np.int64]

_SIDE: Final = 640
_WIDTHS: Final = (FEATURES, 384, 128, OTHER + 1)
_BATCH: Final = 512
_RATE: Final = 2e-3
_DECAY: Final = 0.05
_DROPPED: Final = 0.1  # of the features, at each step
_SAME_BOX, _OTHER_BOX = 0.68, 0.48  # shared area over joint area; what lies between teaches nothing


def train(folder: Path, path: Path, sheets: int, passes: int, seed: int, say: Callable[[str], object]) -> None:
    rng, fonts = np.random.default_rng(seed), Fonts(folder)
    if not fonts.families:
        raise IllegalInputError("no_fonts", f"There are no .ttf or .otf fonts under {folder}.")
    features, labels = map(np.concatenate, zip(*(_examples(rng, fonts) for _ in range(sheets)), strict=True))
    say(f"{len(labels):,} marks, of which {(labels != OTHER).sum():,} are ranks or suits")
    classifier.save(_fit(rng, features, labels, passes, say), path)


def _sheet(rng: Generator, fonts: Fonts) -> Canvas:
    """Every card has a style of its own."""
    canvas, top = Canvas.felt(rng, _SIDE, _SIDE), 4.0
    while top + (height := int(rng.uniform(55, 125))) < _SIDE:
        left, most_tilt = 0.45 * height, pick(rng, (0, 0, 8, 27))
        is_overlapped = rng.random() < 0.35
        while left < _SIDE - 0.4 * height:
            style, card = invented_style(rng, fonts), pick(rng, RANKS) + pick(rng, SUITS)
            if is_overlapped:
                style.layout = pick(rng, ("corner", "index"))
            tilt = rng.uniform(-most_tilt, most_tilt) / (1 + 2 * is_overlapped)
            drawn = len(canvas.glyphs)
            canvas.card(rng, style, card, (left, top + height / 2), height, tilt, pick(rng, (1, 1, 1, 0.75, 0.5)))
            if is_overlapped:
                canvas.glyphs[drawn + 2 :] = [each._replace(is_covered=True) for each in canvas.glyphs[drawn + 2 :]]
            left += height * (rng.uniform(0.37, 0.45) if is_overlapped else rng.uniform(0.76, 0.85) + most_tilt / 150)
        top += height * (1.03 + most_tilt / 250)
        if rng.random() < 0.4:
            size = rng.uniform(12, 34)
            for left in np.arange(4, _SIDE, 4.5 * size):
                canvas.clutter(rng, fonts, (left, top + 2), size)
            top += size + 6
    return canvas


def _worn(rng: Generator, pixels: Pixels) -> Pixels:
    """As a messenger would pass it on, and then back at its first size."""
    scale = pick(rng, (1, rng.uniform(0.6, 1), rng.uniform(0.42, 0.6)))
    small = cv2.resize(pixels[:, :, ::-1], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    _, packed = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(30, 100))))
    unpacked = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR_RGB))
    return np.asarray(cv2.resize(unpacked, pixels.shape[1::-1], interpolation=cv2.INTER_CUBIC), np.uint8)


def _examples(rng: Generator, fonts: Fonts) -> tuple[Pixels, Labels]:
    canvas = _sheet(rng, fonts)
    marks = find_marks(_worn(rng, canvas.pixels))
    glyphs = [each for each in canvas.glyphs if each.name]
    boxes = np.array([[*each.outline.min(axis=0), *np.ptp(each.outline, axis=0) + 1] for each in glyphs], np.float32)
    shared = shared_areas(marks.boxes, boxes)
    fit = shared / (marks.boxes[:, 2:].prod(axis=1)[:, None] + boxes[:, 2:].prod(axis=1) - shared)
    fit *= marks.is_light[:, None] == np.array([each.is_light for each in glyphs])
    best = fit.max(axis=1)
    labels = np.where(best >= _SAME_BOX, np.array([NAMES.index(each.name) for each in glyphs])[fit.argmax(1)], OTHER)
    # Ranks are the rarest and the hardest, so all of them are kept.
    share = np.select([labels < len(RANKS), labels < OTHER, best < _OTHER_BOX], [1, 0.5, 0.25], 0)
    is_covered = np.array([each.is_covered for each in glyphs])[fit.argmax(1)] & (best >= _SAME_BOX)
    kept = (rng.random(len(labels)) < share) & ~is_covered
    return classifier.features_of(marks._replace(patches=marks.patches[kept])), labels[kept]


def _fit(rng: Generator, features: Pixels, labels: Labels, passes: int, say: Callable[[str], object]) -> list[Floats]:
    """Adam, with a rate that falls to nothing."""
    layers = [rng.normal(0, inputs**-0.5, (inputs + 1, out)).astype(np.float32) for inputs, out in pairwise(_WIDTHS)]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    keeps = (rng.random((4 * _BATCH, FEATURES)) > _DROPPED).astype(np.uint8)
    batches = max(1, len(labels) // _BATCH)
    for done in range(passes):
        wrong = 0
        for step, batch in enumerate(np.array_split(rng.permutation(len(labels)), batches), done * batches + 1):
            keep = keeps[rng.integers(2 * _BATCH) :][: len(batch)] if done < passes - 1 else np.uint8(1)
            *values, error = classifier.activations(layers, features[batch] * keep)
            wrong += (error.argmax(axis=1) != labels[batch]).sum()
            error[np.arange(len(batch)), labels[batch]] -= 1
            error[abs(error) < 1e-6] = 0  # denormal numbers are slow
            rate = _RATE * min(step / 200, 1 - step / (passes * batches + 1))
            for at in reversed(range(len(layers))):
                slope = np.vstack([values[at].T @ error, error.sum(axis=0)]) + np.float32(1e-9)
                if at:
                    error = (error @ layers[at][:-1].T) * (values[at] > 0)
                means[at] += 0.1 * (slope - means[at])
                squares[at] += max(0.005, 1 / step) * (slope * slope - squares[at])
                layers[at] -= rate * (means[at] / (np.sqrt(squares[at]) + 1e-4) + _DECAY * layers[at])
        say(f"Pass {done + 1} of {passes}: {wrong / len(labels):.2%} of marks wrong")
    return layers
