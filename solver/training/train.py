"""Trains a network by self-play: fitted value iteration, over many rooms."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.game.rules import default_rules
from solver.policy import records as r
from solver.policy.engine import build_engine, head_units, new_table, thread_record
from solver.policy.room import room_inputs
from solver.policy.weights import Arrays, Weights
from solver.search.fantasyland import SEARCH
from solver.training.fantasy_values import measure_fantasy_values, row_ratings
from solver.training.games import self_play_rates
from solver.training.learning import Floats, Learner, fresh_weights
from solver.training.rooms import random_room, random_stack, random_tables
from solver.training.selfplay import EXAMPLES, LUCK_EXAMPLES, STUDIO, fill_pool, play_for_luck, play_for_values

HANDS_A_ROUND: Final = 500
_MOST_EXAMPLES_A_HAND: Final = 9 * r.MOST_SEATS * (r.MOST_SEATS - 1)
_BATCH: Final = 1024
_REPLAYS: Final = 8  # how often an example is learnt from, on average
_ROUNDS_REMEMBERED: Final = 500
_LUCK_ROUNDS_REMEMBERED: Final = 40
_ROUNDS_A_REPORT: Final = 50
_RATE_ROWS_AT: Final = (0.1, 0.6)  # the shares of a run after which Fantasyland's view of an open board is renewed
_HANDS_A_RATING: Final = 16_000
_LUCK_RATE: Final = 3e-3
_STACKED_SHARE: Final = 0.08
_ROUNDS_AHEAD: Final = 3  # played while another is learnt from; not by the count of cores, so that a run repeats


@dataclass(frozen=True)
class Plan:
    """One run, over which the rate falls to nothing."""

    network: str
    hands: int
    luck_hands: int = field(repr=False)  # which come after the last checkpoint
    rate: float = 1e-3
    seed: int = 1


class _Round(NamedTuple):
    """The examples of one room and stack, sorted by stage."""

    examples: NDArray[Any]
    inputs: Floats
    units: Floats

    def batch(self, random: np.random.Generator) -> NDArray[Any]:
        return _picked(self.examples, np.sort(random.permutation(len(self.examples))[:_BATCH]))


def _picked(examples: NDArray[Any], places: NDArray[np.intp]) -> NDArray[Any]:
    """As bytes, since NumPy copies records field by field."""
    return examples.view(np.uint8).reshape(len(examples), -1)[places].view(examples.dtype)[:, 0]


def _play_round(
    network: str, weights: Arrays, play: Callable[..., int], dtype: np.dtype[Any], random: np.random.Generator
) -> _Round:
    work, studio = thread_record(), thread_record(STUDIO)
    rules, stack, seed = random_room(network, random), random_stack(random), int(random.integers(2**62))
    engine, units = build_engine(rules, weights), head_units(rules, stack)
    studio["stacked_share"], studio["heat"] = _STACKED_SHARE, units[r.EV_HEAD] / 8
    for cards in rules.format.fantasy_counts:
        fill_pool(engine, work, thread_record(SEARCH), studio, new_table(2), cards, seed)
    examples = np.empty(HANDS_A_ROUND * _MOST_EXAMPLES_A_HAND, dtype)
    count = play(engine, work, studio, random_tables(rules, stack, HANDS_A_ROUND, random), seed, examples)
    if dtype is LUCK_EXAMPLES:
        units = head_units(rules, math.inf)
    ordered = _picked(examples, examples["stage"][:count].argsort(kind="stable"))
    return _Round(ordered, room_inputs(rules, stack).astype(np.float32), units.astype(np.float32))


class SelfPlay:
    def __init__(self, plan: Plan, start: Arrays | None, report: Callable[[str], None]) -> None:
        self.plan, self.report, self.round = plan, report, 0
        self.random = np.random.default_rng(plan.seed)
        self.learner = Learner(start or fresh_weights(self.random))

    def train(self, checkpoint: Path) -> Weights:
        """Resumes from `checkpoint` if it holds this plan's run, and saves to it with each report."""
        self._resume(checkpoint)
        rounds = math.ceil(self.plan.hands / HANDS_A_ROUND)
        memory: deque[_Round] = deque(maxlen=min(_ROUNDS_REMEMBERED, math.ceil(rounds / 8)))
        losses = []
        for played in self._rounds(play_for_values, EXAMPLES, rounds - self.round):
            # It also climbs while the memory first fills, as a few rooms alone would pull the network their way.
            rate = self.plan.rate * min((len(memory) + 1) / min(20, rounds), 1.003 - self.round / rounds)
            losses += self._learn(played, memory, self.learner.learn_values, rate)
            self.round += 1
            if self.round in [round(share * rounds) for share in _RATE_ROWS_AT]:
                self._rate_rows()
            if self.round % _ROUNDS_A_REPORT == 0 or self.round == rounds:
                self._report_play(float(np.mean(losses)))
                run = {"plan": np.array(repr(self.plan)), "round": np.array(self.round)}
                Weights.of(self.learner.weights() | run).write(checkpoint)
                losses = []
        self._train_luck()
        return Weights.of(self.learner.weights())

    def _train_luck(self) -> None:
        rounds = math.ceil(self.plan.luck_hands / HANDS_A_ROUND)
        memory: deque[_Round] = deque(maxlen=_LUCK_ROUNDS_REMEMBERED)
        for number, played in enumerate(self._rounds(play_for_luck, LUCK_EXAMPLES, rounds)):
            rate = _LUCK_RATE * min((number + 1) / 5, 1.01 - number / rounds)
            left = self._learn(played, memory, self.learner.learn_luck, rate)
        if rounds:
            self.report(f"Luck explains {1 - np.mean(left):.0%} of a draw's variance.")

    def _rounds(self, play: Callable[..., int], dtype: np.dtype[Any], count: int) -> Iterator[_Round]:
        playing: deque[Future[_Round]] = deque()
        with ThreadPoolExecutor(_ROUNDS_AHEAD - 1) as pool:
            for left in range(count, 0, -1):
                while len(playing) < min(_ROUNDS_AHEAD, left):
                    arguments = self.plan.network, self.learner.weights(), play, dtype, self.random.spawn(1)[0]
                    playing.append(pool.submit(_play_round, *arguments))
                yield playing.popleft().result()

    def _learn(self, played: _Round, memory: deque[_Round], learn: Callable[..., float], rate: float) -> list[float]:
        memory.append(played)
        batches = math.ceil(len(played.examples) * _REPLAYS / _BATCH)
        chosen = [memory[at] for at in self.random.integers(len(memory), size=batches)]
        return [learn(each.batch(self.random), each.inputs, each.units, rate) for each in chosen]

    def _rate_rows(self) -> None:
        rules = default_rules(self.plan.network)
        hands = min(self.plan.hands, _HANDS_A_RATING) // len(rules.format.fantasy_counts)
        measured = measure_fantasy_values(build_engine(rules, self.learner.weights()), rules, hands, self.round * 100)
        beats, legal_share = row_ratings(measured)
        self.learner.ratings = {"beats": beats, "legal_share": np.array(legal_share)}

    def _report_play(self, loss: float) -> None:
        engine = build_engine(default_rules(self.plan.network), self.learner.weights())
        rates = self_play_rates(engine, 2000, self.plan.seed)
        self.report(
            f"{self.round * HANDS_A_ROUND:,} hands: error {math.sqrt(loss):.3f}, royalties {rates['royalties']:.2f}, "
            f"fouls {rates['foul_rate']:.1%}, Fantasyland {rates['fantasy_rate']:.1%}, "
            f"active units {self.learner.activity:.0%}"
        )

    def _resume(self, checkpoint: Path) -> None:
        saved = Weights.read(checkpoint).arrays if checkpoint.exists() else {}
        if str(saved.get("plan")) == repr(self.plan):
            self.round, self.learner = int(saved["round"]), Learner(saved)
            self.random = np.random.default_rng([self.plan.seed, self.round])
            self.report(f"Resuming after {self.round * HANDS_A_ROUND:,} hands.")
