"""One request's placements, as the search sees them: in canonical suits, with suit twins counted once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Final

import numpy as np
from numpy.typing import NDArray

from solver.game.board import Board
from solver.game.reachable import hidden_discards
from solver.game.score import TAIWANESE_PARTS
from solver.game.suits import invert
from solver.policy.room import is_familiar
from solver.request import SolveRequest
from solver.result import PARTS
from solver.search.efforts import EFFORTS, point_scale
from solver.search.judges import FantasylandJudge, StreetJudge
from solver.search.lookahead import ROUND_WORK, worth_a_look
from solver.search.race import screen
from solver.search.taiwanese import TaiwaneseJudge

_EXACT_SETTINGS: Final = 6
_SCOUTING_ROLLOUTS: Final = 16
_SCOUTING_SEED: Final = 0x5C007


class Contest:
    def __init__(self, request: SolveRequest) -> None:
        self.asked = request
        self.request, suits = request.canonical()
        self.position, self.suits_back = self.request.position, invert(suits)
        self.parts = (*TAIWANESE_PARTS, "stack_adjustment") if self.position.kind == "taiwanese" else PARTS

    @property
    def needs_rollouts(self) -> bool:
        return self.request.effort != "instant" and not self.position.is_last_decision

    @cached_property
    def looked_at(self) -> list[Board]:
        """The first few of `ranked`, if they get a look ahead."""
        if self.request.effort != "instant" or not self.request.look_ahead or self.position.kind not in ROUND_WORK:
            return []
        return [board for board, _ in self.ranked[: worth_a_look(self.position, [value for _, value in self.ranked])]]

    def samples(self, boards: Sequence[Board], first: int, count: int) -> NDArray[np.float64]:
        if self.request.outcomes and isinstance(self.judge, StreetJudge):
            return self.judge.samples(boards, self.request.seed, first, count, outcomes=True)
        return self.judge.samples(boards, self.request.seed, first, count)

    @cached_property
    def judge(self) -> StreetJudge | TaiwaneseJudge:
        if self.position.kind == "taiwanese":
            return TaiwaneseJudge(self.position)
        return FantasylandJudge(self.position) if self.position.in_fantasy else StreetJudge(self.position)

    @cached_property
    def placements(self) -> list[Board]:
        """Those to report, twins included."""
        if self.request.only or not self.position.is_last_decision:
            return list(self.request.only or self._estimates)
        if self.position.in_fantasy:
            return FantasylandJudge(self.position).best_settings(
                min(self.request.top or _EXACT_SETTINGS, _EXACT_SETTINGS)
            )
        return self.position.placements()

    @cached_property
    def ranked(self) -> list[tuple[Board, float]]:
        """The distinct placements and the policy's values, best first. A candidate's number is its place here."""
        distinct = {self.position.representative(board): value for board, value in self._estimates.items()}
        return sorted(distinct.items(), key=lambda item: -item[1])

    @cached_property
    def entrants(self) -> int:
        """How many of `ranked` are rolled out."""
        if self.request.only or self.request.rollouts or self.position.kind in ("taiwanese", "fantasyland"):
            return len(self.ranked)
        effort = EFFORTS[self.request.effort]
        # The policy reads no discards, and a room may lie far from any that it learnt. Its screen is then trusted less.
        if any(hidden_discards(self.position)) or not is_familiar(self.position.rules):
            fewest = max(effort.fewest, EFFORTS["standard"].fewest)
            effort = replace(effort, margin=2 * effort.margin, fewest=fewest, most=EFFORTS["deep"].most)
        passed = screen([value for _, value in self.ranked], effort, point_scale(self.position))
        return self._scouted(passed) if self.position.kind == "street" and passed < len(self.ranked) else passed

    def _scouted(self, passed: int) -> int:
        """Widens the screen to any set that matches its best in a few rollouts: the policy misjudges rare boards."""
        boards, other_cards = [board for board, _ in self.ranked], self.request.seed ^ _SCOUTING_SEED
        evs = self.judge.samples(boards, other_cards, 0, _SCOUTING_ROLLOUTS)[..., : len(self.parts)].sum(axis=(0, 2))
        return max(passed, int(np.flatnonzero(evs >= evs[:passed].max())[-1]) + 1)

    @cached_property
    def _estimates(self) -> dict[Board, float]:
        return self.judge.estimates(self.request.only)


@lru_cache(maxsize=32)
def contest_for(request: SolveRequest) -> Contest:
    return Contest(request)
