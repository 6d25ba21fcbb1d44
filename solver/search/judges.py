"""A *judge* values one position's placements: at once by the policy, and then by rollouts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.game.board import FULL_BOARD, Board
from solver.game.position import Opponent, Position
from solver.game.pricing import usual_earnings
from solver.game.showdown import finish_board
from solver.policy import records as r
from solver.policy.decide import weigh_moves
from solver.policy.engine import engine_for, new_table, seat_board, thread_record
from solver.policy.records import Seating
from solver.policy.room import squeezed
from solver.search import rollouts
from solver.search.discards import Slots
from solver.search.efforts import BRANCHES
from solver.search.fantasyland import MOST_SETTINGS, SEARCH, find_settings, setting_worth
from solver.search.hidden import pattern_luck, patterns_of
from solver.search.opinions import appraise, appraise_next_street
from solver.search.reads import read_of

_STACK_THAT_HALVES_LUCK: Final = 10
_FANTASY_WINDOW: Final = 8.0  # points behind the best
_FANTASY_SPREAD: Final = 12  # points, of a set Fantasyland's net from one opponent
_FEW_SETTINGS: Final = 4


@dataclass(frozen=True)
class Method:
    """The variance reductions. Each can be turned off, to check it against plain rollouts."""

    branches: int = BRANCHES
    sweep: bool = True
    luck: bool = True


TUNED: Final = Method()
PLAIN: Final = Method(branches=1, sweep=False, luck=False)


class StreetJudge:
    """For an opening or a later street."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.engine = engine_for(position.rules)
        listed = [Opponent(position.board, position.in_fantasy), *position.opponents]
        # Those who have already acted on this street sit before the player.
        ahead = [seat for seat, (board, _) in enumerate(listed) if board.count > position.board.count]
        ahead.sort(key=lambda seat: -listed[seat].board.count)
        self.player = len(ahead)
        self.listed_as = ahead + [seat for seat in range(len(listed)) if seat not in ahead]
        self.seats = [listed[seat] for seat in self.listed_as]

    @cached_property
    def table(self) -> Seating:
        table = new_table(len(self.seats), self.position.stack)
        if stacks := self.position.stacks:
            table["stakes"][: len(stacks)] = [stacks[seat] for seat in self.listed_as]
            table["settling"][: len(stacks)] = [self.listed_as.index(seat) for seat in self.position.acting_order]
        seats = table["seats"]
        for number, (board, fantasy) in enumerate(self.seats):
            seats[number]["fantasy"] = fantasy
            if board.cards:
                seat_board(self.engine, seats[number], board)
        seats[self.player]["discards"] = self.position.dead
        return table

    @cached_property
    def slots(self) -> Slots:
        return read_of(self.position).slots

    def estimates(self, only: Sequence[Board] | None = None) -> dict[Board, float]:
        """The policy's value of each placement."""
        work = thread_record()
        count = weigh_moves(self.engine, work, self.table, self.player, self.position.hand, True)
        rows = work["subsets"][self.engine["moves"][work["move_set"], :count]] | self.position.board
        worth = work["values"][:count]
        if self.position.stacks and not self.position.is_last_decision:
            worth = squeezed(worth, self.position.most_at_stake)
        values = dict(zip(map(Board._make, rows.tolist()), worth.tolist(), strict=True))
        return values if only is None else {board: values[board] for board in only}

    def breakdowns(self, boards: Sequence[Board]) -> NDArray[np.float64]:
        """(boards, columns): the policy's opinion of the parts and rates, in the columns of `rollouts`."""
        placed = np.array([(*board, self.position.hand & ~board.cards) for board in boards])
        columns = np.zeros((len(boards), rollouts.COLUMNS))
        appraise(self.engine, thread_record(), self.table, thread_record(r.TABLE), self.player, placed, columns)
        return self._within_stakes(columns)

    def next_street(self, boards: Sequence[Board], seed: int, first: int, count: int) -> NDArray[np.float64]:
        """As `samples`, of the policy's opinion after the player's next turn."""
        samples = np.zeros((count, len(boards), rollouts.COLUMNS))
        rollout, starts = self._rollout(), self._starts(boards)
        appraise_next_street(self.engine, thread_record(), rollout, self.slots, starts, seed, first, samples)
        return self._within_stakes(samples)

    def samples(
        self, boards: Sequence[Board], seed: int, first: int, count: int, method: Method = TUNED, outcomes: bool = False
    ) -> NDArray[np.float64]:
        """(rollouts, boards, columns), in the columns of `rollouts`."""
        rollout, starts = self._rollout(), self._starts(boards)
        # A hidden Fantasyland is dealt once, from what the discards leave.
        facing_fantasy = any(opponent.fantasy for opponent in self.position.opponents)
        rollout["throws"] = 1 if facing_fantasy else min(method.branches, rollouts.THROWS)
        rollout["branches"], rollout["luck"] = method.branches, method.luck
        rollout["most_rotations"] = rollouts.MOST_ROTATIONS if method.sweep else 1
        samples = np.zeros((count, len(boards), rollouts.OUTCOME_COLUMNS if outcomes else rollouts.COLUMNS))
        work, search = thread_record(), thread_record(SEARCH)
        fantasies = np.zeros((count, len(self.seats)), np.int64)
        rollouts.roll_out(self.engine, work, search, rollout, self.slots, starts, seed, first, samples, fantasies)
        if method.luck and not self.slots["count"]:  # discards that are read would bend a pattern's chance
            self._take_hidden_luck_off(samples, fantasies)
        return samples

    def _take_hidden_luck_off(self, samples: NDArray[np.float64], fantasies: NDArray[np.int64]) -> None:
        position = self.position
        for seat, (_, cards) in enumerate(self.seats):
            if cards and seat != self.player:
                stack = position.most_at_stake / len(position.opponents)
                luck = pattern_luck(position.rules, position.unseen, cards, stack)
                royalties, stay, capped = luck[patterns_of(fantasies[:, seat])].T[..., None]
                samples[..., rollouts.ROYALTY_NET] += royalties
                samples[..., rollouts.FANTASY_NET] += stay
                samples[..., rollouts.STACK_ADJUSTMENT] += capped

    def _starts(self, boards: Sequence[Board]) -> NDArray[Any]:
        starts = np.full(len(boards), self.table)
        for start, board in zip(starts, boards, strict=True):
            seat_board(self.engine, start["seats"][self.player], board)
            start["seats"][self.player]["discards"] |= self.position.hand & ~board.cards
        return starts

    def _rollout(self) -> rollouts.RolloutState:
        position, rollout = self.position, np.zeros(1, rollouts.ROLLOUT)[0]
        rollout["player"], rollout["unseen"] = self.player, position.unseen
        rollout["listed_as"][: len(self.seats)] = self.listed_as
        rollout["luck_kept"] = 1 - 0.5 ** (position.most_at_stake / len(position.opponents) / _STACK_THAT_HALVES_LUCK)
        return rollout

    def _within_stakes(self, columns: NDArray[np.float64]) -> NDArray[np.float64]:
        """The policy caps each pair by itself. Table stakes cap their sum too."""
        if self.position.stacks:
            worth = columns[..., : rollouts.PARTS].sum(axis=-1)
            columns[..., rollouts.STACK_ADJUSTMENT] += squeezed(worth, self.position.most_at_stake) - worth
        return columns


