"""Hand histories: Setwise's own text, `.hh` files and poker-arena transcripts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from solver.game.errors import InputError
from solver.game.histories import arena, recorder, text
from solver.game.histories.played import Entry, PlayedHand, Skipped, under
from solver.game.histories.text import write_hand
from solver.game.rules import Rules
from solver.text import decode

__all__ = ["PlayedHand", "Skipped", "read_history", "write_hand"]

REPEATED: Final = "hand_repeated"
_PADDING: Final = re.compile("[\0\x1a\ufeff]")  # recorders leave these between hands


def read_history(
    content: str | bytes,
    file: str = "",
    *,
    rules: Rules | None = None,
    overrule: bool = False,
    player: str = "",
    seen: set[str] | None = None,
) -> Iterator[PlayedHand | Skipped]:
    """Each hand of a file, or why it cannot be reviewed.

    `rules` are for hands that name none, or for all with `overrule`. `player` is reviewed in place of the file's hero.
    `seen` holds the fingerprints of hands that count already, and gains those that are read.
    """
    try:
        content = content if isinstance(content, str) else decode(content)
    except InputError as error:
        yield Skipped(file, 0, error.message, error.code)
        return
    number, seen = 0, set() if seen is None else seen
    for number, entry in enumerate(_entries(_PADDING.sub("", content), file, rules), 1):
        try:
            hand = entry.read().seen_by(player)
            if rules and overrule:
                hand = replace(hand, record=under(hand.record, rules))
        except InputError as error:
            yield Skipped(file, number, error.message, error.code, entry.id)
            continue
        if hand.fingerprint in seen:
            yield Skipped(file, number, "This hand was read before, and counts once.", REPEATED, entry.id)
        else:
            seen.add(hand.fingerprint)
            yield hand
    if not number:
        yield Skipped(file, 0, "There are no hands in it.", "no_hands")


def _entries(content: str, file: str, rules: Rules | None) -> Iterator[Entry]:
    if '"handData"' in content:
        return recorder.entries(content)
    if '"seats"' in content and '"hand"' in content:
        return arena.entries(content, file)
    return text.entries(content, rules)
