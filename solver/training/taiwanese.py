"""Trains the Taiwanese policy: it learns each setting's points against itself, as it slowly improves."""

from collections.abc import Callable
from typing import Final

import numpy as np

from solver.game.cards import NATURALS
from solver.policy.dealing import reseed, shuffle, take
from solver.policy.engine import thread_record
from solver.policy.jit import inline, kernel
from solver.policy.records import Array, Work
from solver.policy.weights import Weights
from solver.search import taiwanese as t

_HANDS_A_STEP: Final = 4000
_RATE: Final = 0.25
_SHARED_ERROR_IGNORED: Final = 0.8  # the luck of a deal mostly moves all its settings together
_DAMPING: Final = 300  # keeps the weight of a rarely met feature from leaping


@inline
def _blame(errors: Array, feature: int, error: float) -> None:
    errors[feature, 0] += error
    errors[feature, 1] += 1


@kernel
def _gather_errors(
    game: t.Game, work: Work, deal: t.TaiwaneseDeal, seed: int, step: int, stacks: Array, sample: Array, errors: Array
) -> None:
    """Adds to `errors` (FEATURES, 2) each feature's summed error, and the times it was met."""
    reseed(work, seed, step)
    hand = deal.own
    for _ in range(_HANDS_A_STEP):
        shuffle(work, NATURALS, deal.deck)
        cards = take(deal.deck, 0, t.HELD)
        t.value_settings(game, hand, cards)
        sample[:] = 0
        t.play_deal(game, work, deal, NATURALS & ~cards, stacks, sample)
        shared = 0.0
        for at in range(t.SETTINGS):
            for column in range(t.STACK_ADJUSTMENT):
                hand.values[at] -= sample[at, column]
            shared += hand.values[at] / t.SETTINGS
        for at in range(t.SETTINGS):
            top, middle, bottom = game.settings[at]
            error = hand.values[at] - _SHARED_ERROR_IGNORED * shared
            _blame(errors, hand.top_features[top], error)
            _blame(errors, hand.middle_features[middle], error)
            for within in range(t.FOUR_FEATURES):
                _blame(errors, hand.bottom_features[bottom, within], error)


def train_taiwanese(hands: int, seed: int, report: Callable[[str], None]) -> Weights:
    game, steps = t.build_game(np.zeros(t.FEATURES)), max(hands // _HANDS_A_STEP, 1)
    for step in range(steps):
        errors = np.zeros((t.FEATURES, 2))
        no_stacks, sample = np.full(2, np.inf), np.zeros((t.SETTINGS, t.COLUMNS))
        _gather_errors(game, thread_record(), thread_record(t.DEAL), seed, step, no_stacks, sample, errors)
        game["weights"] -= _RATE * (1 - step / steps) ** 2 * errors[:, 0] / (errors[:, 1] + _DAMPING)
        if (step + 1) % 250 == 0:
            report(f"{(step + 1) * _HANDS_A_STEP:,} hands")
    return Weights.of({"weights": game["weights"].astype(np.float32)})