class FantasylandJudge(StreetJudge):
    def best_settings(self, wanted: int = MOST_SETTINGS) -> list[Board]:
        """Settings that each have something to offer; where there are too few, the next best make up the number."""
        settings = self._search(wanted, _FANTASY_WINDOW, weaker_too=False)
        few = min(wanted, _FEW_SETTINGS)
        if len(settings) < few:
            settings += [board for board in self._search(few, math.inf, weaker_too=True) if board not in settings]
            return settings[:few]
        return settings

    def _search(self, wanted: int, window: float, weaker_too: bool) -> list[Board]:
        search, hand, window = thread_record(SEARCH), self.position.hand, window * len(self.position.opponents)
        count = find_settings(self.engine, search, self.table, self.player, hand, wanted, window, weaker_too)
        return [Board(*rows) for rows in search["found"]["rows"][:count].tolist()]

    def estimates(self, only: Sequence[Board] | None = None) -> dict[Board, float]:
        boards = only or self.best_settings()
        worth = self._uncapped(boards)
        if not self.position.is_last_decision:
            worth = squeezed(worth, self.position.most_at_stake, _FANTASY_SPREAD * len(self.position.opponents))
        return dict(zip(boards, worth.tolist(), strict=True))

    def _uncapped(self, boards: Sequence[Board]) -> NDArray[np.float64]:
        """A setting's worth, less what the unfinished opponents earn on average."""
        theirs = sum(sum(self._earnings_of(seat)) for seat in self.position.opponents if seat.board.count < FULL_BOARD)
        return np.array([self._worth(board) - theirs for board in boards])

    def _earnings_of(self, seat: Opponent) -> tuple[float, float]:
        """An opponent's royalties and next Fantasyland. An unfinished board's are those of an average one."""
        rules = self.position.rules
        if seat.board.count == FULL_BOARD:
            finish = finish_board(rules, seat.board)
            return finish.royalties, rules.fantasy_value(finish.next_fantasy)
        return usual_earnings(rules, seat.fantasy)

    def breakdowns(self, boards: Sequence[Board]) -> NDArray[np.float64]:
        rules, rivals = self.position.rules, self.position.opponents
        their_royalties, their_entries = np.sum([self._earnings_of(seat) for seat in rivals], axis=0)
        columns = np.zeros((len(boards), rollouts.COLUMNS))
        values = self.estimates(boards)
        for row, board, uncapped in zip(columns, boards, self._uncapped(boards), strict=True):
            own = finish_board(rules, board, self.position.in_fantasy)
            row[rollouts.ROYALTY_NET] = own.royalties * len(rivals) - their_royalties
            row[rollouts.FANTASY_NET] = rules.fantasy_value(own.next_fantasy) * len(rivals) - their_entries
            row[rollouts.ROW_POINTS] = uncapped - row.sum()
            row[rollouts.STACK_ADJUSTMENT] = values[board] - uncapped
            row[rollouts.FOUL_RATE], row[rollouts.FANTASY_RATE] = own.fouled, own.next_fantasy > 0
        return columns

    def _worth(self, board: Board) -> float:
        seat: Any = self.table["seats"][self.player].copy()
        seat_board(self.engine, seat, board)
        search = thread_record(SEARCH)
        search["held"] = self.position.in_fantasy
        return setting_worth(self.engine, search, self.table, self.player, *seat["finish"]["strengths"].tolist())
