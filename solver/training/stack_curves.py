"""Fits the curves of `policy/stacks.py` to hands that the shipped policy plays."""

import numpy as np
from numpy.typing import NDArray

from solver.game.formats import FORMATS
from solver.game.rules import Rules, default_rules
from solver.policy import records as r
from solver.policy.engine import engine_for, new_table
from solver.policy.features import OPENING_CARDS
from solver.policy.stacks import CURVES_FILE, PLAIN_CURVE
from solver.policy.weights import Weights
from solver.training.games import many, play_tables

Floats = NDArray[np.float64]

_STEPS = 5
_SMOOTHING = 0.02  # for each hand: holds a weight that the hands say little of near that of the level above


def ship_stack_curves(hands: int, seed: int) -> None:
    keys = [key for key, game in FORMATS.items() if not game.is_taiwanese]
    curves = {key: fit_stack_curves(default_rules(key), hands, seed).astype(np.float32) for key in keys}
    Weights.of(curves).write(CURVES_FILE)


def fit_stack_curves(rules: Rules, hands: int, seed: int) -> Floats:
    """(facing Fantasyland, STAGES, STACK_LEVELS, CURVE)."""
    curves = np.tile(PLAIN_CURVE, (2, r.STAGES, r.STACK_LEVELS, 1))
    for facing in (0, 1):
        opinions, nets = _played(rules, rules.format.fantasy_counts if facing else (0, 0), hands, seed)
        for placed in rules.format.street_counts[1:]:
            stage = placed - OPENING_CARDS
            # The second seat's last move is scored outright, so that stage learns from the first seat alone.
            used = slice(len(nets) // 2 if stage == r.STAGES - 1 and not facing else None)
            inputs, levels = np.insert(opinions[used, stage], r.HEADS, 1, axis=1), curves[facing, stage]
            for level in reversed(range(r.STACK_LEVELS - 1)):
                levels[level] = _fitted(inputs, nets[used], 2.0**level, levels[level + 1])
    return curves


def _played(rules: Rules, facing: tuple[int, ...], hands: int, seed: int) -> tuple[Floats, Floats]:
    """A share of the hands against each number of Fantasyland cards, the player's seat alternating."""
    engine, each = engine_for(rules), hands // len(facing)
    opinions, nets = np.zeros((len(facing), each, r.STAGES, r.HEADS)), np.zeros((len(facing), each))
    for number, cards in enumerate(facing):
        table, player = new_table(2), number % 2
        table["seats"][1 - player]["fantasy"] = cards
        nets[number] = play_tables(engine, engine, many(table, each), seed + number, player, opinions[number])["paid"]
    return opinions.reshape(-1, r.STAGES, r.HEADS), nets.ravel()


def _fitted(inputs: Floats, nets: Floats, stack: float, start: Floats) -> Floats:
    """Logistic regression of the capped net, by Newton's method with a damped step."""
    curve, targets = start / 2 if stack < 16 else start.copy(), nets.clip(-stack, stack)
    surprises = nets - inputs[:, r.EV_HEAD]  # these average zero, so taking their share off only removes noise
    targets -= surprises * (surprises @ targets) / (surprises @ surprises)
    ridge = _SMOOTHING * len(nets) * np.eye(r.CURVE)
    for _ in range(_STEPS):
        shares = np.tanh(inputs @ curve / stack)
        slopes = np.maximum(1 - shares**2, 0.05)
        pull = inputs.T @ (targets - stack * shares) + ridge @ (start - curve)
        curve += np.linalg.solve(inputs.T @ (inputs * slopes[:, None]) + ridge, pull)
    return curve
