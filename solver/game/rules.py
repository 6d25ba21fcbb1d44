"""A format with its house rules, as they were declared, and the prices of Fantasyland under them.

What is declared names a game for good. Prices are measured again with each engine, so what used them stores them.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Final

from solver.game.errors import MalformedInputError
from solver.game.fields import plain_number, read_choice, read_number, read_object, read_whole
from solver.game.formats import DEFAULT_FORMAT, FORMATS, Format

FANTASY_VALUES_FILE: Final = Path(__file__).with_name("fantasy_values.json")
MOST_FANTASY_VALUE: Final = 500
MOST_STACK: Final = 1_000_000
# Within these ranges a stronger hand never pays less, which the Fantasyland search relies on.
ROYALTY_RANGES: Final = {"middle_trips": (0, 4), "top_trips": (9, 100), "wheel": (4, 100)}
_RULE_KEYS = (*ROYALTY_RANGES, "stay_on_middle_full_house")
_HOUSE_KEYS = (*_RULE_KEYS, "fantasy_values")
_FANTASY_COUNTS = ("13", "14", "15", "16", "17")


@dataclass(frozen=True)
class Rules:
    format: Format
    fantasy_values: tuple[tuple[int, float], ...]  # the prices in force, as (cards, points)
    stay_on_middle_full_house: bool
    middle_trips: int = 2
    top_trips: int = 10
    wheel: int = 4
    own_values: tuple[tuple[int, float], ...] = ()  # those that a player declared, even if they equal the measured

    def fantasy_value(self, cards: int) -> float:
        return dict(self.fantasy_values)[cards] if cards else 0

    def fantasy_scale(self) -> float:
        """What an average entry to Fantasyland is worth, as a multiple of its measured value."""
        measured = measured_fantasyland(self.format.key)
        entries = [(measured[str(cards)], points) for cards, points in self.fantasy_values]
        usual = sum(entry["entry_rate"] * entry["value"] for entry, _ in entries)
        return float(sum(entry["entry_rate"] * points for entry, points in entries) / usual)

    def house(self) -> dict[str, Any]:
        """What was declared, as a request gives it: the rules that are not the format's own, and a player's values."""
        default = default_rules(self.format.key)
        house = {key: getattr(self, key) for key in _RULE_KEYS if getattr(self, key) != getattr(default, key)}
        return house | ({"fantasy_values": _by_count(self.own_values)} if self.own_values else {})

    def prices(self) -> dict[str, float]:
        return _by_count(self.fantasy_values)

    @property
    def is_usual(self) -> bool:
        """Whether this is the format's own game, at today's prices."""
        return replace(self, own_values=()) == default_rules(self.format.key)

    def describe(self) -> list[str]:
        """The same, in a player's words."""
        house = self.house()
        stays = "stays" if self.stay_on_middle_full_house else "does not stay"
        phrases = {
            "middle_trips": f"Trips in the middle pay {self.middle_trips}",
            "top_trips": f"222 on top pays {self.top_trips}",
            "wheel": f"The wheel pays {self.wheel}",
            "stay_on_middle_full_house": f"A full house in the middle {stays} in Fantasyland",
        }
        return [phrase for key, phrase in phrases.items() if key in house] + [
            f"A {cards}-card Fantasyland is worth {points:g}"
            for cards, points in house.get("fantasy_values", {}).items()
        ]

    def with_fantasy_values(self, values: Mapping[int, float]) -> "Rules":
        merged = tuple((cards, plain_number(values.get(cards, points))) for cards, points in self.fantasy_values)
        return replace(self, fantasy_values=merged)

    def at_prices(self, prices: Mapping[str, float]) -> "Rules":
        """The same declared game, at stored `prices()`."""
        return self.with_fantasy_values({int(cards): points for cards, points in prices.items()})

    def with_own_values(self, values: Mapping[int, float]) -> "Rules":
        priced = self.with_fantasy_values(values)
        declared = {*values, *dict(self.own_values)}
        return replace(priced, own_values=tuple(pair for pair in priced.fantasy_values if pair[0] in declared))

    def pinned(self) -> "Rules":
        """Declares any price that is not today's, so that it survives being written as a request."""
        today = parse_rules(self.format.key, self.house()).fantasy_values
        return self.with_own_values(dict(set(self.fantasy_values) - set(today)))


def _by_count(values: tuple[tuple[int, float], ...]) -> dict[str, float]:
    return {str(cards): points for cards, points in values}


@cache
def measured_fantasyland(format_key: str) -> dict[str, Any]:
    """By card count, a `value`, `ci95` and `entry_rate`; and `rival_bonus`, what a normal hand earns against it."""
    return dict(json.loads(FANTASY_VALUES_FILE.read_text(encoding="utf-8")).get(format_key, {}))


@cache
def default_rules(format_key: str) -> Rules:
    game = FORMATS[format_key]
    measured = measured_fantasyland(format_key)
    values = tuple((cards, plain_number(measured[str(cards)]["value"])) for cards in game.fantasy_counts)
    return Rules(game, values, game.stay_on_middle_full_house)


def parse_rules(format_key: object = DEFAULT_FORMAT, house: object = None) -> Rules:
    """Rules that cannot matter in the format are checked and then dropped, so that equal games compare equal."""
    rules = default_rules(read_choice(format_key, FORMATS, "format"))
    if house is None:
        return rules
    given = read_object(house, _HOUSE_KEYS, "house", "house")
    changes: dict[str, Any] = {
        key: read_whole(given[key], key, low, high, "house")
        for key, (low, high) in ROYALTY_RANGES.items()
        if key in given
    }
    if "stay_on_middle_full_house" in given:
        if not isinstance(given["stay_on_middle_full_house"], bool):
            raise MalformedInputError("invalid_field", "stay_on_middle_full_house must be true or false.", "house")
        changes["stay_on_middle_full_house"] = given["stay_on_middle_full_house"]
    values = _read_fantasy_values(given.get("fantasy_values", {}))
    if rules.format.is_taiwanese:
        return rules
    for key in ("middle_trips", "stay_on_middle_full_house") if rules.format.low_middle else ("wheel",):
        changes.pop(key, None)
    return replace(rules, **changes).with_own_values(values)


def parse_stack(stack: object) -> float | None:
    return None if stack is None else read_number(stack, "stack", 1, MOST_STACK)


def _read_fantasy_values(values: object) -> dict[int, float]:
    if isinstance(values, Mapping):
        values = {str(cards): points for cards, points in values.items()}
    return {
        int(cards): read_number(points, f"fantasy_values[{cards}]", 0, MOST_FANTASY_VALUE, "house")
        for cards, points in read_object(values, _FANTASY_COUNTS, "fantasy_values", "house").items()
    }
