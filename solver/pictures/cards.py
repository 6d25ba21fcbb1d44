"""From marks to cards: which rank goes with which suit, and with no card twice."""

from typing import Final, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from solver.game.cards import RANKS, SUITS
from solver.pictures.classifier import OTHER, chances_of
from solver.pictures.files import Pixels
from solver.pictures.marks import Floats, Marks, find_marks, shared_areas

_LEAST_GLYPH: Final = 0.25  # chance of being a rank or a suit at all
_SURE: Final = 0.9
_LEAST_CARD: Final = 0.02  # chance of a name, once likelier cards have taken theirs
_MOST_GLYPHS: Final = 400
_USUAL: Final = 3  # cards with one layout show that it is the app's
# How likely each suit is in a colour, before the picture's other cards have their say.
_SUIT_COLOURS: Final = {
    (0, 0, 0): (0.7, 0.03, 0.03, 1),
    (0.82, -0.41, -0.41): (0.01, 0.7, 1, 0.01),
    (-0.45, 0.8, -0.35): (1, 0.03, 0.01, 0.03),
    (-0.65, -0.1, 0.75): (0.15, 1, 0.01, 0.1),
    (0.7, 0, -0.7): (0.1, 1, 0.3, 0.05),
}


class Seen(NamedTuple):
    name: str
    is_sure: bool
    x: float  # of its rank, which is at the same place on all of an app's cards
    y: float
    height: float  # of the card
    face: Floats  # the box of as much of it as shows
    brightness: float


class _Pair(NamedTuple):
    rank: int
    suit: int
    layout: Floats  # where the suit lies and how large it is, for the size of the two
    score: float


def find_cards(pixels: Pixels) -> list[Seen]:
    glyphs, chances = _glyphs(find_marks(pixels))
    possible = _possible_pairs(pixels, glyphs, chances)
    # An app draws all its cards alike, so the second choice favours the layout that won the first.
    pairs = _matched(possible, _matched(possible, possible))
    faces = [_face(pixels, glyphs, pair) for pair in pairs]
    kept = [at for at in range(len(pairs)) if _is_card(at, pairs, faces, glyphs, chances)]
    if not kept:
        return []
    pairs, boxes = [pairs[at] for at in kept], np.array([faces[at] for at in kept])
    ranks = [pair.rank for pair in pairs]
    suits = np.array([_suit_chances(pair, pairs, possible, chances) for pair in pairs])
    colours = np.where(
        glyphs.is_light[:, None] & (np.ptp(glyphs.inks, axis=1) < 60)[:, None], glyphs.papers, glyphs.inks
    )
    suits = _with_colours(suits, colours[[pair.suit for pair in pairs]])
    names = _named(chances[ranks, : len(RANKS), None] * suits[:, None, :])
    centres, heights = _centres(glyphs.boxes[ranks]), _heights(glyphs, pairs, boxes)
    is_usual = _alike(pairs, pairs).sum(axis=1) >= min(_USUAL, len(pairs))
    lights = np.maximum(glyphs.papers, glyphs.inks)[ranks].max(axis=1)
    return [
        Seen(name, chance >= _SURE and is_usual[at], centres[at, 0], centres[at, 1], heights[at], boxes[at], lights[at])
        for at, (name, chance) in names.items()
    ]


def _centres(boxes: Floats) -> Floats:
    return boxes[:, :2] + boxes[:, 2:] / 2


def _glyphs(marks: Marks) -> tuple[Marks, Floats]:
    """One mark for each rank or suit, with the mean chances of those that cover it."""
    chances = chances_of(marks)
    areas = marks.boxes[:, 2:].prod(axis=1)
    # The whole goes before a part that is as clear, as a ten does before its nought.
    merit = chances[:, :OTHER].max(axis=1) + 0.35 * np.log(areas)
    likely = np.flatnonzero(chances[:, OTHER] <= 1 - _LEAST_GLYPH)
    likely = likely[np.argsort(-merit[likely])][: 4 * _MOST_GLYPHS]
    shared, areas = shared_areas(marks.boxes[likely], marks.boxes[likely]), areas[likely]
    shared *= marks.is_light[likely, None] == marks.is_light[likely]
    smaller, larger = np.minimum.outer(areas, areas), np.maximum.outer(areas, areas)
    is_free, merged = np.ones(len(likely), bool), []
    kept: list[int] = []
    for at in range(len(likely)):
        if is_free[at] and len(kept) < _MOST_GLYPHS:
            same = chances[likely[is_free & (shared[at] > 0.6 * larger[at])]]
            merged.append(np.average(same, axis=0, weights=same[:, :OTHER].max(axis=1) ** 4))
            kept.append(likely[at])
            is_free &= (shared[at] < 0.55 * smaller[at]) | (larger[at] > 5 * smaller[at])
    return Marks._make(each[kept] for each in marks), np.array(merged, np.float32).reshape(-1, OTHER + 1)


