"""Drawing cards in invented styles, to train the classifier and to measure the reader."""

import string
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Final, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from solver.game.cards import SUITS
from solver.pictures.files import Pixels

Colour = tuple[float, ...]
Font = Path | None  # None is Pillow's own

SYMBOLS: Final = dict(zip(SUITS, "♣♦♥♠", strict=True))
_DRAWN_AT: Final = 72
_SUIT_SHAPES: Final = 1_000
_UPSIDE_DOWN: Final = {"6": "9", "9": "6", "8": "8", "d": "d"}
_ICONS: Final = "★☆●○■□▲▼►◄☺☻♪♫☼✓✕+×$€£¥%&@#?!<>=()[]§¶©®←→↑↓♂♀"
# For each glyph: what it is, its centre as shares of the card's width and height, and its height in ranks.
LAYOUTS: Final = {
    "corner": (("rank", 0.26, 0.2, 1), ("suit", 0.26, 0.49, 0.66), ("suit", 0.65, 0.75, 1.25)),
    "stacked": (("rank", 0.5, 0.3, 1.15), ("suit", 0.5, 0.71, 1.05)),
    "large rank": (("rank", 0.58, 0.66, 1.4), ("suit", 0.25, 0.19, 0.75)),
    "large suit": (("rank", 0.3, 0.22, 1.05), ("suit", 0.58, 0.68, 1.45)),
    "index": (("rank", 0.27, 0.21, 1.05), ("suit", 0.27, 0.55, 0.85)),
    "abreast": (("rank", 0.29, 0.22, 0.9), ("suit", 0.73, 0.22, 0.75), ("suit", 0.5, 0.68, 1.3)),
    "paper": (("rank", 0.17, 0.14, 0.62), ("suit", 0.17, 0.33, 0.48), ("suit", 0.52, 0.5, 0.85)),
    "two ranks": (("rank", 0.2, 0.15, 0.62), ("suit", 0.2, 0.36, 0.55), ("rank", 0.62, 0.68, 1.35)),
}


class Glyph(NamedTuple):
    name: str  # a rank or a suit; empty where it is upside down, and so neither
    outline: Any  # its points
    is_light: bool
    is_covered: bool = False


def pick(rng: Generator, choices: Any) -> Any:
    return choices[rng.integers(len(choices))]


