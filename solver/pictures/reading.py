"""A screenshot's cards and where they lie."""

from dataclasses import dataclass
from itertools import chain
from typing import Any, Final

import cv2
import numpy as np
from PIL import Image

from solver.game.errors import IllegalInputError
from solver.pictures.cards import find_cards
from solver.pictures.files import WORKING_PIXELS, Pixels, pixels_of
from solver.pictures.table import Row, lay_out, tilt_of

NO_CARDS: Final = "No cards were found in that picture. Send a screenshot of the table, with its cards face up."
_LEVEL: Final = 4  # degrees

cv2.setNumThreads(0)  # a worker has a process for each core, and OpenCV's threads do not survive a fork


@dataclass(frozen=True)
class Reading:
    cards: list[str]
    boards: list[list[list[str]]]  # the player's own is last
    hand: list[str]
    dead: list[str]
    unsure: list[str]

    def to_json(self) -> dict[str, Any]:
        boards = [" ".join([*top, "/", *middle, "/", *bottom]) for top, middle, bottom in self.boards]
        held = {"hand": " ".join(self.hand), "dead": " ".join(self.dead)}
        return {"cards": self.cards, "boards": boards, **held, "unsure": self.unsure}


def read_picture(content: bytes) -> Reading:
    pixels = pixels_of(content)
    cards = find_cards(pixels)
    if abs(tilt := tilt_of(cards)) > _LEVEL:
        level = _turned(pixels, tilt)
        if len(again := find_cards(level)) >= 0.8 * len(cards):
            pixels, cards = level, again
    if not any(card.is_sure for card in cards):
        raise IllegalInputError("no_cards", NO_CARDS, "picture")
    table = lay_out(pixels, cards)
    laid = _names(list(chain(*chain(*table.boards), table.hand, table.dead)))
    others = [name for name in _names(sorted(cards, key=lambda card: card.x)) if name not in laid]
    doubted = {card.name for card in cards if not card.is_sure}
    boards = [[_names(row) for row in rows] for rows in table.boards]
    unsure = [name for name in laid + others if name in doubted]
    return Reading(laid + others, boards, _names(table.hand), _names(table.dead), unsure)


def _names(row: Row) -> list[str]:
    return [card.name for card in row]


def _turned(pixels: Pixels, degrees: float) -> Pixels:
    image = Image.fromarray(pixels).rotate(degrees, Image.Resampling.BILINEAR, expand=True)
    scale = min(1, (1.3 * WORKING_PIXELS / (image.width * image.height)) ** 0.5)
    return np.asarray(cv2.resize(np.asarray(image), None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR), np.uint8)
