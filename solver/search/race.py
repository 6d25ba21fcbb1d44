"""Racing: roll the plausible placements out in rounds, drop those clearly behind, and stop once the best is known."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from solver.search.efforts import Effort
from solver.search.tally import Standing, Tally

_FIRST_ROUND_SHARE: Final = 0.25
_FEWEST_ROLLOUTS: Final = 32  # with fewer, an interval is too rough to drop a candidate by
_ENOUGH_TO_START: Final = 1500
_CLEARLY_BEHIND: Final = 2.6  # standard errors
_NOT_WORTH_SPLITTING: Final = 0.2  # of the effort's precision


@dataclass(frozen=True)
class Round:
    candidates: tuple[int, ...]
    rollouts: int  # for each


def screen(estimates: Sequence[float], effort: Effort, scale: float) -> int:
    """How many of the estimates, best first, are worth rolling out. `scale` is the size of this game's points."""
    close = sum(estimate >= estimates[0] - effort.margin * scale for estimate in estimates)
    return min(max(close, effort.fewest), effort.most, len(estimates))


def first_round(candidates: int, budget: int, effort: Effort) -> Round:
    """`budget` is in rollouts of one candidate."""
    each = int(budget * _FIRST_ROUND_SHARE / max(candidates, effort.fewest))
    return Round(tuple(range(candidates)), min(max(each, _FEWEST_ROLLOUTS), _ENOUGH_TO_START))


def next_round(rounds: Sequence[Tally], table: Sequence[Standing], budget: int, effort: Effort) -> Round | None:
    racing = [standing for standing in table if standing.candidate in rounds[-1].candidates]
    leader, left = racing[0], budget - sum(tally.count * len(tally.candidates) for tally in rounds)
    rivals = [
        standing.candidate
        for standing in racing[1:]
        if _CLEARLY_BEHIND * standing.gap_error - standing.gap > _NOT_WORTH_SPLITTING * effort.precision
    ]
    done = leader.count
    wanted = math.ceil(done * (2 * leader.error / effort.precision) ** 2)
    if rivals:
        # Double the rollouts of as many as can be afforded, keeping back what the leader's own EV will need.
        spare = left - min(max(wanted - 2 * done, 0), left // 2)
        field = (leader.candidate, *rivals)[: max(spare // done, 2)]
        each = min(done, spare // len(field))
        if each > done // 8:
            return Round(tuple(sorted(field)), each)
    each = min(wanted - done, left)
    return Round((leader.candidate,), each) if each > done // 16 else None
