"""Hand histories: Setwise's own text, `.hh` files and poker-arena transcripts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Final

from solver.game.errors import InputError
from solver.game.histories import arena, recorder, text
from solver.game.histories.played import Entry, PlayedHand, Skipped, under
from solver.game.histories.text import write_hand
from solver.game.rules import Rules
from solver.text import decode

__all__ = ["PlayedHand", "Skipped", "count_hands", "read_history", "text_of", "write_hand"]

REPEATED: Final = "hand_repeated"
_PADDING: Final = re.compile("[\0\x1a\ufeff]")  # recorders leave these between hands
_LEAD_IN: Final = 4  # hands read before a part, as they may give the size of a Fantasyland in it


def text_of(content: str | bytes) -> str:
    return _PADDING.sub("", content if isinstance(content, str) else decode(content))


def count_hands(content: str, most: int) -> int:
    """Quickly, sound or not, and no further than `most`."""
    return sum(1 for _ in islice(_entries(content, "", None), most))


def read_history(
    content: str | bytes,
    file: str = "",
    *,
    rules: Rules | None = None,
    overrule: bool = False,
    player: str = "",
    seen: set[str] | None = None,
    first: int = 1,
    last: int | None = None,
) -> Iterator[PlayedHand | Skipped]:
    """Each hand of a file from the `first` to the `last`, or why it cannot be reviewed.

    `rules` are for hands that name none, or for all with `overrule`. `player` is reviewed in place of the file's hero.
    `seen` holds the fingerprints of hands that count already, and gains those that are read.
    """
    try:
        entries = enumerate(_entries(text_of(content), file, rules), 1)
    except InputError as error:
        yield Skipped(file, 0, error.message, error.code)
        return
    number, seen = 0, set() if seen is None else seen
    for number, entry in islice(entries, max(first - 1 - _LEAD_IN, 0), last):
        hand = _read(entry, player, rules if overrule else None)
        if number < first:
            continue
        if isinstance(hand, InputError):
            yield Skipped(file, number, hand.message, hand.code, entry.id)
        elif hand.fingerprint in seen:
            yield Skipped(file, number, "This hand was read before, and counts once.", REPEATED, entry.id)
        else:
            seen.add(hand.fingerprint)
            yield hand
    if not number:
        yield Skipped(file, 0, "There are no hands in it.", "no_hands")


def _read(entry: Entry, player: str, rules: Rules | None) -> PlayedHand | InputError:
    try:
        hand = entry.read().seen_by(player)
        return replace(hand, record=under(hand.record, rules)) if rules and rules != hand.record.rules else hand
    except InputError as error:
        return error


def _entries(content: str, file: str, rules: Rules | None) -> Iterator[Entry]:
    if '"handData"' in content:
        return recorder.entries(content)
    if '"seats"' in content and '"hand"' in content:
        return arena.entries(content, file)
    return text.entries(content, rules)
