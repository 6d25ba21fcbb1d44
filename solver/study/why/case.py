"""What a suspect is drawn up from: the two sets, and those of their figures that differ by more than their error."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Final, NamedTuple

from solver.game.board import FULL_BOARD, ROW_NAMES, TOP, Board
from solver.game.formats import Format
from solver.game.position import Position
from solver.game.royalties import entry_cards
from solver.result import Candidate
from solver.study.grading import Verdict
from solver.study.why import rows, words
from solver.study.why.faults import Fault
from solver.study.why.trials import Trial

# The least gaps between two sets that an estimate needs to be believed. `python -m benchmarks.why errors` checks them.
ESTIMATED_RATE_ERROR: Final = 0.06
ESTIMATED_PART_ERROR: Final = 0.3
_SMALLEST_RATE: Final = 0.02


class Suspect(NamedTuple):
    """A possible cause. It is taken away in its `trial` or, where plain arithmetic does that, is `worth` so much."""

    fault: Fault
    row: int
    cards: int
    text: str
    trial: Trial | None = None
    worth: float = 0.0
    dead: int = 0
    seat: int | None = None
    baseline: Trial | None = None  # what the trial is set against, if it changes more than the cause
    made: bool = False  # a hand that is completed outranks any draw
    mended: bool = True  # by the smallest fix, and not only by the best set


@dataclass(frozen=True)
class Case:
    sets: Trial
    verdict: Verdict | None  # None where the better set is not the one whose figures are shown
    name: str = "the best set"  # the better one

    @property
    def position(self) -> Position:
        return self.sets.position

    @property
    def yours(self) -> Board:
        return self.sets.yours

    @property
    def better(self) -> Board:
        return self.sets.better

    @cached_property
    def game(self) -> Format:
        return self.sets.game

    @cached_property
    def live(self) -> int:
        return self.sets.live

    @property
    def rivals(self) -> int:
        return len(self.position.opponents)

    @cached_property
    def changed_rows(self) -> list[int]:
        return [row for row in reversed(rows.ROWS) if self.yours[row] != self.better[row]]

    @cached_property
    def cards_to_see(self) -> int:
        """That the player is still to be dealt."""
        return (FULL_BOARD - self.yours.count) // self.game.place_cards * self.game.draw_cards

    def only_yours(self, row: int) -> int:
        return self.yours[row] & ~self.better[row]

    def only_better(self, row: int) -> int:
        return self.better[row] & ~self.yours[row]

    def room(self, board: Board, row: int) -> int:
        return rows.room_in(self.game, board, row)

    def is_high_row(self, row: int) -> bool:
        """Whether it can hold a straight or a flush."""
        return row != TOP and not (self.game.low_middle and row != rows.ROWS[-1])

    def entry(self, top: int) -> int:
        """The Fantasyland that a top earns as it stands."""
        return entry_cards(self.position.rules, TOP, rows.strength(top)) if top else 0

    def entry_outs(self, top: int) -> int:
        """The live cards that would each bring a top to Fantasyland."""
        if not top or top.bit_count() == self.game.row_sizes[TOP] or self.entry(top):
            return 0
        return sum(card for card in rows.each(rows.outs(top, self.live, rows.strength(top))) if self.entry(top | card))

    def pair_forgone(self, cards: int) -> str:
        """A clause for a card that the player misplaces, if the better set pairs it."""
        row = place_of(self.better, cards)
        pairs = cards.bit_count() == 1 and row != words.DISCARD and cards & sum(rows.groups(self.better[row]))
        return f", when it would pair your {ROW_NAMES[row]}" if pairs else ""

    def odds(self, wanted: int, hits: int = 1) -> str:
        share = words.with_article(words.percent(rows.chance(wanted, self.live, self.cards_to_see, hits)))
        return f"{share} chance to draw {'one' if hits == 1 else 'two'}"

    def rate_gap(self, name: str) -> float:
        """Yours less the best's, or 0 if that is inside its error."""
        if not (self.verdict and self.verdict.yours.has_parts and self.verdict.best.has_parts):
            return 0.0
        rates = [(each, getattr(each, name)) for each in (self.verdict.yours, self.verdict.best)]
        gap = rates[0][1] - rates[1][1]
        return gap if abs(gap) > max(_rate_error(*each) for each in rates) else 0.0

    def part_loss(self, name: str) -> float:
        """The best's less yours, or 0 if that is inside its error."""
        if not (self.verdict and self.verdict.yours.has_parts and self.verdict.best.has_parts):
            return 0.0
        yours, best = self.verdict.yours, self.verdict.best
        loss = (getattr(best, name) or 0) - (getattr(yours, name) or 0)
        error = yours.loss_ci95 or 0
        if yours.is_estimate or best.is_estimate:
            error = max(yours.estimate_error or 0, ESTIMATED_PART_ERROR)
        return loss if abs(loss) > error else 0.0

    def rates(self, name: str) -> str:
        assert self.verdict
        yours, best = (words.percent(getattr(each, name)) for each in (self.verdict.yours, self.verdict.best))
        return f"{yours} of the time, against {best} for {self.name}"

    def more_fouls(self) -> str:
        return f"you foul {self.rates('foul_rate')}" if self.rate_gap("foul_rate") > 0 else ""

    def cost(self) -> str:
        """What the figures show that the set pays, or "" where they show nothing clear."""
        if fouls := self.more_fouls():
            return fouls
        if self.rate_gap("fantasy_rate") < 0 < self.part_loss("fantasy_net"):
            return f"you reach Fantasyland {self.rates('fantasy_rate')}"
        loss, name = max((self.part_loss(name), name) for name in PART_WORDS)
        return f"you give up {words.points(loss)} {PART_WORDS[name]}" if loss > 0 else ""


PART_WORDS: Final = {
    "top_points": "on top",
    "middle_points": "in the middle",
    "bottom_points": "on the bottom",
    "sweep_bonus": "in sweeps",
    "row_points": "in row points",
    "royalty_net": "in royalties",
    "fantasy_net": "in Fantasyland value",
    "stack_adjustment": "to the stack limit",
}


def _rate_error(candidate: Candidate, rate: float) -> float:
    if candidate.is_estimate:
        return ESTIMATED_RATE_ERROR
    if not candidate.rollouts:
        return 0.0
    # As if the two sets' rollouts were independent and plain. They are neither, so this errs wide.
    return max(_SMALLEST_RATE, 1.96 * math.sqrt(2 * rate * (1 - rate) / candidate.rollouts))


def place_of(board: Board, card: int) -> int:
    return next((row for row in rows.ROWS if board[row] & card), words.DISCARD)
