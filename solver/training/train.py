"""Trains one format's policy by self-play: fitted value iteration, alternated with measuring Fantasyland."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.game.formats import Format
from solver.game.rules import Rules, default_rules
from solver.policy import layout
from solver.policy import records as r
from solver.policy.engine import build_engine, new_table, set_rewards, set_weights, thread_record
from solver.policy.weights import Arrays, Weights
from solver.training.fantasy_values import measure_fantasy_values, row_ratings
from solver.training.games import self_play_rates
from solver.training.learning import Learner, fresh_weights
from solver.training.selfplay import EXAMPLES, LUCK_EXAMPLES, POOL, STUDIO, play_for_luck, play_for_values

HANDS_A_ROUND: Final = 500
_MOST_EXAMPLES_A_HAND: Final = 9 * r.MOST_SEATS * (r.MOST_SEATS - 1)
_BATCH: Final = 512
_REPLAYS: Final = 8  # how often an example is learnt from, on average
_MEMORY: Final = 1_000_000
_ROUNDS_A_REPORT: Final = 50
_MEASURE_AT: Final = (0.1, 0.3, 0.6)  # the shares of the run after which Fantasyland is measured again
_HANDS_A_MEASURE: Final = 16_000  # shared by the card counts
_TRUST_A_ROUND: Final = 0.04  # weights that began without the counted endings make room for them little by little
_LUCK_RATE: Final = 3e-3
_STACKED_FROM: Final = 0.3  # the share of the run that learns the ordinary game first
_STACKED_SHARE: Final = 0.08
_MULTIWAY_SHARE: Final = 0.3  # as in real hands
_FANTASY_SHARE: Final = 0.2  # of the seats after the first


@dataclass(frozen=True)
class Plan:
    format_key: str
    hands: int
    luck_hands: int
    rate: float = 1e-3
    seed: int = 1


class _Memory:
    """The latest examples, in a ring."""

    def __init__(self, dtype: np.dtype[Any], size: int) -> None:
        self._examples, self._stages, self._added = np.zeros(size, dtype), np.zeros(size, np.uint8), 0
        self._bytes = self._examples.view(np.uint8).reshape(size, -1)  # NumPy copies records field by field

    def add(self, examples: NDArray[Any]) -> None:
        places = (self._added + np.arange(len(examples))) % len(self._examples)
        self._bytes[places] = examples.view(np.uint8).reshape(len(examples), -1)
        self._stages[places] = examples["stage"]
        self._added += len(examples)

    def batch(self, random: np.random.Generator) -> NDArray[Any]:
        places = random.integers(min(self._added, len(self._examples)), size=_BATCH)
        return self._bytes[places[self._stages[places].argsort(kind="stable")]].view(self._examples.dtype)[:, 0]


def _random_tables(game: Format, random: np.random.Generator) -> NDArray[Any]:
    tables = np.full(HANDS_A_ROUND, new_table(2))
    multiway = random.random(HANDS_A_ROUND) < _MULTIWAY_SHARE
    tables["players"][multiway] = random.integers(3, game.max_players + 1, multiway.sum())
    hidden = random.random((HANDS_A_ROUND, r.MOST_SEATS)) < _FANTASY_SHARE * (1 + multiway[:, None])
    hidden[:, 0] = False
    tables["seats"]["fantasy"] = hidden * random.choice(game.fantasy_counts, hidden.shape)
    return tables


def _points_a_unit(rules: Rules) -> float:
    """Keeps the network's outputs near 1, however much a format's Fantasyland is worth."""
    return max(8.0, 0.6 * float(np.mean([points for _, points in rules.fantasy_values])))


def _first_weights(rules: Rules, start: Arrays | None, random: np.random.Generator) -> Arrays:
    weights = {name: array.copy() for name, array in (start or fresh_weights(random)).items()}
    weights["units"] = np.array([_points_a_unit(rules)] * 3 + [1, 1], np.float32)
    weights["trust"] = np.maximum(weights.get("trust", 0), _TRUST_A_ROUND)  # with none, endings are not counted
    if start and rules.format.place_cards == 1 and not start["first"][layout.TURN_AT + layout.TURN_FEATURES].any():
        # The start never stopped on an even count of cards; its neighbours are a better guess than nothing.
        turns = weights["first"][layout.TURN_AT :].reshape(r.STAGES, layout.TURN_FEATURES, r.HIDDEN)
        turns[1::2] = turns[:-1:2]
        for name in weights:
            if name.startswith("value_"):
                weights[name][1::2] = weights[name][:-1:2]
    return weights


class SelfPlay:
    def __init__(self, plan: Plan, start: Arrays | None, report: Callable[[str], None]) -> None:
        self.plan, self.report, self.round = plan, report, 0
        self.rules = default_rules(plan.format_key)
        self.random = np.random.default_rng(plan.seed)
        self.learner = Learner(_first_weights(self.rules, start, self.random))
        self.engine = build_engine(self.rules, self.learner.weights())
        self.studio = r.new_record(STUDIO)
        self.studio["heat"] = _points_a_unit(self.rules) / 8

    def train(self, checkpoint: Path) -> Weights:
        """Resumes from `checkpoint` if it holds this plan's run, and saves to it with each report."""
        self._resume(checkpoint)
        rounds = math.ceil(self.plan.hands / HANDS_A_ROUND)
        memory = _Memory(EXAMPLES, min(_MEMORY, self.plan.hands * 2))
        losses = []
        self._measure_fantasyland(POOL, revalue=False)
        while self.round < rounds:
            rate = self.plan.rate * min((self.round + 1) / 10, 1.01 - self.round / rounds)
            self.studio["stacked_share"] = _STACKED_SHARE * (self.round >= _STACKED_FROM * rounds)
            self.learner.trust = min(self.learner.trust + _TRUST_A_ROUND, 1)
            losses += self._play_and_learn(play_for_values, EXAMPLES, memory, self.learner.learn_values, rate)
            set_weights(self.engine, self.learner.weights())
            self.round += 1
            if self.round in [round(share * rounds) for share in _MEASURE_AT]:
                self._measure_fantasyland(min(self.plan.hands, _HANDS_A_MEASURE), revalue=True)
            if self.round % _ROUNDS_A_REPORT == 0 or self.round == rounds:
                self._report_play(float(np.mean(losses)))
                self._save(checkpoint)
                losses = []
        self._train_luck()
        return Weights.of(self.learner.weights())

    def _train_luck(self) -> None:
        rounds = math.ceil(self.plan.luck_hands / HANDS_A_ROUND)
        memory, left = _Memory(LUCK_EXAMPLES, _MEMORY // 16), [1.0]
        for number in range(rounds):
            rate = _LUCK_RATE * min((number + 1) / 5, 1.01 - number / rounds)
            left = self._play_and_learn(play_for_luck, LUCK_EXAMPLES, memory, self.learner.learn_luck, rate)
        self.report(f"Luck explains {1 - np.mean(left):.0%} of a draw's variance.")

    def _play_and_learn(
        self, play: Callable[..., int], dtype: np.dtype[Any], memory: _Memory, learn: Callable[..., float], rate: float
    ) -> list[float]:
        tables, seed = _random_tables(self.rules.format, self.random), int(self.random.integers(2**62))
        examples = np.empty(HANDS_A_ROUND * _MOST_EXAMPLES_A_HAND, dtype)
        count = play(self.engine, thread_record(), self.studio, tables, seed, examples)
        memory.add(examples[:count])
        return [learn(memory.batch(self.random), rate) for _ in range(math.ceil(count * _REPLAYS / _BATCH))]

    def _measure_fantasyland(self, hands: int, revalue: bool) -> None:
        """Refreshes the boards that stand in for hidden opponents and, if `revalue`, what Fantasyland is worth."""
        counts = self.rules.format.fantasy_counts
        measured = measure_fantasy_values(self.engine, self.rules, max(hands // len(counts), POOL), self.round * 100)
        if revalue:
            self.rules = self.rules.with_fantasy_values(measured.values)
            beats, legal_share = row_ratings(measured)
            self.learner.others |= {"beats": beats, "legal_share": np.array(legal_share)}
            set_rewards(self.engine, self.rules)
            self.report(
                "Fantasyland: " + ", ".join(f"{cards} cards {value:.1f}" for cards, value in measured.values.items())
            )
        for cards in counts:
            pool = self.studio["pool"][cards]
            pool[:] = measured.outcomes[cards]["finishes"][:POOL, 0]
            pool["fantasy_value"] = self.engine["fantasy_value"][pool["next_fantasy"]]

    def _report_play(self, loss: float) -> None:
        rates = self_play_rates(self.engine, 4000, self.plan.seed)
        self.report(
            f"{self.round * HANDS_A_ROUND:,} hands: error {math.sqrt(loss):.3f}, royalties {rates['royalties']:.2f}, "
            f"fouls {rates['foul_rate']:.1%}, Fantasyland {rates['fantasy_rate']:.1%}, "
            f"active units {self.learner.activity:.0%}"
        )

    def _save(self, checkpoint: Path) -> None:
        values = np.array([self.rules.fantasy_value(cards) for cards in self.rules.format.fantasy_counts], float)
        run = {"plan": np.array(repr(self.plan)), "round": np.array(self.round), "fantasy_values": values}
        Weights.of(self.learner.weights() | run).write(checkpoint)

    def _resume(self, checkpoint: Path) -> None:
        saved = Weights.read(checkpoint).arrays if checkpoint.exists() else {}
        if str(saved.get("plan")) == repr(self.plan):
            values = dict(zip(self.rules.format.fantasy_counts, saved["fantasy_values"].tolist(), strict=True))
            self.round, self.rules = int(saved["round"]), self.rules.with_fantasy_values(values)
            self.random = np.random.default_rng([self.plan.seed, self.round])
            self.learner = Learner(saved)
            self.engine = build_engine(self.rules, saved)
            self.report(f"Resuming after {self.round * HANDS_A_ROUND:,} hands.")
