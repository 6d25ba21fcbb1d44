"""Fantasyland: the exact search beside published figures, and its prices beside play."""

import itertools
import time

import numpy as np

import solver
from solver.game.rules import default_rules, parse_rules
from solver.policy.engine import build_engine, engine_for, new_table, thread_record
from solver.policy.weights import shipped_weights
from solver.search.fantasyland import SEARCH, find_settings
from solver.search.judges import FantasylandJudge
from solver.training.fantasy_values import measure_fantasy_values
from solver.training.games import play_tables, points_won
from tests.solver.deals import shuffled, text_of

DEALS = 10_000
TIMED = 300
# Stay rates from morip0126/ofc-solver, a million deals each.
PUBLISHED = {
    "ultimate": {13: 0.059, 14: 0.105, 15: 0.195, 16: 0.347, 17: 0.548},
    "jokers": {14: 0.377, 15: 0.497, 16: 0.639, 17: 0.777},
}
ROOMS = [
    ("pineapple", {"stay_on_middle_full_house": True}),
    ("pineapple", {"fantasy_entry": [15, 15, 15, 15]}),
    ("pineapple", {"jokers": True}),
    ("ultimate", {"fantasy_entry": [14, 15, 16, 16]}),
    ("progressive", {"fantasy_entry": [13, 14, 15, 15], "scoop": 6, "bottom_royalties": [0, 2, 4, 6, 8, 10, 20]}),
    ("deuce", {"wheel": 8}),
]


def _best_finishes(key: str, cards: int, stay_value: float) -> np.ndarray:
    """Against a fouled board only royalties and the stay count."""
    engine, search, table = (
        build_engine(default_rules(key), shipped_weights(key).arrays),
        thread_record(SEARCH),
        new_table(2),
    )
    engine["stay_cards"][cards], engine["fantasy_value"][cards] = cards, stay_value
    table["seats"][1]["placed"], table["seats"][1]["finish"]["fouled"] = 13, 1
    finishes = []
    for seed in range(DEALS):
        find_settings(engine, search, table, 0, sum(shuffled(key, seed)[:cards]), 1, 0.0, False)
        finishes.append(search["found"]["finish"][0].copy())
    return np.array(finishes)


def _milliseconds(key: str, cards: int, wanted: int) -> float:
    """Against a strong finished board; with jokers, the hand holds both."""
    seconds = 0.0
    for seed in range(TIMED):
        deck = shuffled(key, seed, jokers_within=cards)
        theirs = solver.solve({"format": key, "hand": text_of(deck[-14:]), "effort": "instant", "top": 1})
        request = {"format": key, "hand": text_of(deck[:cards]), "opponents": [theirs["candidates"][0]["board"]]}
        judge = FantasylandJudge(solver.parse_request(request).position)
        judge.table  # noqa: B018  # built before the clock starts
        started = time.process_time()
        judge.best_settings(wanted)
        seconds += time.process_time() - started
    return 1000 * seconds / TIMED


def search() -> None:
    print("deck | cards | can stay | published | mean of the best royalties | ms for the best | ms for the best six")
    for key, published in PUBLISHED.items():
        for cards, rate in published.items():
            stays = (_best_finishes(key, cards, 1000)["next_fantasy"] > 0).mean()
            royalties = _best_finishes(key, cards, 0)["royalties"].mean()
            times = " | ".join(f"{_milliseconds(key, cards, wanted):.2f}" for wanted in (1, 6)) if cards > 13 else ""
            print(f"{key} | {cards} | {stays:.1%} | {rate:.1%} | {royalties:.1f} | {times}", flush=True)


def _session_points(key: str, cards: int, count: int) -> np.ndarray:
    """From one player's Fantasyland until nobody is in one, which leaves the two level. No price is counted."""
    engine, points = engine_for(default_rules(key)), np.zeros(count)
    playing, fantasy = np.arange(count), np.tile([cards, 0], (count, 1))
    for hand in itertools.count():
        tables = np.full(len(playing), new_table(2))
        tables["seats"]["fantasy"][:, :2] = fantasy
        outcomes = play_tables(engine, engine, tables, 1000 * cards + hand)
        points[playing] += points_won(outcomes, with_fantasy=False)
        fantasy = outcomes["finishes"]["next_fantasy"][:, :2]
        playing, fantasy = playing[fantasy.any(axis=1)], fantasy[fantasy.any(axis=1)]
        if not len(playing):
            break
    return points


def sessions(size: int = 20_000, key: str = "jokers") -> None:
    print(f"cards | price | points won over {size:,} sessions in which every Fantasyland is dealt ({key})")
    for cards, price in default_rules(key).fantasy_values:
        points = _session_points(key, cards, size)
        print(f"{cards} | {price} | {points.mean():.1f} ± {1.96 * points.std() / size**0.5:.1f}", flush=True)


def prices(size: int = 40_000) -> None:
    print(f"room | cards | by arithmetic | measured over {size:,} hands")
    for key, house in ROOMS:
        rules = parse_rules(key, house)
        measured = measure_fantasy_values(engine_for(rules), rules, size, seed=50)
        for cards, price in rules.fantasy_values:
            found = f"{measured.values[cards]:.2f} ± {measured.ci95[cards]:.2f}"
            print(f"{key} {house} | {cards} | {price} | {found}", flush=True)
