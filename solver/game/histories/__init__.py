"""Hand histories: Setwise's own text, `.hh` files and poker-arena transcripts."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, Final

from solver.game.amounts import write_amount
from solver.game.errors import InputError, MalformedInputError
from solver.game.histories import arena, recorder, text
from solver.game.histories.played import PLAYER_UNKNOWN, Entry, PlayedHand, Skipped, under
from solver.game.histories.text import write_hand
from solver.game.rules import Rules
from solver.game.text import decode, is_picture

__all__ = ["PlayedHand", "Skipped", "write_hand"]

REPEATED: Final = "hand_repeated"
DIFFERS: Final = "hand_differs"
_KINDS: Final = "Setwise reads hand text, .hh files, poker-arena transcripts and zips of them."
NO_HANDS: Final = f"No Open-Face hands were found in it. {_KINDS}"
_PADDING: Final = re.compile("[\0\x1a\ufeff]")  # recorders leave these between hands
_LEAD_IN: Final = 4  # hands read before a part, as they may give the size of a Fantasyland in it
_SPACED_STACKS: Final = re.compile("^(Stacks?: )([0-9. ]+)$", re.MULTILINE)


def text_of(content: str | bytes) -> str:
    try:
        return _PADDING.sub("", content if isinstance(content, str) else decode(content, "It"))
    except InputError as error:
        if is_picture(content):
            raise
        raise MalformedInputError(error.code, f"It cannot be read as text. {_KINDS}") from error


def find_hands(content: str, file: str = "") -> Iterator[Entry]:
    """Quickly, sound or not."""
    if '"handData"' in content:
        return recorder.entries(content)
    if '"seats"' in content and '"hand"' in content and '"ev"' in content:
        return arena.entries(content, file)
    return text.entries(content)


def count_hands(content: str, most: int) -> int:
    return sum(1 for _ in islice(find_hands(content), most))


def read_history(content: str | bytes, file: str = "", **options: Any) -> Iterator[PlayedHand | Skipped]:
    """Each hand of a file, or why it cannot be reviewed. The options are those of `read_entries`."""
    try:
        entries = list(find_hands(text_of(content), file))
    except InputError as error:
        return iter([Skipped(file, 0, error.message, error.code)])
    return read_entries(entries, file, **options) if entries else iter([Skipped(file, 0, NO_HANDS, "no_hands")])


def part_of(entries: Sequence[Entry], first: int, last: int) -> str:
    """The hands of a file from the `first` to the `last`, as JSON that can be read without the rest."""
    before = [each for each in entries[max(first - 1 - _LEAD_IN, 0) : first - 1] if each.kind == "recorder"]
    return json.dumps({"before": before, "entries": entries[first - 1 : last], "first": first})


def read_part(part: str, file: str, **options: Any) -> Iterator[PlayedHand | Skipped]:
    written = json.loads(part)
    before, entries = ([Entry(*each) for each in written[name]] for name in ("before", "entries"))
    return read_entries(entries, file, before=before, first=written["first"], **options)


def read_entries(
    entries: Sequence[Entry],
    file: str,
    *,
    rules: Rules | None = None,
    overrule: bool = False,
    player: str = "",
    seen: dict[str, PlayedHand] | None = None,
    before: Sequence[Entry] = (),
    first: int = 1,
) -> Iterator[PlayedHand | Skipped]:
    """`rules` are for hands that name none, or for all with `overrule`. `player` is reviewed in place of the hero.

    `seen` holds the hands that count already, by fingerprint, and gains those that are read.
    """
    seen, earlier = {} if seen is None else seen, recorder.Earlier()
    for entry in before:
        with suppress(InputError):
            _read(entry, rules, earlier)
    for number, entry in enumerate(entries, first):
        try:
            hand = _read(entry, rules, earlier)
            hand = hand.seen_by(player)
            if rules and overrule and rules != hand.record.rules:
                hand = replace(hand, record=under(hand.record, rules))
        except InputError as error:
            players = hand.players if error.code == PLAYER_UNKNOWN else ()
            yield Skipped(file, number, error.message, error.code, entry.id, players)
            continue
        if (kept := seen.setdefault(hand.fingerprint, hand)) is hand:
            yield hand
        elif differences := " and ".join(hand.differences_from(kept)):
            reason = f"This hand was read before, and this copy differs in {differences}. The first counts."
            yield Skipped(file, number, reason, DIFFERS, entry.id)
        else:
            yield Skipped(file, number, "This hand was read before, and counts once.", REPEATED, entry.id)


def read_written(written: str) -> PlayedHand:
    """One hand that `write_hand` wrote in any release. Release 1.1.0 wrote `Stacks: 1 200` and meant two."""

    def beyond_doubt(heading: re.Match[str]) -> str:
        return heading[1] + " / ".join(write_amount(float(word)) for word in heading[2].split())

    return _read(next(text.entries(_SPACED_STACKS.sub(beyond_doubt, written))), None, recorder.Earlier())


def _read(entry: Entry, rules: Rules | None, earlier: recorder.Earlier) -> PlayedHand:
    if entry.kind == "recorder":
        return recorder.read(entry.content, earlier)
    return arena.read(*entry.content) if entry.kind == "arena" else text.read(entry.content[0], entry.content[1], rules)
