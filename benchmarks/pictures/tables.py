"""Whole tables in invented apps. The classifier is trained on loose cards, and never sees one of these."""

import io
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from solver.game.cards import RANKS, SUITS
from solver.pictures.drawing import SYMBOLS, Canvas, invented_style, lettering, pick

ROW_SIZES = (3, 5, 5)
WEAR = ("clean", "overlapped", "small JPEG", "tilted cards", "tilted picture")
# Faces that training never draws, in the form of `drawing.LAYOUTS`. The first three can be read when overlapped.
PIPS = [("suit", across, down, 0.5) for across in (0.4, 0.62) for down in (0.3, 0.5, 0.7)]
FACES = (
    (("rank", 0.14, 0.12, 0.55), ("suit", 0.14, 0.29, 0.4), *PIPS),
    (("rank", 0.25, 0.52, 0.95), ("suit", 0.25, 0.18, 0.72)),
    (("rank", 0.23, 0.16, 0.8), ("suit", 0.23, 0.4, 0.55), ("suit", 0.72, 0.82, 0.9)),
    (("rank", 0.5, 0.66, 1.5), ("suit", 0.5, 0.22, 0.9)),
    (("rank", 0.72, 0.5, 1), ("suit", 0.26, 0.5, 0.8)),
    (("rank", 0.45, 0.36, 1.6), ("suit", 0.74, 0.82, 0.8)),
)


def unseen_style(rng, fonts, is_overlapped):
    parts, style = pick(rng, FACES[:3] if is_overlapped else FACES), invented_style(rng, fonts)
    font = pick(rng, fonts.with_suits) if fonts.with_suits else None
    suits = {suit: lettering(font, symbol) for suit, symbol in SYMBOLS.items()} if font else style.suits
    return replace(style, parts=parts, suits=suits, layout="paper" if parts is FACES[0] else "index")


def deal(rng, players, placed):
    """A label in the form of a folder's labels.jsonl."""
    deck = [str(card) for card in rng.permutation([rank + suit for rank in RANKS for suit in SUITS])]

    def take(count):
        return [deck.pop() for _ in range(count)]

    def board(count):
        counts = np.bincount(rng.permutation(np.repeat(range(3), ROW_SIZES))[:count], minlength=3)
        return " / ".join(" ".join(take(each)) for each in counts)

    boards = [board(min(13, placed + pick(rng, (0, 2)))) for _ in range(players - 1)] + [board(placed)]
    return label(boards, take(3 * (placed < 13)), take((placed - 5) // 2))


def label(boards, hand=(), discards=()):
    cards = [*" ".join(boards).replace("/", " ").split(), *hand, *discards]
    return {"cards": cards, "boards": list(boards), "hand": list(hand), "discards": list(discards)}


def draw(rng, fonts, dealt, wear="clean", style=None):
    """The bytes of a phone's or a desktop's screenshot."""
    is_overlapped = wear == "overlapped"
    style = style or unseen_style(rng, fonts, is_overlapped)
    width, height = (1080, 1920) if rng.random() < 0.7 else (1920, 1080)
    canvas = Canvas.felt(rng, width, height)
    for _ in range(25):
        canvas.clutter(rng, fonts, rng.uniform(0, (width, height)), rng.uniform(16, 44))
    across = rng.uniform(0.41, 0.5) if is_overlapped else style.aspect + rng.uniform(0.02, 0.1)
    down, is_centred, has_places = rng.uniform(1.03, 1.2), rng.random() < 0.5, rng.random() < 0.85

    def row(cards, x, y, size, places=0, light=1):
        for place in range(max(places * has_places, len(cards))):
            at = x + place * across * size, y
            if place >= len(cards):
                half = np.array([style.aspect, 1]) * size / 2
                corners = (tuple(map(int, at + sign * half)) for sign in (-1, 1))
                if not cards or not is_overlapped:
                    cv2.rectangle(canvas.pixels, *corners, (150, 160, 150), 2)
            else:
                tilt = rng.uniform(-20, 20) * (wear == "tilted cards")
                canvas.card(rng, style, cards[place], at, size, tilt, light)

    def board(text, x, y, size):
        for at, (cards, places) in enumerate(zip(text.split("/"), ROW_SIZES, strict=True)):
            indent = 2 - (is_centred and at == 0)
            row(cards.split(), x - indent * across * size, y + at * down * size, size, places)

    if wear == "tilted cards":
        across, down = across + 0.12, down + 0.08
    *opponents, own = dealt["boards"]
    size = int(rng.uniform(125, 165) if height > width else rng.uniform(100, 118))
    small = int(min(size * rng.uniform(0.6, 1), 0.42 * width / (5 * across) if len(opponents) > 1 else size))
    for at, text in enumerate(opponents):
        board(text, width * (1 + 2 * at) / (2 * len(opponents)), 0.04 * height + small / 2, small)
    top = height - (3 * down + 1.1) * size
    board(own, width * 0.58, top, size)
    row(dealt["hand"], width * 0.58 - across * size, top + (3 * down + rng.uniform(0, 0.4)) * size, size)
    tiny = int(size * 0.65)
    left = max(0.5 * tiny, width * 0.58 - 4.2 * max(across, 0.7) * size)
    for at in (0, 2):
        row(dealt["discards"][at : at + 2], left, top + at * 0.55 * tiny, tiny)
    return _saved(rng, Image.fromarray(canvas.pixels), wear)


def _saved(rng, image, wear):
    file = io.BytesIO()
    if wear == "tilted picture":
        image = image.rotate(pick(rng, (-1, 1)) * rng.uniform(5, 20), Image.Resampling.BICUBIC, expand=True)
    if wear == "small JPEG":
        image.reduce(2).save(file, "JPEG", quality=50)
    else:
        image.save(file, "JPEG", quality=92)
    return file.getvalue()