@lru_cache(maxsize=20_000)
def lettering(font: Font, text: str) -> Pixels:
    """A mask, cropped to the ink."""
    face = _face(font)
    image = Image.new("L", (int(face.getlength(text)) + _DRAWN_AT, 2 * _DRAWN_AT))
    ImageDraw.Draw(image).text((_DRAWN_AT // 2, _DRAWN_AT // 4), text, 255, face)
    return np.asarray(image.crop(image.getbbox() or (0, 0, 1, 1)))


@lru_cache(maxsize=500)
def _face(font: Font) -> Any:
    return ImageFont.truetype(font, _DRAWN_AT) if font else ImageFont.load_default(_DRAWN_AT)


class Fonts:
    """The upright fonts under a folder. Each folder of them is picked as often, however many it holds."""

    def __init__(self, folder: Path | None = None) -> None:
        self.families: dict[Path | None, list[Font]] = {} if folder else {None: [None]}
        self.with_suits: list[Font] = []
        unfit = ("italic", "oblique", "thin", "hair", "extralight", "symbolsps", "d050", "z003", "_i.", "_k.", "ri.")
        for path in sorted(folder.rglob("*.[ot]tf")) if folder else ():
            if (
                path.is_file()
                and not any(word in path.name.lower() for word in unfit)
                and _has(path, "AKQJT0123456789")
            ):
                self.families.setdefault(path.parent, []).append(path)
                self.with_suits += [path] * _has(path, "".join(SYMBOLS.values()))

    def pick(self, rng: Generator) -> Font:
        return pick(rng, pick(rng, list(self.families.values())))


def _has(font: Font, characters: str) -> bool:
    missing = lettering(font, "\U0010fffd")
    return not any(each.size < 9 or np.array_equal(each, missing) for each in (lettering(font, c) for c in characters))


@lru_cache(maxsize=4 * _SUIT_SHAPES)
def _invented_suit(seed: int, suit: str) -> Pixels:
    rng = np.random.default_rng(seed)
    mask = np.zeros((128, 128), np.uint8)

    def fill(across: Any, down: Any) -> None:
        """The right half is given, from -1 to 1."""
        points = np.c_[np.r_[across, -across[::-1]], np.r_[down, down[::-1]]]
        cv2.fillPoly(mask, [np.round(64 + 52 * points).astype(np.int32)], (255,), cv2.LINE_AA)

    along = np.linspace(0, 1, 24)

    def curve(*points: tuple[float, float]) -> Any:
        weights = np.c_[(1 - along) ** 3, 3 * along * (1 - along) ** 2, 3 * along**2 * (1 - along), along**3]
        return weights @ np.array(points)

    if suit == "d":
        down = np.linspace(-1, 1, 41)
        fill((1 - abs(down)) ** rng.uniform(0.85, 1.45) * rng.uniform(0.68, 1), down)
    elif suit == "c":
        radius = rng.uniform(0.38, 0.5)
        low = rng.uniform(0.1, 0.3)
        for x, y in ((0, radius - 1), (radius - 1, low), (1 - radius, low)):
            cv2.circle(mask, (round(64 + 50 * x), round(64 + 52 * y)), round(52 * radius), (255,), -1, cv2.LINE_AA)
        cv2.circle(mask, (64, 64), round(rng.uniform(8, 17)), (255,), -1)
    else:
        cleft, wide = rng.uniform(-0.72, -0.4), rng.uniform(-0.5, -0.3)
        lobe = curve((0, cleft), (rng.uniform(0.1, 0.3), -1.15), (1, -1.15), (1, wide))
        side = curve((1, wide), (1, rng.uniform(0, 0.3)), (rng.uniform(0.15, 0.55), rng.uniform(0.4, 0.65)), (0, 1))
        across, down = np.r_[lobe, side].T
        tall = rng.uniform(0.74, 0.88)
        fill(*((across, down) if suit == "h" else (across * rng.uniform(0.8, 0.98), tall - 1 - down * tall)))
    if suit in "cs":
        fill(rng.uniform(0.03, 0.1) + rng.uniform(0.12, 0.4) * along ** rng.uniform(1, 3.5), along)
    left, top, width, height = cv2.boundingRect(mask)
    return mask[top : top + height, left : left + width]


@dataclass
class Style:
    font: Font
    suits: dict[str, Pixels]
    inks: dict[str, Colour]
    papers: dict[str, Colour]
    layout: str
    ten: str
    stretch: float
    weight: int
    aspect: float
    shading: float
    border: Colour
    parts: tuple[tuple[str, float, float, float], ...] = ()  # in place of the layout's own


def invented_style(rng: Generator, fonts: Fonts) -> Style:
    def near(*colour: float, by: float = 25) -> Colour:
        return tuple(np.clip(colour + rng.uniform(-by, by, 3), 0, 255))

    black, red, white = near(22, 22, 22, by=14), near(205, 25, 30), near(248, 246, 240, by=8)
    colours = {"s": black, "h": red, "d": red, "c": black}
    if rng.random() < 0.6:
        colours |= {"d": near(20, 95, 210) if rng.random() < 0.85 else near(235, 130, 15), "c": near(30, 135, 40)}
    inks, papers, kind = colours, dict.fromkeys(SUITS, white), rng.random()
    if kind < 0.2:
        inks, papers = papers, colours | {suit: near(65, 65, 70, by=8) for suit in SUITS if colours[suit] is black}
    elif kind < 0.27:
        inks = {suit: white if ink is black else tuple(np.add(ink, 60).clip(0, 255)) for suit, ink in colours.items()}
        papers = dict.fromkeys(SUITS, near(35, 38, 48, by=12))
    symbols = pick(rng, fonts.with_suits) if fonts.with_suits and rng.random() < 0.45 else None
    shape = int(rng.integers(_SUIT_SHAPES))
    return Style(
        font=fonts.pick(rng),
        suits={suit: lettering(symbols, SYMBOLS[suit]) if symbols else _invented_suit(shape, suit) for suit in SUITS},
        inks=inks,
        papers=papers,
        layout=pick(rng, list(LAYOUTS)),
        ten="10" if rng.random() < 0.75 else "T",
        stretch=rng.uniform(0.72, 1.15),
        weight=pick(rng, (0, 0, 1, 2, 3)),
        aspect=rng.uniform(0.66, 0.8),
        shading=pick(rng, (0, rng.uniform(0, 0.2))),
        border=near(240, 180, 40) if rng.random() < 0.15 else (rng.uniform(40, 190),) * 3,
    )


def stamp(pixels: Any, mask: Any, left: int, top: int, paint: Any) -> None:
    """Paints a colour, or pixels of the mask's size, through the mask."""
    x, y = max(0, -left), max(0, -top)
    area = pixels[top + y : max(0, top + mask.shape[0]), left + x : max(0, left + mask.shape[1])]
    part = np.s_[y : y + area.shape[0], x : x + area.shape[1]]
    paint = paint[part] if np.ndim(paint) == 3 else np.float32(paint)
    area[:] = area + (paint - area.astype(np.float32)) * (mask[part][:, :, None] * np.float32(1 / 255))


def _sized(mask: Any, width: float, height: float) -> Any:
    return cv2.resize(mask, (max(1, round(width)), max(1, round(height))), interpolation=cv2.INTER_AREA)


def _rank_mask(style: Style, rank: str, rng: Generator) -> Any:
    if rank == "T" and style.ten == "10":
        one, nought = lettering(style.font, "1" if rng.random() < 0.8 else "I"), lettering(style.font, "0")
        gap = np.zeros((len(nought), rng.integers(1, 10)), np.uint8)
        mask = np.hstack([_sized(one, one.shape[1] * rng.uniform(0.7, 1), len(nought)), gap, nought])
    else:
        mask = lettering(style.font, rank)
    return cv2.dilate(np.pad(mask, style.weight), np.ones((2 * style.weight + 1,) * 2, np.uint8))


def _face_of(style: Style, card: str, height: int, rng: Generator) -> tuple[Any, list[Glyph]]:
    rank, suit, width = card[0], card[1], round(height * style.aspect)
    ink, paper, glyphs = style.inks[suit], style.papers[suit], []
    face = np.full((height, width, 3), paper, np.float32)
    parts = [(*part, False) for part in style.parts or LAYOUTS[style.layout]]
    if style.layout == "paper":
        parts += [(what, 1 - across, 1 - down, size, True) for what, across, down, size, _ in parts[:2]]
    if rank in "JQK" and style.layout in ("paper", "corner") and rng.random() < 0.5:
        del parts[2]
        portrait = cv2.resize(rng.uniform(0, 255, (7, 5, 3)), (width * 2 // 5, height * 2 // 5))
        across, down = (0.3, 0.3) if style.layout == "paper" else (0.54, 0.54)
        stamp(face, np.full(portrait.shape[:2], 255), round(across * width), round(down * height), portrait)
    for what, across, down, size, is_turned in parts:
        name, mask = (rank, _rank_mask(style, rank, rng)) if what == "rank" else (suit, style.suits[suit])
        tall = 0.28 * height * size
        wide = tall * mask.shape[1] / mask.shape[0] * (style.stretch if what == "rank" else style.stretch**0.3)
        mask = _sized(mask, min(wide, 1.75 * min(across, 1 - across) * width), tall)
        if is_turned:
            name, mask = _UPSIDE_DOWN.get(name, ""), mask[::-1, ::-1]
        corner = round(across * width - mask.shape[1] / 2), round(down * height - mask.shape[0] / 2)
        stamp(face, mask, *corner, ink)
        glyphs.append(Glyph(name, np.argwhere(mask >= mask.max() // 2)[:, ::-1] + corner, sum(ink) > sum(paper)))
    face *= np.linspace(1, 1 - style.shading, height, dtype=np.float32)[:, None, None]
    cv2.rectangle(face, (0, 0), (width - 1, height - 1), style.border, max(1, height // 45))
    return face, glyphs


@dataclass
class Canvas:
    pixels: Pixels
    glyphs: list[Glyph] = field(default_factory=list)

    @classmethod
    def felt(cls, rng: Generator, width: int, height: int) -> "Canvas":
        colour = rng.uniform(10, 130, 3) if rng.random() < 0.88 else rng.uniform(170, 235) + np.zeros(3)
        shades = (colour * rng.uniform(0.75, 1.1, (4, 4, 1))).clip(0, 255).astype(np.uint8)
        return cls(np.asarray(cv2.resize(shades, (width, height), interpolation=cv2.INTER_CUBIC), np.uint8))

    def card(
        self, rng: Generator, style: Style, card: str, at: Any, height: int, tilt: float = 0, light: float = 1
    ) -> None:
        """`at` is its centre."""
        face, glyphs = _face_of(style, card, height, rng)
        side, middle = 2 * round(0.68 * height), np.array(face.shape[1::-1]) // 2
        turn = cv2.getRotationMatrix2D(tuple(map(float, middle)), tilt, 1)
        turn[:, 2] += side // 2 - middle
        left, top = (round(each) - side // 2 for each in at)
        cover = cv2.warpAffine(np.full(face.shape[:2], 255, np.uint8), turn, (side, side))
        turned = cv2.warpAffine(face * light, turn, (side, side), borderMode=cv2.BORDER_REPLICATE)
        stamp(self.pixels, cover, left, top, turned)
        self.glyphs += [
            each._replace(outline=each.outline @ turn[:, :2].T + turn[:, 2] + (left, top)) for each in glyphs
        ]

    def clutter(self, rng: Generator, fonts: Fonts, at: Any, height: float) -> None:
        """A word, a number or an icon, from its top left corner."""
        kind, (left, top) = rng.random(), map(round, at)
        colour = pick(rng, ((255, 255, 255), (240, 200, 80), (15, 15, 15), tuple(rng.uniform(0, 255, 3))))
        if kind < 0.2:
            mask: Any = np.zeros((64, 64), np.uint8)
            cv2.circle(mask, (32, 32), 28, (255,), pick(rng, (-1, 3, 7)), cv2.LINE_AA)
            if rng.random() < 0.6:
                mask = 255 * (cv2.resize(rng.random((5, 5)), (64, 64), interpolation=cv2.INTER_CUBIC) > 0.55)
        elif kind < 0.45:
            mask = lettering(fonts.pick(rng), pick(rng, _ICONS + "BCDEFGHILMNOPRSUVWXYZ01"))
        else:
            letters = pick(rng, (string.ascii_lowercase, string.ascii_uppercase, string.digits + "00.,"))
            mask = lettering(fonts.pick(rng), "".join(rng.choice(list(letters), rng.integers(3, 7))))
        mask = _sized(mask.astype(np.uint8), height * min(6, mask.shape[1] / mask.shape[0]), height)
        stamp(self.pixels, mask, left, top, colour)
