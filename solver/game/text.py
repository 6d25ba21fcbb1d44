"""Bytes from an editor, a spreadsheet or a poker room, as text."""

import codecs
import io
import re
from contextlib import suppress
from itertools import islice
from typing import Final

import chardet

from solver.game.errors import MalformedInputError

# Unicode, and what Windows saves in for Western, Russian and Japanese players. More choices make short files misread.
ENCODINGS: Final = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251", "cp932"]
_MOST_TELLING_LINES: Final = 20_000
_TELLING_LINE: Final = re.compile(rb"^[^\n\x80-\xff]*+[\x80-\xff].*\n?", re.MULTILINE)
_PICTURE: Final = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0{4}|....ftyp(?:hei|mif1|avif)", re.DOTALL
)


def is_picture(content: bytes | str) -> bool:
    return isinstance(content, bytes) and bool(_PICTURE.match(content))


def decode(content: bytes, what: str = "The file", field: str | None = None) -> str:
    if is_picture(content):
        message = f"{what} is a picture. Open it with Screenshots, under Hands, or with `setwise read`."
        raise MalformedInputError("not_text", message, field)
    # Lines of plain ASCII tell nothing, and would crowd a late accent out of chardet's sample. UTF-16 has none.
    telling = (line[0] for line in islice(_TELLING_LINE.finditer(content), _MOST_TELLING_LINES))
    sample = content if b"\0" in content else b"".join(telling)
    found = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding=None)
    if found["encoding"]:
        with suppress(UnicodeDecodeError):
            return content.decode(found["encoding"]).lstrip("\ufeff")
    raise MalformedInputError("not_text", f"{what} cannot be read as text. Save it as UTF-8.", field)


def text_stream(source: io.BufferedReader) -> io.TextIOWrapper:
    """For input that cannot be read whole. Bytes that are not Unicode pass through, for `decode_line` to read."""
    start = source.peek(4)
    is_utf_32 = start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE))
    is_utf_16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return io.TextIOWrapper(source, "utf-32" if is_utf_32 else "utf-16" if is_utf_16 else "utf-8", "surrogateescape")


def decode_line(line: str) -> str:
    return decode(line.encode(errors="surrogateescape"), "The line")
