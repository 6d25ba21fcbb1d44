"""Fits a format's network to a room's Fantasyland, with no training. The format's own game leaves it as it is."""

import numpy as np

from solver.game.formats import FORMATS
from solver.game.rules import Rules, default_rules, measured_fantasyland
from solver.policy import layout
from solver.policy import records as r
from solver.policy.weights import Arrays

_HEAD_ARRAYS = ("value_out", "value_out_bias", "luck_out", "luck_out_bias")


def adapted(weights: Arrays, rules: Rules) -> Arrays:
    if rules.is_usual:
        return weights
    return _revalued(weights, rules) | {"first": _facing_new_counts(weights, rules)}


def entry_prices(rules: Rules) -> list[tuple[float, float, float]]:
    """For each hand on top that enters in the format's own game: its rate, its usual price, and its price here."""
    usual, measured = default_rules(rules.format.key), measured_fantasyland(rules.format.key)
    ladder = usual.format.fantasy_entry
    return [
        (
            measured[str(before)]["entry_rate"] / ladder.count(before),
            usual.fantasy_value(before),
            rules.fantasy_value(now),
        )
        for before, now in zip(ladder, rules.format.fantasy_entry, strict=True)
        if before
    ]


def _revalued(weights: Arrays, rules: Rules) -> Arrays:
    """The network knows an entry's usual worth and its chance. A line through the prices mixes those into the new."""
    rates, before, now = np.array(entry_prices(rules)).T
    slope, flat = np.polyfit(before, now, 1, w=np.sqrt(rates)) if np.ptp(before) else (now.mean() / before[0], 0.0)
    units = weights["units"]
    points = [r.EV_HEAD, r.FANTASY_NET_HEAD]
    mixer = np.eye(r.HEADS, dtype=np.float32)
    mixer[points, r.FANTASY_NET_HEAD] = slope - 1, slope
    mixer[points, r.FANTASY_RATE_HEAD] = flat * units[r.FANTASY_RATE_HEAD] / units[r.EV_HEAD]
    revalued = dict(weights)
    for name in _HEAD_ARRAYS:
        by_head = weights[name].reshape(*weights[name].shape[:-1], r.HEADS, -1)
        revalued[name] = (mixer @ by_head).reshape(weights[name].shape)
    revalued["value_out_bias"][:, points] -= flat * rates.sum() / units[r.EV_HEAD]  # the opponent's entries
    return revalued


def _facing_new_counts(weights: Arrays, rules: Rules) -> r.Array:
    """An opponent with a number of cards that the network never met looks like one with the nearest that it did."""
    first, known = weights["first"].copy(), FORMATS[rules.format.key].fantasy_counts
    turns = first[layout.TURN_AT :].reshape(r.STAGES, -1, r.MOST_SEATS - 1, r.HIDDEN)
    for cards in rules.format.fantasy_counts:
        turns[:, cards - layout.FANTASY_STANDING] = turns[
            :, min(known, key=lambda met: abs(met - cards)) - layout.FANTASY_STANDING
        ]
    return first
