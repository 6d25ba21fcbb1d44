"""A format with its house rules, as they were declared, and the prices of Fantasyland under them.

What is declared names a game for good. Prices are measured again with each engine, so what used them stores them.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Final

from solver.game.cards import RANKS
from solver.game.errors import IllegalInputError, MalformedInputError
from solver.game.fields import plain_number, read_choice, read_flag, read_number, read_object, read_whole
from solver.game.formats import DEFAULT_FORMAT, ENTRY_HANDS, FANTASY_CARDS, FORMATS, Format, variant
from solver.game.pricing import MOST_FANTASY_VALUE, fantasy_prices

FANTASY_VALUES_FILE: Final = Path(__file__).with_name("fantasy_values.json")
MOST_STACK: Final = 1_000_000
MOST_ROYALTY: Final = 100
MOST_SCOOP: Final = 100
# Within these ranges a stronger hand never pays less, which the Fantasyland search relies on.
ROYALTY_RANGES: Final = {"middle_trips": (0, 4), "wheel": (4, MOST_ROYALTY)}
TOP_PAIRS: Final = tuple(rank * 2 for rank in RANKS)
TOP_TRIPS: Final = tuple(rank * 3 for rank in RANKS)
CHART_HANDS: Final = ("trips", "straight", "flush", "full house", "quads", "straight flush", "royal flush")
CHARTS: Final = ("middle_royalties", "bottom_royalties")
SAME_STAY: Final = "same"
HOUSE_KEYS: Final = (
    *ROYALTY_RANGES,
    "top_pairs",
    "top_trips",
    "stay_on_middle_full_house",
    "fantasy_values",
    "fantasy_entry",
    "fantasy_stay",
    "jokers",
    "scoop",
    *CHARTS,
)


def _rising_by_rank(lowest: int) -> tuple[int, ...]:
    return tuple(range(lowest, lowest + len(RANKS)))


@dataclass(frozen=True)
class Rules:
    format: Format  # with the room's own deck, ladder and stay, so it may differ from FORMATS[format.key]
    fantasy_values: tuple[tuple[int, float], ...]  # the prices in force, as (cards, points)
    stay_on_middle_full_house: bool
    middle_royalties: tuple[int, ...] = (2, 4, 8, 12, 20, 30, 50)  # for CHART_HANDS
    bottom_royalties: tuple[int, ...] = (0, 2, 4, 6, 10, 15, 25)
    top_pairs: tuple[int, ...] = (0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)  # by rank
    top_trips: tuple[int, ...] = _rising_by_rank(10)
    wheel: int = 4
    scoop: int = 3
    own_values: tuple[tuple[int, float], ...] = ()  # those that a player declared, even if they equal the measured

    @property
    def middle_trips(self) -> int:
        return self.middle_royalties[0]

    @property
    def plan_format(self) -> str:
        """The format that a plan must include for this game: jokers count as `jokers`, however they came in."""
        return "jokers" if self.format.jokers else self.format.key

    def fantasy_value(self, cards: int) -> float:
        return dict(self.fantasy_values)[cards] if cards else 0

    def settings(self) -> dict[str, Any]:
        """Every house rule in force but the prices, as a request gives it."""
        trips = self.top_trips
        return {
            "middle_trips": self.middle_trips,
            "top_pairs": list(self.top_pairs),
            "top_trips": trips[0] if trips == _rising_by_rank(trips[0]) else list(trips),
            "wheel": self.wheel,
            "stay_on_middle_full_house": self.stay_on_middle_full_house,
            "fantasy_entry": list(self.format.fantasy_entry),
            "fantasy_stay": self.format.fantasy_stay or SAME_STAY,
            "jokers": self.format.jokers,
            "scoop": self.scoop,
            "middle_royalties": list(self.middle_royalties),
            "bottom_royalties": list(self.bottom_royalties),
        }

    def house(self) -> dict[str, Any]:
        """What was declared, as a request gives it: the rules that are not the format's own, and a player's values."""
        default = default_rules(self.format.key)
        if self is default:
            return {}
        usual = default.settings()
        house = {key: value for key, value in self.settings().items() if value != usual[key]}
        only_trips = self.middle_royalties[1:] == default.middle_royalties[1:]
        house.pop("middle_royalties" if only_trips else "middle_trips", None)
        return house | ({"fantasy_values": _by_count(self.own_values)} if self.own_values else {})

    def prices(self) -> dict[str, float]:
        return _by_count(self.fantasy_values)

    @property
    def is_usual(self) -> bool:
        """Whether this is the format's own game, at today's prices."""
        return replace(self, own_values=()) == default_rules(self.format.key)

    def describe(self) -> list[str]:
        """The same, in a player's words."""
        house, game = self.house(), self.format
        stays = "stays" if self.stay_on_middle_full_house else "does not stay"
        phrases = {
            "jokers": "Two jokers",
            "fantasy_entry": _ladder_in_words(game.fantasy_entry),
            "fantasy_stay": f"A stay deals {game.fantasy_stay or 'the same number of'} cards",
            "scoop": f"A scoop adds {self.scoop}",
            "middle_royalties": _chart_in_words("middle", self.middle_royalties),
            "bottom_royalties": _chart_in_words("bottom", self.bottom_royalties),
            "middle_trips": f"Trips in the middle pay {self.middle_trips}",
            "top_pairs": _top_chart_in_words("pair", TOP_PAIRS, self.top_pairs),
            "top_trips": f"222 on top pays {self.top_trips[0]}"
            if self.top_trips == _rising_by_rank(self.top_trips[0])
            else _top_chart_in_words("trips", TOP_TRIPS, self.top_trips),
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


def _by_count(values: tuple[tuple[int, float], ...]) -> dict[str, float]:
    return {str(cards): points for cards, points in values}


def _ladder_in_words(ladder: tuple[int, ...]) -> str:
    rungs = [(hand, cards) for hand, cards in zip(ENTRY_HANDS, ladder, strict=True) if cards]
    if not rungs:
        return "No Fantasyland"
    if rungs[0][1] == rungs[-1][1]:
        return f"Fantasyland: {rungs[0][0]} or better deals {rungs[0][1]}"
    return "Fantasyland: " + ", ".join(f"{hand} {cards}" for hand, cards in rungs)


def _chart_in_words(row: str, chart: tuple[int, ...]) -> str:
    return f"The {row} pays {'-'.join(map(str, chart))}, from trips up"


def _top_chart_in_words(kind: str, hands: tuple[str, ...], chart: tuple[int, ...]) -> str:
    if chart[0] == chart[-1]:
        return f"The top pays {chart[0] or 'nothing'} for any {kind}"
    unpaid = chart.count(0)
    return f"The top pays {'-'.join(map(str, chart[unpaid:]))}, from {hands[unpaid]} up to {hands[-1]}"


@cache
def default_rules(format_key: str) -> Rules:
    game = FORMATS[format_key]
    measured = json.loads(FANTASY_VALUES_FILE.read_text(encoding="utf-8")).get(format_key, {})
    values = tuple((cards, plain_number(measured[str(cards)]["value"])) for cards in game.fantasy_counts)
    return Rules(game, values, game.stay_on_middle_full_house)


def parse_rules(format_key: object = DEFAULT_FORMAT, house: object = None) -> Rules:
    """Equal games compare equal: the format becomes the one nearest the game, and rules that cannot matter go."""
    asked = default_rules(read_choice(format_key, FORMATS, "format"))
    if house is None or house == {}:
        return asked
    given = read_object(house, HOUSE_KEYS, "house", "house")
    game, changes = _read_format(given, asked.format), _read_scoring(given, asked)
    values = _read_fantasy_values(given.get("fantasy_values", {}))
    if game.is_taiwanese:
        return asked
    idle = ["middle_royalties", "stay_on_middle_full_house"] if game.low_middle else ["wheel"]
    for key in idle if game.fantasy_counts else [*idle, "stay_on_middle_full_house"]:
        changes.pop(key, None)
    return _priced(replace(default_rules(game.key), format=game, **changes)).with_own_values(values)


@lru_cache(maxsize=256)
def _priced(rules: Rules) -> Rules:
    usual = default_rules(rules.format.key)
    if rules == usual:
        return usual
    prices = fantasy_prices(rules, usual)
    return replace(rules, fantasy_values=tuple((cards, plain_number(points)) for cards, points in prices.items()))


def _refusal(message: str) -> IllegalInputError:
    return IllegalInputError("invalid_field", message, "house")


def _read_format(given: Mapping[str, Any], game: Format) -> Format:
    jokers = read_flag(given.get("jokers", game.jokers), "jokers", "house")
    if jokers and (game.low_middle or game.is_taiwanese):
        raise _refusal(f"{game.name} is played without jokers.")
    ladder = game.fantasy_entry
    if "fantasy_entry" in given:
        ladder = _read_rising(given["fantasy_entry"], "fantasy_entry", ENTRY_HANDS, FANTASY_CARDS[-1])
        if any(cards and cards not in FANTASY_CARDS for cards in ladder):
            raise _refusal("fantasy_entry must deal 13 to 17 cards for each hand, or 0 for no Fantasyland.")
        if game.low_middle and max(ladder) == FANTASY_CARDS[-1]:
            raise _refusal(f"fantasy_entry deals at most 16 cards in {game.name}, as the wheel adds one.")
    stay = given.get("fantasy_stay", game.fantasy_stay or SAME_STAY)
    if isinstance(stay, str) and stay.strip().lower() == SAME_STAY:
        return variant(game, jokers, ladder, None)
    if stay not in FANTASY_CARDS:
        raise MalformedInputError("invalid_field", 'fantasy_stay must be 13 to 17 cards, or "same".', "house")
    return variant(game, jokers, ladder, int(stay))


def _read_scoring(given: Mapping[str, Any], usual: Rules) -> dict[str, Any]:
    """By the fields of Rules."""
    changes: dict[str, Any] = {
        key: read_whole(given[key], key, low, high, "house")
        for key, (low, high) in (ROYALTY_RANGES | {"scoop": (0, MOST_SCOOP)}).items()
        if key in given
    }
    changes |= {key: _read_rising(given[key], key, CHART_HANDS, MOST_ROYALTY) for key in CHARTS if key in given}
    changes |= _read_top(given, usual)
    if "stay_on_middle_full_house" in given:
        key = "stay_on_middle_full_house"
        changes[key] = read_flag(given[key], key, "house")
    if (trips := changes.pop("middle_trips", None)) is not None:
        chart = changes.setdefault("middle_royalties", (trips, *usual.middle_royalties[1:]))
        if chart[0] != trips:
            raise _refusal(f"middle_trips is {trips}, but middle_royalties pays {chart[0]} for trips. Give only one.")
    return changes


def _read_top(given: Mapping[str, Any], usual: Rules) -> dict[str, tuple[int, ...]]:
    pairs, trips = usual.top_pairs, usual.top_trips
    if "top_pairs" in given:
        pairs = _read_rising(given["top_pairs"], "top_pairs", TOP_PAIRS, MOST_ROYALTY)
    if isinstance(given.get("top_trips"), list | tuple):
        trips = _read_rising(given["top_trips"], "top_trips", TOP_TRIPS, MOST_ROYALTY)
    elif "top_trips" in given:
        trips = _rising_by_rank(read_whole(given["top_trips"], "top_trips", pairs[-1], MOST_ROYALTY, "house"))
    if trips[0] < pairs[-1]:
        raise _refusal(f"AA on top pays {pairs[-1]} but 222 pays {trips[0]}; a stronger hand never earns less.")
    return {"top_pairs": pairs, "top_trips": trips}


def _read_rising(value: object, name: str, hands: tuple[str, ...], most: int) -> tuple[int, ...]:
    """A number for each of `hands`, weakest first."""
    if not isinstance(value, list | tuple) or len(value) != len(hands):
        message = f"{name} must list {len(hands)} numbers, for {', '.join(hands[:-1])} and {hands[-1]}."
        raise MalformedInputError("invalid_field", message, "house")
    numbers = tuple(
        read_whole(item, f"{name} for {hand}", 0, most, "house") for hand, item in zip(hands, value, strict=True)
    )
    for at in range(1, len(hands)):
        if numbers[at] < numbers[at - 1]:
            weaker, stronger = (f"{numbers[place]} for {hands[place]}" for place in (at - 1, at))
            raise _refusal(f"{name} gives {weaker} but {stronger}; a stronger hand never earns less.")
    return numbers


def parse_stack(stack: object) -> float | None:
    return None if stack is None else read_number(stack, "stack", 1, MOST_STACK)


def parse_stacks(given: Mapping[str, Any], players: int) -> tuple[float, ...] | None:
    """A request's `stacks`, which rule out its `stack`."""
    stacks = given.get("stacks")
    if stacks is None:
        return None
    if given.get("stack") is not None:
        raise IllegalInputError("invalid_field", "Give stack or stacks, not both.", "stacks")
    if not isinstance(stacks, list | tuple) or len(stacks) != players:
        message = f"stacks must list {players} numbers, one for each player."
        raise MalformedInputError("invalid_field", message, "stacks")
    return tuple(read_number(stack, "Each of stacks", 1, MOST_STACK, "stacks") for stack in stacks)


def _read_fantasy_values(values: object) -> dict[int, float]:
    if isinstance(values, Mapping):
        values = {str(cards): points for cards, points in values.items()}
    return {
        int(cards): read_number(points, f"fantasy_values[{cards}]", 0, MOST_FANTASY_VALUE, "house")
        for cards, points in read_object(values, list(map(str, FANTASY_CARDS)), "fantasy_values", "house").items()
    }