def _possible_pairs(pixels: Pixels, glyphs: Marks, chances: Floats) -> list[_Pair]:
    as_rank, as_suit = chances[:, : len(RANKS)].sum(axis=1), chances[:, len(RANKS) : OTHER].sum(axis=1)
    centres, heights = _centres(glyphs.boxes), glyphs.boxes[:, 3]
    contrasts = np.linalg.norm(glyphs.inks - glyphs.papers, axis=1)
    suits, pairs = np.flatnonzero(as_suit > as_rank), []
    for rank in np.flatnonzero(as_rank >= as_suit).tolist():
        offsets = (centres[suits] - centres[rank]) / ((heights[suits] + heights[rank]) / 2)[:, None]
        sizes, distances = np.log(heights[suits] / heights[rank]), np.linalg.norm(offsets, axis=1)
        contrast = np.maximum(contrasts[suits], contrasts[rank])
        inks, papers = (
            np.linalg.norm(each[suits] - each[rank], axis=1) / contrast for each in (glyphs.inks, glyphs.papers)
        )
        fits = (distances > 0.6) & (distances < 3.2) & (abs(sizes) < 1.15) & (papers < 0.4)
        for at in np.flatnonzero(fits & (glyphs.is_light[suits] == glyphs.is_light[rank])):
            if (crossed := _crossing(pixels, glyphs, rank, suits[at])) < 0.45:
                is_backwards = offsets[at].sum() < 0
                cost = 0.8 * distances[at] + 3 * max(inks[at] - 0.25, 0) + 5 * crossed + 0.4 * is_backwards
                score = np.log(as_rank[rank] * as_suit[suits[at]]) - cost
                pairs.append(_Pair(rank, suits[at], np.append(offsets[at], sizes[at]), score))
    return pairs


def _crossing(pixels: Pixels, glyphs: Marks, rank: int, suit: int) -> float:
    """How far from the paper's colour the way between two glyphs strays, as it does at a card's edge."""
    boxes = glyphs.boxes[[rank, suit]]
    start, end = centres = _centres(boxes)
    way = np.linspace(start, end, int(np.linalg.norm(end - start)) + 2)
    reach = boxes[:, 2:] / 2 + 2 + 0.06 * boxes[:, 3:]
    across, down = way[~np.any(np.all(abs(way[:, None] - centres) <= reach, axis=2), axis=1)].astype(int).T
    paper = glyphs.papers[[rank, suit]].mean(axis=0)
    strays = np.linalg.norm(pixels[down, across] - paper, axis=1).max(initial=0)
    return max(0.0, float(strays / np.linalg.norm(glyphs.inks[rank] - paper)) - 0.15)


def _alike(pairs: list[_Pair], others: list[_Pair]) -> NDArray[np.bool_]:
    one, other = (np.array([pair.layout for pair in each]).reshape(-1, 3) for each in (pairs, others))
    return np.linalg.norm(one[:, None] - other, axis=2) < 0.45


def _matched(possible: list[_Pair], usual: list[_Pair]) -> list[_Pair]:
    scores = np.array([pair.score for pair in possible]) + np.log(0.5 + _alike(possible, usual).sum(axis=1))
    used: set[int] = set()
    pairs = []
    for pair in (possible[at] for at in np.argsort(-scores)):
        if used.isdisjoint(pair[:2]):
            used |= {pair.rank, pair.suit}
            pairs.append(pair)
    return pairs


