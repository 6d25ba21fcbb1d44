"""The policy's own values: free, and quick enough to work out inside a request."""

from collections.abc import Mapping
from typing import Any

import solver
from trainer.accounts.models import User
from trainer.core.ratelimit import INSTANT_SOLVES
from trainer.plans.access import access_for


def require_plan(user: User, request: solver.SolveRequest) -> None:
    position = request.position
    access_for(user).require_solve(position.rules.format.key, fantasyland=position.kind == "fantasyland")


def solve_instantly(*, user: User, request: Mapping[str, Any]) -> dict[str, Any]:
    """Check the plan and the rate limit, and answer without storing anything."""
    parsed = solver.parse_request({**request, "effort": "instant"})
    require_plan(user, parsed)
    INSTANT_SOLVES.check(user)
    return solver.solve(parsed.to_json())
