"""The next step up from a finished solve."""

from dataclasses import replace
from typing import Final

import solver
from solver import Result, SolveRequest
from solver.request import EFFORTS, MOST_ROLLOUTS
from trainer.solves import conf

GROWTH: Final = 4  # halves an interval
MOST_CONTENDERS: Final = 3


def further_request(asked: SolveRequest, result: Result | None) -> SolveRequest | None:
    """The next effort, and after the last, more rollouts of the leaders. None where more work would tell nothing."""
    if result is None or result.best.method == "exact":
        return None
    effort = max(asked.effort, result.request.effort, key=EFFORTS.index)  # a reused result may be deeper
    if effort != EFFORTS[-1] and not asked.rollouts:
        request = replace(asked, effort="standard" if effort == "instant" else EFFORTS[EFFORTS.index(effort) + 1])
    else:
        leaders = result.measured[:MOST_CONTENDERS]
        done = max((each.rollouts for each in leaders), default=0)
        if not 0 < done * 2 <= MOST_ROLLOUTS:
            return None
        request = replace(asked, only=tuple(each.board for each in leaders), rollouts=min(done * GROWTH, MOST_ROLLOUTS))
    return request if solver.expected_seconds(request) <= conf.MAX_SOLVE_SECONDS else None
