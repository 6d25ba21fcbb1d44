"""The rooms, stacks and tables that a network is trained on: mostly as real play mixes them, and some far from it."""

import math
from typing import Any, Final

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from solver.game.formats import FANTASY_CARDS
from solver.game.rules import Rules, parse_rules
from solver.policy import records as r
from solver.policy.engine import new_table
from solver.policy.room import STACKS

_NO_MORE_FOR_TRIPS: Final = {"fantasy_entry": [14, 15, 16, 16]}
# By network: a weight, a format and its house rules.
_KNOWN_ROOMS: Final[dict[str, list[tuple[int, str, dict[str, Any]]]]] = {
    "pineapple": [
        (5, "ultimate", {}),
        (2, "ultimate", _NO_MORE_FOR_TRIPS),
        (3, "progressive", {}),
        (2, "progressive", _NO_MORE_FOR_TRIPS),
        (4, "pineapple", {}),
    ],
    "jokers": [(6, "jokers", {}), (1, "progressive", {"jokers": True}), (1, "pineapple", {"jokers": True})],
    "deuce": [(1, "deuce", {}), (1, "deuce", {"wheel": 8})],
    "classic": [(8, "classic", {}), (1, "classic", {"jokers": True})],
}
_ODD_SHARE: Final = 0.25  # of rooms
_ODD_RULE_CHANCE: Final = 0.35  # for each rule of an odd room
_STACK_SHARE: Final = 0.3
_STACK_WEIGHTS: Final = np.array([1 + 2 * (5 <= stack <= 60) + 6 * (stack == 20) for stack in STACKS[:-1]])
_MULTIWAY_SHARE: Final = 0.34
_FANTASY_SHARE: Final = 0.22  # of the seats after the first, heads-up; an opponent's open board teaches more


def random_room(network: str, random: Generator) -> Rules:
    weights = np.array([weight for weight, *_ in _KNOWN_ROOMS[network]])
    _, key, house = _KNOWN_ROOMS[network][random.choice(len(weights), p=weights / weights.sum())]
    if random.random() < _ODD_SHARE:
        odd = _odd_rules(parse_rules(key, house), random)
        house = house | {name: rule for name, rule in odd.items() if random.random() < _ODD_RULE_CHANCE}
        trips = house.get("top_trips", parse_rules(key).top_trips)
        house["top_trips"] = [max(pay, house.get("top_pairs", [9])[-1]) for pay in trips]
    return parse_rules(key, house)


def _odd_rules(usual: Rules, random: Generator) -> dict[str, Any]:
    def chart(pays: tuple[int, ...], more: float = 0) -> list[int]:
        scaled = (np.array(pays) + more) * random.uniform(0.3, 2.2) * random.uniform(0.7, 1.3, len(pays))
        return list(np.maximum.accumulate(np.rint(scaled).clip(0, 100).astype(int)).tolist())

    counts = FANTASY_CARDS[: -1 if usual.format.low_middle else None]
    ladder = np.sort(random.choice(counts, 4) * (random.random(4) > 0.12))
    prices = np.sort(random.uniform(0, 1, len(FANTASY_CARDS))) * random.choice([0, 15, 30, 45, 70])
    return {
        "fantasy_entry": ladder.tolist(),
        "fantasy_stay": ("same", 14, 15)[random.integers(3)],
        "fantasy_values": dict(zip(map(str, FANTASY_CARDS), prices.round(1).tolist(), strict=True)),
        "stay_on_middle_full_house": not usual.stay_on_middle_full_house,
        "top_pairs": chart(usual.top_pairs, random.choice([-2, 0, 1, 4])),
        "top_trips": chart(usual.top_trips),
        "middle_royalties": chart(usual.middle_royalties, random.choice([-2, 0, 0, 1])),
        "bottom_royalties": chart(usual.bottom_royalties, random.choice([0, 0, 1])),
        "scoop": int(random.integers(10)),
        "wheel": int(random.integers(4, 25)),
    }


def random_stack(random: Generator) -> float:
    if random.random() >= _STACK_SHARE:
        return math.inf
    return STACKS[random.choice(len(_STACK_WEIGHTS), p=_STACK_WEIGHTS / _STACK_WEIGHTS.sum())]


def random_tables(rules: Rules, stack: float, hands: int, random: Generator) -> NDArray[Any]:
    game, tables = rules.format, np.full(hands, new_table(2, stack))
    multiway = random.random(hands) < _MULTIWAY_SHARE
    tables["players"][multiway] = random.integers(3, game.max_players + 1, multiway.sum())
    hidden = random.random((hands, r.MOST_SEATS)) < _FANTASY_SHARE * (1 + multiway[:, None] / 2)
    hidden[:, 0] = False
    tables["seats"]["fantasy"] = hidden * random.choice(game.fantasy_counts or [0], hidden.shape)
    return tables
