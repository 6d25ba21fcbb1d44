"""A library file's JSON, parsed an opening at a time. Parsed whole, a file can take thirty times its size in memory."""

import json
import re
from typing import Any, Final

MOST_PART_CHARACTERS: Final = 1_000_000  # several times the largest opening, however it is indented

_OPENINGS = re.compile(r'"openings"\s*:\s*\[\s*')
_AFTER_AN_OPENING = re.compile(r"\s*(?:,\s*(?![\s\]])|(?=\]))")
_FIRST_TRY_CHARACTERS: Final = 30_000
_parse_start = json.JSONDecoder().raw_decode


class PartTooLong(ValueError):
    pass


def outline(text: str, most_openings: int | None) -> Any:
    """The document, with the text of each opening in its place. It stops at the first opening past the most."""
    if not (listed := _OPENINGS.search(text, 0, MOST_PART_CHARACTERS)):
        document = _parse_small(text)
        if isinstance(document, dict) and isinstance(document.get("openings"), list):  # its key was spelt with escapes
            document["openings"] = list(map(json.dumps, document["openings"]))
        return document
    at, openings = listed.end(), list[str]()
    while not text.startswith("]", at):
        end = _end_of_value(text, at)
        openings.append(text[at:end])
        if most_openings and len(openings) > most_openings:
            raise PartTooLong(f"This file has more than {most_openings:,} openings, and the most is {most_openings:,}.")
        if not (after := _AFTER_AN_OPENING.match(text, end)):
            raise json.JSONDecodeError("Expecting another opening", text, end)
        at = after.end()
    try:
        document = _parse_small(text[: listed.end()] + text[at:])
    except json.JSONDecodeError as error:
        cut = at - listed.end() if error.pos >= listed.end() else 0
        raise json.JSONDecodeError(error.msg, text, error.pos + cut) from None
    if isinstance(document, dict):
        document["openings"] = openings
    return document


def _parse_small(text: str) -> Any:
    if len(text) > MOST_PART_CHARACTERS:
        raise PartTooLong(
            "This is not a library file: it has no list of openings near its start, or much else besides."
        )
    return json.loads(text)


def _end_of_value(text: str, at: int) -> int:
    for length in (_FIRST_TRY_CHARACTERS, MOST_PART_CHARACTERS):
        try:
            return at + _parse_start(text[at : at + length])[1]
        except json.JSONDecodeError as error:
            fault = error
    if fault.pos > MOST_PART_CHARACTERS // 2:
        raise PartTooLong("This is not a library file: one of its openings is far too long.")
    raise json.JSONDecodeError(fault.msg, text, at + fault.pos)
