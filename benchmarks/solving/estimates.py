"""How far estimates are from rollouts, and how well they know it."""

import random
from collections import defaultdict

import numpy as np

from solver.game.record import HandRecord
from solver.game.rules import default_rules
from solver.search.accuracy import error_of
from solver.training.estimate_errors import NEAR, Gap, held, measure_gaps, positions_met, sample_gaps


def _near_error(gaps: list[Gap]) -> float:
    """The root mean square over the nearest sets, less the rollouts' noise."""
    squares = [gap.error**2 - (gap.noise / 1.96) ** 2 for gap in gaps if gap.rank < NEAR] or [0]
    return max(np.mean(squares), 0) ** 0.5


def estimates(size: int = 1000) -> None:
    """On other positions than those that the shipped errors were fitted to."""
    groups = defaultdict(list)
    for gap in sample_gaps(size, seed=2):
        for group in ("all", *gap.traits):
            groups[group].append(gap)
    print("trait | gaps | held by estimate_error | error of the nearest sets")
    for name, gaps in sorted(groups.items()):
        share = held(gaps, np.array([error_of(gap.traits, gap.unit) for gap in gaps])).mean()
        print(f"{name} | {len(gaps)} | {share:.1%} | {_near_error(gaps):.2f}")


def openings(size: int = 150) -> None:
    print(f"format | error of the nearest sets in {size} heads-up openings, bare | looking ahead")
    for key in ("pineapple", "ultimate", "jokers"):
        rules, rng, gaps = default_rules(key), random.Random(1), []
        for number in range(size):
            gaps += measure_gaps(positions_met(HandRecord(rules, (0, 0)), rng)[number % 2], rng)
        errors = (_near_error([gap for gap in gaps if gap.look_ahead == wanted]) for wanted in (False, True))
        print(key, *(f"{error:.2f}" for error in errors), sep=" | ", flush=True)
