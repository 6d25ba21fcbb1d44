"""Opening a picture, within limits."""

import io
import warnings
from typing import Final

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from solver.game.errors import IllegalInputError, MalformedInputError

Pixels = NDArray[np.uint8]

MOST_BYTES: Final = 10_000_000
MOST_PIXELS: Final = 25_000_000
WORKING_PIXELS: Final = 2_100_000  # a full HD screen
_MOST_ENLARGED: Final = 2.0  # which parts the glyphs of a small picture
_FORMATS: Final = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "AVIF")
_DAMAGE: Final = (OSError, ValueError, SyntaxError, EOFError, RuntimeError)  # Pillow's decoders raise all of these
_FIELD: Final = "picture"


def require_size(size: int) -> None:
    if size > MOST_BYTES:
        message = f"That file is {size / 1e6:.1f} MB; a picture may have {MOST_BYTES / 1e6:g} MB."
        raise IllegalInputError("too_large", message, _FIELD)


def opened(content: bytes) -> Image.Image:
    """Reads only the heading, so it refuses at once."""
    require_size(len(content))
    too_large = IllegalInputError("too_large", f"A picture may have {MOST_PIXELS / 1e6:g} megapixels.", _FIELD)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise too_large from None
    except _DAMAGE:
        message = "That is not a picture that Setwise can open. Send a screenshot as PNG, JPEG or WebP."
        raise MalformedInputError("not_a_picture", message, _FIELD) from None
    if image.width * image.height > MOST_PIXELS:
        raise too_large
    return image


def pixels_of(content: bytes) -> Pixels:
    """Upright, in RGB, and at the size that the reader works at."""
    image = opened(content)
    try:
        ImageOps.exif_transpose(image, in_place=True)
        image = _in_colour(image)
    except _DAMAGE:
        message = "That picture is damaged or cut short. Send it again, or take a new screenshot."
        raise MalformedInputError("damaged_picture", message, _FIELD) from None
    scale = min(_MOST_ENLARGED, (WORKING_PIXELS / (image.width * image.height)) ** 0.5)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return np.asarray(image if 1 <= scale < 1.2 else image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2))


def _in_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "gray"), image.convert("RGBA"))
    return image.convert("RGB")
