"""What Fantasyland is worth.

For each card count, F = (the mean row points and royalty net of a blind Fantasyland hand against a normal one)
+ (the value of its stay) - (the value of the opponent's entry). With the play fixed that is a linear system; the play
depends on F in turn, so measuring and playing alternate.
"""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver.game.rules import FANTASY_VALUES_FILE, Rules
from solver.policy.engine import engine_for
from solver.policy.records import ROWS, Engine
from solver.policy.shapes import STRENGTHS
from solver.training.games import play_hands, points_won


@dataclass(frozen=True)
class Measurement:
    values: dict[int, float]
    ci95: dict[int, float]
    outcomes: dict[int, NDArray[Any]]


def measure_fantasy_values(engine: Engine, rules: Rules, hands: int, seed: int) -> Measurement:
    counts = rules.format.fantasy_counts
    outcomes = {cards: play_hands(engine, engine, hands, seed + cards, cards) for cards in counts}
    points = np.array([points_won(outcomes[cards], with_fantasy=False) for cards in counts])
    # [count played, hand, count earned]: +1 for a stay, -1 for the opponent's entry
    following = np.array([outcomes[cards]["finishes"]["next_fantasy"][:, :2] for cards in counts])[..., None] == counts
    earned = following[:, :, 0].astype(float) - following[:, :, 1]
    repeats = np.linalg.inv(np.eye(len(counts)) - earned.mean(axis=1))
    values = repeats @ points.mean(axis=1)
    ci95 = 1.96 * np.sqrt(repeats**2 @ (points + earned @ values).var(axis=1) / hands)
    return Measurement(
        dict(zip(counts, values.tolist(), strict=True)), dict(zip(counts, ci95.tolist(), strict=True)), outcomes
    )


def settle_fantasy_values(rules: Rules, hands: int, seed: int) -> Measurement:
    """With the shipped weights: short runs find the fixed point, and a long one measures it."""
    for trial in (1, 2):
        rough = measure_fantasy_values(engine_for(rules), rules, max(hands // 10, 100), seed + 100 * trial)
        rules = rules.with_fantasy_values({cards: max(points, 0) for cards, points in rough.values.items()})
    return measure_fantasy_values(engine_for(rules), rules, hands, seed)


def row_ratings(measurement: Measurement) -> tuple[NDArray[np.float32], float]:
    """How often each strength beats the policy's legal row (a tie counts half), and how often its board is legal."""
    boards = np.concatenate([outcomes["finishes"][:, 1] for outcomes in measurement.outcomes.values()])
    legal = boards["strengths"][boards["fouled"] == 0]
    # A sliver for every strength, so that of two rows that beat all boards seen, the stronger is still preferred.
    seen = np.array([np.bincount(legal[:, which], minlength=STRENGTHS) for which in range(ROWS)]) + 0.01
    beats = (seen.cumsum(axis=1) - seen / 2) / seen.sum(axis=1, keepdims=True)
    return beats.astype(np.float32), len(legal) / len(boards)


def ship_fantasy_values(format_key: str, measurement: Measurement) -> None:
    shipped = json.loads(FANTASY_VALUES_FILE.read_text(encoding="utf-8"))
    shipped[format_key] = {
        str(cards): {
            "value": round(value, 1),
            "ci95": round(measurement.ci95[cards], 2),
            "hands": len(measurement.outcomes[cards]),
        }
        for cards, value in measurement.values.items()
    }
    FANTASY_VALUES_FILE.write_text(json.dumps(shipped, indent=2) + "\n", encoding="utf-8")
