"""What a reason is drawn up from: the two sets, and those of their figures that differ by more than their error."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, Final, NamedTuple, TypeVar

from solver.game.board import FULL_BOARD, TOP, Board
from solver.game.formats import Format
from solver.game.position import Position
from solver.game.reachable import hidden_discards
from solver.game.royalties import royalty
from solver.result import Candidate
from solver.study.grading import Verdict
from solver.study.why import rows, words
from solver.study.why.faults import Fault
from solver.study.why.trials import Trial

# The least gaps between two sets that an estimate needs to be believed. `python -m benchmarks.why errors` checks them.
ESTIMATED_RATE_ERROR: Final = 0.06
ESTIMATED_PART_ERROR: Final = 0.3
_SMALLEST_RATE: Final = 0.025

Found = TypeVar("Found")

PART_WORDS: Final = {
    "top_points": "on top",
    "middle_points": "in the middle",
    "bottom_points": "on the bottom",
    "sweep_bonus": "in sweeps",
    "row_points": "from the rows",
    "royalty_net": "in royalties",
    "fantasy_net": "from Fantasyland",
    "stack_adjustment": "under the stack limit",
}


class Suspect(NamedTuple):
    """A possible cause. It is taken away in its `trial`, or by plain arithmetic that shows it to be `worth` so much.

    Its `text` speaks for the better set, so that it reads the same whichever of the two the player chose.
    """

    fault: Fault
    row: int
    cards: int
    text: str
    trial: Trial | None = None
    worth: float = 0.0
    weight: float = 1.0  # how much it tells a player: of causes that explain as much, the weightiest is named
    dead: int = 0
    seat: int | None = None
    baseline: Trial | None = None  # what the trial is set against, if it changes more than the cause
    has_figures: bool = False  # its text needs no more of them


@dataclass(frozen=True)
class Case:
    sets: Trial
    verdict: Verdict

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
    def worked_out(self) -> dict[object, Any]:
        return {}

    @cached_property
    def game(self) -> Format:
        return self.sets.game

    @cached_property
    def live(self) -> int:
        return self.sets.live

    @cached_property
    def gone(self) -> int:
        """The cards on other boards and among the player's earlier discards."""
        return self.position.seen & ~(self.position.hand | self.position.board.cards)

    @property
    def rivals(self) -> int:
        return len(self.position.opponents)

    @cached_property
    def changed_rows(self) -> list[int]:
        return [row for row in reversed(rows.ROWS) if self.yours[row] != self.better[row]]

    @cached_property
    def cards_to_see(self) -> int:
        """That the player is still to be dealt."""
        if self.game.is_taiwanese:
            return 0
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

    def pays(self, row: int, strength: int) -> int:
        return royalty(self.position.rules, row, strength)

    def chance(self, wanted: int, hits: int = 1) -> float:
        """With no read, for weighing one plan against another."""
        return rows.chance(wanted, self.live, self.cards_to_see, hits)

    @cached_property
    def thrown_by(self) -> list[dict[int, float]]:
        """For each opponent, the chance that they have thrown away each live card. It is empty where none is read."""
        from solver.search.reads import discard_chances  # importing `solver` must not load Numba

        if not (self.position.reads and any(hidden_discards(self.position))):
            return []
        return [{1 << card: chance for card, chance in each.items()} for each in discard_chances(self.position)]

    @cached_property
    def thrown(self) -> dict[int, float]:
        return {card: sum(each[card] for each in self.thrown_by) for card in rows.each(self.live) if self.thrown_by}

    def odds(self, wanted: int) -> str:
        """Of drawing one of these cards, each counted by how likely it is to be in the deck."""
        outs: float = wanted.bit_count()
        if self.thrown:
            kept = {card: 1 - chance for card, chance in self.thrown.items()}
            outs = sum(kept[card] for card in rows.each(wanted)) * len(kept) / sum(kept.values())
        chance = rows.chance_of_one(outs, self.live.bit_count(), self.cards_to_see)
        return f"{words.with_article(words.percent(chance))} chance to draw one"

    def to_keep(self, cards: int) -> str:
        """A sentence for those of these cards that the player threw away."""
        kept, thrown = cards & self.better.cards & ~self.yours.cards, self.yours.cards & ~self.better.cards
        if not kept or self.position.in_fantasy:
            return ""
        return f"keep {words.cards(kept)} and throw {words.cards(thrown)}"

    @property
    def loss(self) -> float:
        return self.verdict.loss

    @cached_property
    def figures(self) -> tuple[Candidate, Candidate] | None:
        """Yours and the better set's, if they have their parts."""
        both = self.verdict.yours, self.verdict.best
        return both if all(each.has_parts for each in both) else None

    def rate_gain(self, name: str) -> float:
        """The better set's less yours, or 0 if that is inside its error."""
        if not self.figures or self.game.is_taiwanese:
            return 0.0
        yours, best = (getattr(each, name) for each in self.figures)
        error = max(_rate_error(each, getattr(each, name)) for each in self.figures)
        return best - yours if abs(best - yours) > error else 0.0

    def gain(self, part: str) -> float:
        """The better set's less yours, of a part or a rate."""
        return (getattr(self.verdict.best, part) or 0) - (getattr(self.verdict.yours, part) or 0) if self.figures else 0

    def part_gain(self, part: str) -> float:
        """The same, or 0 if it is inside its error."""
        yours, best, gain = self.verdict.yours, self.verdict.best, self.gain(part)
        error = min(yours.loss_ci95 or 0, self.loss / 2)
        if yours.is_estimate or best.is_estimate:
            error = max(min(yours.estimate_error or 0, self.loss / 2), ESTIMATED_PART_ERROR)
        return gain if abs(gain) > error else 0.0

    def rates(self, name: str, *, of_yours: bool = False, first: bool = True) -> str:
        """As in "74% of the time instead of 18%": the better set's rate and then yours, or the other way about."""
        assert self.figures
        one, other = (words.percent(getattr(each, name)) for each in self.figures[:: 1 if of_yours else -1])
        return f"{one}{' of the time' * first} instead of {other}"

    def trade(self) -> str:
        """What the better set gives and gets, as in "you foul 30% of the time instead of 20%, but ..."."""
        fouls, entries = self.rate_gain("foul_rate"), self.rate_gain("fantasy_rate")
        rates = [("foul", "foul_rate", -fouls), ("reach Fantasyland", "fantasy_rate", entries)]
        rates = sorted((each for each in rates if each[2]), key=lambda each: each[2] > 0)
        said = [(f"{verb} {self.rates(name, first=not at)}", gain) for at, (verb, name, gain) in enumerate(rates)]
        gives, gets = [text for text, gain in said if gain < 0], [text for text, gain in said if gain > 0]
        names = [name for name in PART_WORDS if not (self.game.is_taiwanese and name == "row_points")]
        gain, name = max((self.part_gain(name), name) for name in names)
        if gain >= 0.1 and (not gets or (name == "royalty_net" and len(gets) == 1)):
            gets.append(f"gain {words.about(gain)} {PART_WORDS[name]}")
        if not gets:
            return ""
        gets[0] = gets[0].replace("foul", "foul only" if gives else "foul")
        return f"you {words.listed(gives)}, but {words.listed(gets)}" if gives else f"you {words.listed(gets)}"


def _rate_error(candidate: Candidate, rate: float) -> float:
    if candidate.is_estimate:
        return ESTIMATED_RATE_ERROR
    if not candidate.rollouts:
        return 0.0
    # Shared cards, branches and the luck that is taken off make a rollout worth several plain ones.
    return min(max(_SMALLEST_RATE, math.sqrt(2 * rate * (1 - rate) / candidate.rollouts)), ESTIMATED_RATE_ERROR)


def place_of(board: Board, card: int) -> int:
    return next((row for row in rows.ROWS if board[row] & card), words.DISCARD)


def once_for_each_set(work_out: Callable[[Case, Board], Found]) -> Callable[[Case, Board], Found]:
    """For what every suspect asks of the same two sets. It is shared, so never change it."""

    @wraps(work_out)
    def remembered(case: Case, board: Board) -> Found:
        if (work_out, board) not in case.worked_out:
            case.worked_out[work_out, board] = work_out(case, board)
        found: Found = case.worked_out[work_out, board]
        return found

    return remembered
