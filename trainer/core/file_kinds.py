"""Tells a player who has put a file in the wrong box where it belongs."""

import re
from collections.abc import Collection
from typing import NamedTuple

_TELLING_CHARACTERS = 2_000


class Kind(NamedTuple):
    mark: re.Pattern[str]  # found near the start of such a file
    advice: str


HAND_HISTORY = Kind(
    re.compile(
        r'"handData"\s*:|\{\s*"hand"\s*:\s*[0-9]+\s*,\s*"(?:seats|ev)"'
        r"|/(?: *[2-9TJQKA][cdhs][0-8]){4} *[2-9TJQKA][cdhs][1-8]"  # a full row, not all from the opening
    ),
    "This is a hand history. Add it under Hands, which reviews played hands.",
)
LIBRARY_FILE = Kind(
    re.compile(r'"kind"\s*:\s*"setwise-library"'),
    "This is a library file. Open it with Import, on the Library page.",
)
LIBRARY_SHEET = Kind(
    re.compile(r"hand\W+opponent\W+seat\W+themes\W+rank\W+set"),
    "This is a library's CSV, which is for spreadsheets. Import that library's JSON file, "
    "or give this one to Generate as a list of hands.",
)
KINDS = (HAND_HISTORY, LIBRARY_FILE, LIBRARY_SHEET)


def advice_for(text: str, *, welcome: Collection[Kind]) -> str | None:
    """Where the file belongs, if it is of a kind that this box does not take."""
    unwelcome = (kind for kind in KINDS if kind not in welcome)
    return next((kind.advice for kind in unwelcome if kind.mark.search(text, 0, _TELLING_CHARACTERS)), None)
