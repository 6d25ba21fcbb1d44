"""The points a hand that rollouts gain on instant play."""

import random
import time
from collections.abc import Iterator
from itertools import islice

import numpy as np

import solver
from solver.game.board import Board
from solver.game.record import HandRecord, play_out, shuffled_deck
from solver.game.rules import default_rules
from solver.request import SolveRequest
from solver.training.estimate_errors import NEAR

ROLLOUTS = 400
WITHIN = 3  # points of the favourite, for each opponent
# The format, each seat's Fantasyland cards, and the stack.
TABLES = {
    "pineapple": ("pineapple", (0, 0), None),
    "pineapple-stack": ("pineapple", (0, 0), 10),
    "progressive": ("progressive", (0, 0), None),
    "ultimate": ("ultimate", (0, 0), None),
    "ultimate-3": ("ultimate", (0, 0, 0), None),
    "ultimate-fantasy": ("ultimate", (0, 15), None),
    "jokers": ("jokers", (0, 0), None),
    "jokers-3": ("jokers", (0, 0, 0), None),
    "deuce": ("deuce", (0, 0), None),
    "classic": ("classic", (0, 0), None),
}


def _gain(opinion: solver.Result, rng: random.Random) -> float:
    """Rollouts choose among the best few sets, and fresh ones judge the choice, so that luck is no gain."""
    position, favourite = opinion.position, opinion.best.board
    near = [each.board for each in opinion.distinct[:NEAR] if each.loss < WITHIN * len(position.opponents)]

    def rolled_out(*boards):
        return solver.analyse(SolveRequest(position, only=boards, rollouts=ROLLOUTS, seed=rng.getrandbits(31) + 2))

    if len(near) < 2 or not opinion.best.is_estimate or (chosen := rolled_out(*near).best.board) == favourite:
        return 0.0
    judged = rolled_out(favourite, chosen)
    return judged.candidate_for(chosen).ev - judged.candidate_for(favourite).ev


def _hands(name: str) -> Iterator[tuple[np.ndarray, list[float]]]:
    """For each hand, the gain on each street, and the seconds that each instant took."""
    key, fantasy, stack = TABLES[name]
    rules, rng = default_rules(key), random.Random(1)

    def choose(seat, position):
        started = time.process_time()
        opinion = solver.estimate(position, top=16)
        if not position.in_fantasy:
            seconds.append(time.process_time() - started)
            by_street[position.street] += _gain(opinion, rng) / fantasy.count(0) / len(position.opponents)
        return opinion.best.board

    while True:
        by_street, seconds = np.zeros(len(rules.format.street_counts) - 1), []
        play_out(HandRecord(rules, fantasy, stack=stack), shuffled_deck(rules, rng), choose)
        yield by_street, seconds


def headroom(size: int = 800, tables: tuple[str, ...] = tuple(TABLES)) -> None:
    print(f"table | points a hand for each opponent, over {size} hands | by street | median ms of instant")
    for name in tables:
        gains, seconds = zip(*islice(_hands(name), size), strict=True)
        totals, streets = np.sum(gains, axis=1), " ".join(f"{mean:.3f}" for mean in np.mean(gains, axis=0))
        margin, median = 1.96 * totals.std(ddof=1) / size**0.5, 1000 * np.median(np.concatenate(seconds))
        print(f"{name} | {totals.mean():.3f} ± {margin:.3f} | {streets} | {median:.0f}", flush=True)


def _won_back(position, rng: random.Random) -> tuple[Board, float]:
    """The bare network's set, and what rollouts say that looking ahead gains on it."""
    bare, ahead = (solver.estimate(position, top=1, look_ahead=wanted).best for wanted in (False, True))
    if position.representative(bare.board) == position.representative(ahead.board):
        return bare.board, 0.0
    both = SolveRequest(position, only=(bare.board, ahead.board), rollouts=ROLLOUTS, seed=rng.getrandbits(31) + 2)
    judged = solver.analyse(both)
    return bare.board, judged.candidate_for(ahead.board).ev - judged.candidate_for(bare.board).ev


def look_ahead(size: int = 800, tables: tuple[str, ...] = tuple(TABLES)) -> None:
    """Far cheaper than `headroom`, as only the sets that change are rolled out."""
    print(f"table | points a hand that looking ahead gains on the bare network, for each opponent, over {size} hands")
    for name in tables:
        key, fantasy, stack = TABLES[name]
        rules, rng, totals = default_rules(key), random.Random(1), np.zeros((size, 1))
        for total in totals:

            def choose(seat, position, total=total, rng=rng):
                board, gain = _won_back(position, rng)
                total += gain / len(position.opponents)
                return board

            play_out(HandRecord(rules, fantasy, stack=stack), shuffled_deck(rules, rng), choose)
        totals /= fantasy.count(0)
        print(f"{name} | {totals.mean():.3f} ± {1.96 * totals.std(ddof=1) / size**0.5:.3f}", flush=True)
