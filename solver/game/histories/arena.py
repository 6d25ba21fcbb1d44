"""poker-arena's transcripts: a JSON line that seats each hand, and then one for each event."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PureWindowsPath
from typing import Final, Literal

from pydantic import BaseModel, FiniteFloat

from solver.game.board import ROW_NAMES
from solver.game.errors import InputError, MalformedInputError, quoted
from solver.game.histories.checked import checked
from solver.game.histories.played import Dealt, Entry, PlayedHand, Seat, replay, tidy_name
from solver.game.notation import parse_cards
from solver.game.rules import Rules, parse_rules

# By the part of a file's name that says which it holds.
_GAMES: Final = {
    "pineapple": ("pineapple", None),
    "progressive": ("progressive", None),
    "ofc-27": ("deuce", {"wheel": 8}),
    "ofc.": ("classic", None),
}
_HANDS_TO_TELL_BY: Final = 50


class _Seating(BaseModel):
    hand: int
    seats: list[str]


class _Placement(BaseModel):
    card: str
    row: Literal["top", "middle", "bottom"]


class _Event(BaseModel):
    event: str
    seat: int = -1
    cards: int | list[str] = 0
    placements: list[_Placement] = []
    discarded: list[str] = []
    next_fantasyland: int | None = None
    points: FiniteFloat | None = None


class _Line(BaseModel):
    ev: _Event


def entries(content: str, file: str) -> Iterator[Entry]:
    """No one in a transcript is the hero, so the first player that it names is followed through it."""
    hands = _hands(content)
    rules, hero = _rules(hands, file), ""
    for lines in hands:
        seating = lines[0] if isinstance(lines[0], dict) else {}
        if not hero and isinstance(seating.get("seats"), list):
            hero = str(next(iter(seating["seats"]), ""))
        yield Entry(partial(_read, lines, rules, hero), tidy_name(str(seating.get("hand", ""))))


def _hands(content: str) -> list[list[object]]:
    hands: list[list[object]] = []
    for line in filter(str.strip, content.splitlines()):
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            value = None
        if not hands or '"seats"' in line:
            hands.append([])
        hands[-1].append(value)
    return hands


def _rules(hands: Sequence[Sequence[object]], file: str) -> Rules:
    """The game that bears out most of the recorded showdowns. Only the name states it, so that settles a tie."""
    name = PureWindowsPath(file).name.lower()
    games = [parse_rules(*game) for _, game in sorted(_GAMES.items(), key=lambda item: item[0] not in name)]
    return max(games, key=lambda rules: sum(_bears_out(lines, rules) for lines in hands[:_HANDS_TO_TELL_BY]))


def _bears_out(lines: Sequence[object], rules: Rules) -> bool:
    try:
        hand = _read(lines, rules, "")
    except InputError:
        return False
    earned = Counter(event.next_fantasyland or 0 for event in _events(lines) if event.event == "showdown")
    same_fantasy = earned == Counter(player["next_fantasy"] for player in hand.record.showdown())
    return same_fantasy and list(hand.recorded_points) == hand.record.points()


def _events(lines: Sequence[object]) -> list[_Event]:
    return [checked(_Line, line).ev for line in lines[1:]]


def _read(lines: Sequence[object], rules: Rules, hero: str) -> PlayedHand:
    if None in lines:
        raise MalformedInputError("invalid_json", "The hand is damaged or cut short: a line is not valid JSON.")
    seating, events = checked(_Seating, lines[0]), _events(lines)
    dealt_first = [event.seat for event in events if event.event in ("deal", "place")]
    order = [
        seat for seat in dict.fromkeys([*dealt_first, *range(len(seating.seats))]) if 0 <= seat < len(seating.seats)
    ]
    names = [seating.seats[seat] for seat in order]
    seats = [
        _seat(name, [each for each in events if each.seat == seat]) for seat, name in zip(order, names, strict=True)
    ]
    scores = {event.seat: event.points for event in events if event.points is not None}
    return PlayedHand(
        replay(rules, seats),
        names.index(hero) if hero in names else None,
        tuple(map(tidy_name, names)),
        str(seating.hand),
        recorded_points=tuple(scores[seat] for seat in order) if set(order) <= set(scores) else (),
    )


def _seat(name: str, events: Sequence[_Event]) -> Seat:
    turns = [event for event in events if event.event == "place"]
    rows = [
        [_dealt(each.card, street) for street, turn in enumerate(turns) for each in turn.placements if each.row == row]
        for row in ROW_NAMES
    ]
    discards = [_dealt(card, street) for street, turn in enumerate(turns) for card in turn.discarded]
    fantasy = next((each.cards for each in events if each.event == "fantasyland" and isinstance(each.cards, int)), 0)
    return Seat(tidy_name(name), rows, discards, fantasy)


def _dealt(name: str, street: int) -> Dealt:
    card = parse_cards(name, field="the hand")
    if card.bit_count() != 1:
        raise MalformedInputError("invalid_card", f"The hand is damaged: {quoted(name)} is not one card.")
    return Dealt(card.bit_length() - 1, street)
