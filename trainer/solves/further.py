"""The next step up from a finished solve."""

from typing import Any, Final

import solver
from solver.request import EFFORTS, MOST_ROLLOUTS
from trainer.solves import conf
from trainer.solves.models import Solve

GROWTH: Final = 4  # halves an interval
MOST_CONTENDERS: Final = 3


def further_request(solve: Solve) -> dict[str, Any] | None:
    """The next effort, and after the last, more rollouts of the leaders. None where more work would tell nothing."""
    if solve.result is None:
        return None
    candidates = [each for each in solve.result["candidates"] if not each.get("same_as")]
    if candidates[0]["method"] == "exact":
        return None
    effort = max(solve.effort, solve.result["request"]["effort"], key=EFFORTS.index)  # a reused result may be deeper
    if effort != EFFORTS[-1] and not solve.request.get("rollouts"):
        request = solve.request | {"effort": "standard" if effort == "instant" else EFFORTS[EFFORTS.index(effort) + 1]}
    else:
        leaders = [each for each in candidates if each["method"] == "rollouts"][:MOST_CONTENDERS]
        done = max((each["rollouts"] for each in leaders), default=0)
        if not 0 < done * 2 <= MOST_ROLLOUTS:
            return None
        rollouts = min(done * GROWTH, MOST_ROLLOUTS)
        request = solve.request | {"only": [each["board"] for each in leaders], "rollouts": rollouts}
    return request if solver.expected_seconds(solver.parse_request(request)) <= conf.MAX_SOLVE_SECONDS else None
