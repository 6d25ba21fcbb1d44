"""Finding the marks that may be a rank or a suit: shapes that stand out from their ground at some brightness."""

from typing import Any, Final, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from solver.pictures.files import Pixels

Floats = NDArray[np.floating[Any]]

PATCH: Final = 32
_MARK: Final = 22  # of a patch's side; the rest shows whether the mark stands alone or in a word
_LEAST_HEIGHT: Final = 7
_LEAST_CONTRAST: Final = 40
_MOST_MARKS: Final = 4_000  # bounds the time that a busy picture takes

_DARKEST, _BRIGHTEST, _GREY = range(3)
_LEVELS: Final = range(24, 240, 23)
# Any ink is dark on white in its darkest channel, but a JPEG keeps only the grey sharp.
_SEARCHES: Final = (
    (_DARKEST, -1, _LEVELS),
    (_GREY, -1, range(60, 220, 30)),
    (_DARKEST, 1, _LEVELS[3:]),
    (_BRIGHTEST, 1, _LEVELS[3::2]),
)


class Marks(NamedTuple):
    boxes: Floats  # left, top, width, height
    is_light: NDArray[np.bool_]
    inks: Floats
    papers: Floats
    patches: Floats  # 0 is the paper and 1 the ink, whatever their colours


def find_marks(pixels: Pixels) -> Marks:
    found = _shapes(pixels)
    found = np.concatenate([found, _distinct(_tens(found))[: _MOST_MARKS // 4]])
    found = found[found[:, 2] >= 0.22 * found[:, 3]]
    return _cut_out(pixels, found)


def _planes(pixels: Pixels) -> list[NDArray[np.uint8]]:
    red, green, blue = cv2.split(pixels)
    planes = cv2.min(cv2.min(red, green), blue), cv2.max(cv2.max(red, green), blue)
    return [np.asarray(plane, np.uint8) for plane in (*planes, cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))]


def _shapes(pixels: Pixels) -> Floats:
    """A row for each: its box, and the plane, sign and level at which it was seen."""
    planes, found = _planes(pixels), []
    for plane, sign, levels in _SEARCHES:
        for level in levels:
            _, mask = cv2.threshold(planes[plane], level, 1, cv2.THRESH_BINARY if sign > 0 else cv2.THRESH_BINARY_INV)
            stats = cv2.connectedComponentsWithStats(mask, connectivity=8)[2][1:]
            width, height, area = stats[:, 2:].T
            fits = (height >= _LEAST_HEIGHT) & (height <= 0.4 * max(mask.shape)) & (width <= 1.8 * height)
            boxes = stats[fits & (width >= 0.08 * height) & (area >= 0.14 * width * height), :4]
            found.append(np.hstack([boxes, np.tile((plane, sign, level + 0.5), (len(boxes), 1))]))
    return _distinct(np.concatenate(found).astype(np.float32))[:_MOST_MARKS]


def _distinct(found: Floats) -> Floats:
    """One of each lot with nearly the same box. Those seen at the most levels come first."""
    if not len(found):
        return found
    sizes = np.round(np.log(found[:, 2:4] + 4) / 0.13)
    places = np.round((found[:, :2] + found[:, 2:4] / 2) / (0.2 * np.exp(0.13 * sizes[:, 1:])))
    keys = np.ravel_multi_index(tuple(np.c_[sizes, places, found[:, 5] > 0].astype(int).T), (200, 200, 2**21, 2**21, 2))
    order = np.argsort(keys, kind="stable")
    _, first, counts = np.unique(keys[order], return_index=True, return_counts=True)
    return found[order[first + counts // 2][np.argsort(-counts, kind="stable")]]


def _tens(found: Floats) -> Floats:
    """A ten is two shapes, so each narrow one is also tried with its neighbour on the right."""
    ones, noughts = found[found[:, 2] < 0.7 * found[:, 3]], found[found[:, 2] < found[:, 3]]
    left, top, width, height = ones[:, :4].T[:, :, None]
    gap = noughts[:, 0] - left - width
    at, beside = np.nonzero((gap < 0.35 * height) & (gap > -0.3 * height) & (abs(noughts[:, 1] - top) < 0.4 * height))
    ones, noughts = ones[at], noughts[beside]
    corner = np.minimum(ones[:, :2], noughts[:, :2])
    size = np.maximum(ones[:, :2] + ones[:, 2:4], noughts[:, :2] + noughts[:, 2:4]) - corner
    alike = (abs(np.log(ones[:, 3] / noughts[:, 3])) < 0.22) & (ones[:, 5] == noughts[:, 5])
    wider = size[:, 0] > 1.15 * np.maximum(ones[:, 2], noughts[:, 2])
    return np.hstack([corner, size, noughts[:, 4:]])[alike & wider & (noughts[:, 2] > 0.25 * noughts[:, 3])]


def _cut_out(pixels: Pixels, found: Floats) -> Marks:
    steps = found[:, 2:4].max(axis=1) / _MARK
    patches = _patches(pixels, found[:, :2] + (found[:, 2:4] - 1) / 2, steps)
    colours = patches.reshape(len(found), PATCH * PATCH, 3).astype(np.float32)
    planes = np.stack(_planes(patches.reshape(-1, PATCH, 3))) if len(found) else np.zeros((3, 0))
    seen = planes.reshape(3, len(found), PATCH * PATCH)[found[:, 4].astype(int), np.arange(len(found))]
    depth = found[:, 5:6] * (seen - found[:, 6:7])

    def mean_colour(weights: Floats, margin: float) -> Floats:
        across, down = (abs(np.arange(PATCH) - (PATCH - 1) / 2) <= half[:, None] + margin for half in halves)
        weights = np.maximum(weights, 1e-3) * (down[:, :, None] & across[:, None, :]).reshape(weights.shape)
        return (weights[:, None, :] @ colours)[:, 0] / weights.sum(axis=1, keepdims=True)

    halves = found[:, 2:4].T / steps / 2
    inks, papers = mean_colour(depth, 0), mean_colour(-depth, 1.5)
    contrast = inks - papers
    kept = np.linalg.norm(contrast, axis=1) >= _LEAST_CONTRAST
    # Half by colour and half by grey, which is the sharper.
    towards = contrast[kept] + contrast[kept].mean(axis=1, keepdims=True)
    towards /= (towards * contrast[kept]).sum(axis=1, keepdims=True)
    inked = (colours[kept] @ towards[:, :, None])[:, :, 0] - (papers[kept] * towards).sum(axis=1, keepdims=True)
    inked = np.clip(inked, -0.25, 1.25).reshape(-1, PATCH, PATCH)
    return Marks(found[kept, :4], found[kept, 5] > 0, inks[kept], papers[kept], inked)


def _patches(pixels: Pixels, centres: Floats, steps: Floats) -> Pixels:
    halved = np.maximum(0, np.floor(np.log2(steps / 0.8))).astype(int)
    pyramid: list[cv2.typing.MatLike] = [pixels]
    for _ in range(halved.max(initial=0)):
        pyramid.append(cv2.pyrDown(pyramid[-1]))
    patches = np.empty((len(steps), PATCH, PATCH, 3), np.uint8)
    moves = np.zeros((len(steps), 2, 3))
    moves[:, 0, 0] = moves[:, 1, 1] = steps
    moves[:, :, 2] = centres - steps[:, None] * (PATCH - 1) / 2
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for patch, move, level in zip(patches, moves / 2.0 ** halved[:, None, None], halved, strict=True):
        cv2.warpAffine(pyramid[level], move, (PATCH, PATCH), patch, flags, cv2.BORDER_REPLICATE)
    return patches


def shared_areas(boxes: Floats, others: Floats) -> Floats:
    """Of every box with every other."""
    starts = np.maximum(boxes[:, None, :2], others[:, :2])
    ends = np.minimum((boxes[:, :2] + boxes[:, 2:])[:, None], others[:, :2] + others[:, 2:])
    sides = np.maximum(ends - starts, 0)
    return sides[:, :, 0] * sides[:, :, 1]
