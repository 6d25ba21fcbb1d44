"""The exact Fantasyland search: its speed, and its stay rates and royalties beside the published ones."""

import time

import numpy as np

import solver
from solver.game.rules import default_rules
from solver.policy.engine import build_engine, new_table, thread_record
from solver.policy.weights import shipped_weights
from solver.search.fantasyland import SEARCH, find_settings
from solver.search.judges import FantasylandJudge
from tests.solver.deals import shuffled, text_of

DEALS = 10_000
TIMED = 300
# Stay rates from morip0126/ofc-solver, a million deals each.
PUBLISHED = {
    "ultimate": {13: 0.059, 14: 0.105, 15: 0.195, 16: 0.347, 17: 0.548},
    "jokers": {14: 0.377, 15: 0.497, 16: 0.639, 17: 0.777},
}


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