def _face(pixels: Pixels, glyphs: Marks, pair: _Pair) -> Floats:
    """The box of the paper round a rank."""
    left, top, width, height = glyphs.boxes[pair.rank].astype(int)
    x, y = max(0, left - 5 * height), max(0, top - 7 * height)
    paper, ink = glyphs.papers[pair.rank].astype(float), glyphs.inks[pair.rank]
    slack = 0.2 * abs(paper - ink).max() + 6
    mask = cv2.inRange(pixels[y : top + 8 * height, x : left + 6 * height], paper - slack, paper + slack)
    _, labels = cv2.connectedComponents(mask, connectivity=4)
    around = labels[max(0, top - y - 3) : top - y + height + 3, max(0, left - x - 3) : left - x + width + 3]
    label = np.bincount(around[around > 0], minlength=2).argmax()
    return np.array(cv2.boundingRect((labels == label).astype(np.uint8)), np.float32) + np.array((x, y, 0, 0))


def _is_card(at: int, pairs: list[_Pair], faces: list[Floats], glyphs: Marks, chances: Floats) -> bool:
    """A pair in an unusual layout may be a stray, or the far corner of a card that has been counted."""
    pair, alike = pairs[at], _alike([pairs[at]], pairs)[0]
    box = glyphs.boxes[[pair.rank]]
    for other, face, is_alike in zip(pairs, faces, alike, strict=True):
        is_below = box[0, 1] > glyphs.boxes[other.rank, 1] + box[0, 3] / 2
        is_one_card = face[3] < 9 * glyphs.boxes[other.rank, 3] and face[2] < 1.1 * face[3]
        if not is_alike and is_below and is_one_card and shared_areas(box, face[None])[0, 0] > 0.8 * box[0, 2:].prod():
            return False
    clear = chances[pair.rank, :OTHER].max() * (1 - chances[pair.suit, OTHER])
    return bool(alike.sum() >= _USUAL or (clear > 0.85 and pair.score > -2.2 and faces[at][3] < 9 * box[0, 3]))


def _suit_chances(pair: _Pair, pairs: list[_Pair], possible: list[_Pair], chances: Floats) -> Floats:
    """A card's large suit settles what its small one leaves open."""
    used = {each.suit for each in pairs}
    spare = [each.suit for each in possible if each.rank == pair.rank and each.suit not in used]
    suits = chances[:, len(RANKS) : OTHER]
    return (suits[pair.suit] + 1e-3) * (suits[spare] + 0.1).prod(axis=0)


def _with_colours(suits: Floats, colours: Floats) -> Floats:
    """Cards of one colour are mostly of one suit, or of two in a two-colour deck."""
    tints = colours - colours.mean(axis=1, keepdims=True)
    tints /= np.maximum(np.linalg.norm(tints, axis=1, keepdims=True), 45)
    nearest = np.linalg.norm(tints[:, None] - np.array(list(_SUIT_COLOURS)), axis=2).argmin(axis=1)
    usual = np.array(list(_SUIT_COLOURS.values()), np.float32)[nearest]
    is_alike = (np.linalg.norm(tints[:, None] - tints, axis=2) < 0.45) & ~np.eye(len(tints), dtype=bool)
    suits = suits * (usual / 2 + is_alike @ (suits / suits.sum(axis=1, keepdims=True)))
    return suits / suits.sum(axis=1, keepdims=True)


def _named(chances: Floats) -> dict[int, tuple[str, float]]:
    """The clearest card chooses first. `chances` are by card, rank and suit."""
    names = {}
    while chances.max() >= _LEAST_CARD:
        card, rank, suit = np.unravel_index(chances.argmax(), chances.shape)
        rival = np.delete(chances[:, rank, suit], card).max(initial=0)
        names[int(card)] = RANKS[rank] + SUITS[suit], float(chances[card, rank, suit] - rival * (rival > 0.5))
        chances[card] = chances[:, rank, suit] = 0
    return names


def _heights(glyphs: Marks, pairs: list[_Pair], faces: Floats) -> Floats:
    """A face may be covered or run into the next, so one that is out of line with its glyphs takes their measure."""
    sizes = np.array([glyphs.boxes[[pair.rank, pair.suit], 3].sum() for pair in pairs])
    ratios = faces[:, 3] / sizes
    fair = ratios[(ratios > 1) & (ratios < 4.5)]
    usual = np.median(fair) if len(fair) else 2
    return np.where(abs(np.log(ratios / usual + 1e-6)) < 0.22, faces[:, 3], usual * sizes)
