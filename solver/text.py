"""Bytes from an editor, a spreadsheet or a poker room, as text."""

import io
from typing import Final

from charset_normalizer import CharsetMatch, from_bytes

from solver.game.errors import MalformedInputError

# Unicode, and what Windows saves in for Western, Russian and Japanese players. More choices make short files misread.
ENCODINGS: Final = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932"]


def decode(content: bytes, what: str = "The file", field: str | None = None) -> str:
    reading = _reading(content)
    if reading is None:
        raise MalformedInputError("not_text", f"{what} cannot be read as text. Save it as UTF-8.", field)
    return str(reading).lstrip("\ufeff")


def text_stream(source: io.BufferedReader) -> io.TextIOWrapper:
    """For input that cannot be read whole. Bytes that are not Unicode pass through, for `decode_line` to read."""
    start = _reading(source.peek(4)[:4])
    return io.TextIOWrapper(source, start.encoding if start and start.bom else "utf_8", errors="surrogateescape")


def decode_line(line: str) -> str:
    return decode(line.encode(errors="surrogateescape"), "The line")


def _reading(content: bytes) -> CharsetMatch | None:
    readings = from_bytes(content, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    # Its own ranking takes some accents in UTF-8 for Japanese, though they are never valid UTF-8 by chance.
    return max(readings, key=lambda each: each.encoding == "utf_8" and each.multi_byte_usage > 0, default=None)
