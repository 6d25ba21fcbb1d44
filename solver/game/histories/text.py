"""Setwise's own hand text: a few headings, then a line for each player in the order of acting.

Format: ultimate
Anna: Ks0 Kd2 4d4 / Ah0 Ac1 Tc3 Jh3 Jd4 / 8c0 9h0 Td0 7d1 6s2
Me: 4s2 5c3 6h4 / 3d0 Qh1 Qs1 Qd2 2d3 / 5h0 6c0 7h0 9s0 4h4 / 2s1 7s2 7c3 Js4
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any, Final, NamedTuple

from solver.game.board import FULL_BOARD
from solver.game.cards import JOKERS, format_cards
from solver.game.errors import IllegalInputError, MalformedInputError, counted, quoted
from solver.game.formats import DEFAULT_FORMAT, FORMATS
from solver.game.histories.played import Entry, PlayedHand, Seat, replay, seats_of, tidy_name
from solver.game.histories.streets import Jokers, Marked, read_marked, write_marked
from solver.game.notation import narrow, parse_cards
from solver.game.record import HandRecord
from solver.game.rules import Rules, parse_rules, parse_stack, parse_stacks

HERO: Final = "Me"
_HERO_NAMES: Final = ("me", "hero", "you", "i")
_LONGEST_LINE: Final = 1000
_HEADINGS: Final = ("hand", "format", "house", "stack", "stacks", "played", "community")
_HEADING: Final = re.compile(rf"({'|'.join(_HEADINGS)})\s*:(.*)", re.IGNORECASE)
_DISCARDS: Final = re.compile(r"(?:[/|;,]\s*)?\b(?:discards?|discarded|dead)\b\s*:?", re.IGNORECASE)
_FANTASY: Final = re.compile(r"\(\s*(?:fantasy(?:land)?|fl)\s*:?\s*([0-9]{0,2})\s*\)", re.IGNORECASE)
_ROWS: Final = re.compile("[/|]")
_FORMAT_KEYS: Final = {game.name.lower(): key for key, game in FORMATS.items()}


@dataclass
class _Block:
    headings: dict[str, str] = field(default_factory=dict)
    players: list[str] = field(default_factory=list)


class _Player(NamedTuple):
    name: str
    is_hero: bool
    fantasy: str | None  # the count in its label, which may be empty; None with no such label
    rows: list[list[Marked]]  # and then the discards


def entries(content: str, rules: Rules | None) -> Iterator[Entry]:
    """A hand that names no format keeps the format and house rules of the hand before."""
    game: dict[str, str] = {}
    for block in _blocks(content):
        game = {name: block.headings[name] for name in ("format", "house") if name in block.headings} | (
            {} if "format" in block.headings else game
        )
        yield Entry(
            partial(_read, block.players, game | block.headings, rules), tidy_name(block.headings.get("hand", ""))
        )


def _blocks(content: str) -> Iterator[_Block]:
    """A hand with two players or more ends at a blank line. One with any ends where a heading comes again."""
    block = _Block()
    for line in map(str.strip, narrow(content).splitlines()):
        heading = _HEADING.fullmatch(line)
        name = heading[1].lower() if heading else ""
        if block.players and (name in ("hand", *block.headings) or (not line and len(block.players) > 1)):
            yield block
            block = _Block()
        if heading:
            block.headings[name] = heading[2].strip()
        elif block.players and _DISCARDS.match(line[:_LONGEST_LINE]) and not _ROWS.search(line):
            block.players[-1] += f" {line}"
        elif line and not line.startswith("#"):
            block.players.append(line)
    if block.players:
        yield block


def _read(lines: list[str], headings: dict[str, str], default: Rules | None) -> PlayedHand:
    rules = _rules(headings, default)
    players = [_player(line, number) for number, line in enumerate(lines, 1)]
    jokers = Jokers(row for player in players for row in player.rows)
    seats = [_seat(player, jokers, rules) for player in players]
    community = [parse_cards(cards, field="Community") for cards in _ROWS.split(headings.get("community", "")) if cards]
    return PlayedHand(
        _with_stakes(replay(rules, seats, community), headings),
        _hero(players),
        tuple(player.name for player in players),
        tidy_name(headings.get("hand", "")),
        _time(headings.get("played", "")),
    )


def _rules(headings: dict[str, str], default: Rules | None) -> Rules:
    named = headings.get("format", "").lower()
    key = _FORMAT_KEYS.get(named, named) or (default.format.key if default else DEFAULT_FORMAT)
    if headings.get("house"):
        return parse_rules(key, _json(headings["house"], "House", 'a JSON object, such as {"middle_trips": 0}'))
    return default if default and not named else parse_rules(key)


def _json(text: str, heading: str, expected: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MalformedInputError("invalid_field", f"{heading} is {quoted(text)}; write {expected}.") from error


def _with_stakes(record: HandRecord, headings: dict[str, str]) -> HandRecord:
    given = {}
    if stack := headings.get("stack"):
        given["stack"] = _json(stack, "Stack", "a number of points")
    if stacks := headings.get("stacks"):
        given["stacks"] = [_json(each, "A stack", "a number of points") for each in re.split(r"[\s,/]+", stacks)]
    return replace(record, stack=parse_stack(given.get("stack")), stacks=parse_stacks(given, len(record.fantasy)))


def _time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None) if text else None
    except ValueError as error:
        raise MalformedInputError(
            "invalid_field", f"Played is {quoted(text)}; write it as 2025-03-30 21:15."
        ) from error


def _player(line: str, number: int) -> _Player:
    where = f"the line of player {number}"
    if len(line) > _LONGEST_LINE:
        raise MalformedInputError("too_long", f"{where.capitalize()} is longer than {_LONGEST_LINE:,} characters.")
    fantasy = _FANTASY.search(line)
    first_row = _ROWS.search(line := _FANTASY.sub("", line))
    colon = line.rfind(":", 0, first_row.start() if first_row else 0)
    label, cards = line[: max(colon, 0)].strip(), line[colon + 1 :]
    rows = _ROWS.split(_DISCARDS.sub("/", cards.removeprefix("*")))
    if len(rows) not in (3, 4):
        message = (
            f"{quoted(line)} has {counted(len(rows), 'row')}; write each player on one line, "
            "as Name: top / middle / bottom / discards (the name and discards may be left out)."
        )
        raise MalformedInputError("invalid_board", message)
    name = tidy_name(label.strip("* "))
    is_hero = line.lstrip().startswith("*") or label.endswith("*")
    return _Player(name, is_hero, fantasy and fantasy[1], [read_marked(row, where) for row in (*rows, "")[:4]])


def _seat(player: _Player, jokers: Jokers, rules: Rules) -> Seat:
    game, placed = rules.format, [each for row in player.rows[:3] for each in row]
    streets = {each.street for each in placed if each.card is not None and not JOKERS >> each.card & 1}
    in_fantasy = player.fantasy is not None or (len(placed) == FULL_BOARD and streets == {0})
    *rows, discards = (jokers.dealt(row, in_fantasy or game.is_taiwanese) for row in player.rows)
    dealt = int(player.fantasy or 0) or max(FULL_BOARD + len(discards), min(game.fantasy_counts, default=0))
    return Seat(player.name, rows, discards, dealt if in_fantasy else 0)


def _hero(players: list[_Player]) -> int:
    """The one marked with a star, or named as oneself, or whose discards alone are known; otherwise the first."""
    starred = [seat for seat, player in enumerate(players) if player.is_hero]
    if len(starred) > 1:
        raise IllegalInputError("invalid_field", "Mark only your own line with a star.")
    named = [seat for seat, player in enumerate(players) if player.name.lower() in _HERO_NAMES]
    discarding = [seat for seat, player in enumerate(players) if player.rows[3]]
    return next((seats[0] for seats in (starred, named, discarding) if len(seats) == 1), 0)


def write_hand(hand: PlayedHand) -> str:
    """Reads back as the same hand. To leave the names out, pass one without any."""
    record, rules = hand.record, hand.record.rules
    headings = {
        "Hand": hand.id,
        "Played": hand.played_at and hand.played_at.isoformat(" ", "seconds"),
        "Format": rules.format.key,
        "House": rules.house() and json.dumps(rules.house()),
        "Stack": record.stack and f"{record.stack:.10g}",
        "Stacks": record.stacks and " ".join(f"{record.stacks[seat]:.10g}" for seat in record.order),
        "Community": " / ".join(map(format_cards, record.community)),
    }
    lines = [f"{name}: {value}" for name, value in headings.items() if value]
    for place, (number, seat) in enumerate(zip(record.order, seats_of(record, hand.names), strict=True), 1):
        name = _writable(seat.name) or (HERO if number == hand.hero else f"Player {place}")
        label = f"{'*' * (number == hand.hero)}{name}{f' (Fantasyland {seat.fantasy})' if seat.fantasy else ''}"
        rows = [*seat.rows, seat.discards] if seat.discards else seat.rows
        lines.append(f"{label}: {' / '.join(map(write_marked, rows))}")
    return "\n".join(lines) + "\n"


def _writable(name: str) -> str:
    """Without what would be read as part of the notation."""
    plain = tidy_name(re.sub(r"[/|:*#()]", " ", name))
    return f"{plain}." if plain.lower() in _HEADINGS else plain
