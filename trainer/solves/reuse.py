"""Results that a player may already see, and so need not pay for."""

from dataclasses import replace
from typing import Any, NamedTuple

import solver
from solver.game.suits import invert, relabel_result
from solver.request import DEFAULT_SEED, EFFORTS, SolveRequest
from trainer.accounts.models import User
from trainer.solves import registry
from trainer.solves.models import Solve, SolveQuerySet

# Enough for any honest history of one position, and a bound on the work of looking.
MOST_COMPARED = 200


class Known(NamedTuple):
    result: dict[str, Any]
    origin: Solve.Origin


def same_solve(user: User, request: SolveRequest) -> Solve | None:
    """The player's solve of this very request, if it is done or on its way."""
    wanted = request.to_json()
    earlier = _of_position(user, request).exclude(status__in=[Solve.Status.FAILED, Solve.Status.CANCELLED])
    for pk, asked in earlier.values_list("pk", "request")[:MOST_COMPARED]:
        if asked == wanted:
            return Solve.objects.filter(pk=pk).first()
    return None


def known_result(user: User, request: SolveRequest) -> Known | None:
    done = _of_position(user, request).filter(status=Solve.Status.DONE)
    for pk, asked in done.values_list("pk", "request")[:MOST_COMPARED]:
        if _answers(solver.parse_request(asked), request):
            stored: Any = done.values_list("result", flat=True).get(pk=pk)
            return Known(_as_asked(stored, request), Solve.Origin.HISTORY)
    if (request.only, request.rollouts, request.seed) != (None, None, DEFAULT_SEED):
        return None
    for source in registry.result_sources:
        result = source(user, request)
        # The player named no seed, so a library's own will do.
        if result and _answers(replace(solver.parse_request(result["request"]), seed=request.seed), request):
            return Known(_as_asked(result, request), Solve.Origin.LIBRARY)
    return None


def _of_position(user: User, request: SolveRequest) -> SolveQuerySet:
    # Solves by an earlier engine stay in the history, but asking again gets today's answer.
    engine = solver.engine_name(request.position.rules.format.key)
    return Solve.objects.of(user).filter(position_key=request.position.key(), engine=engine)


def _answers(had: SolveRequest, wanted: SolveRequest) -> bool:
    """Whether the result of one request holds all that another asks, at no less effort."""
    return (
        had.position.key() == wanted.position.key()
        and EFFORTS.index(had.effort) >= EFFORTS.index(wanted.effort)
        and (had.rollouts, had.seed) == (wanted.rollouts, wanted.seed)
        and had.canonical()[0].only == wanted.canonical()[0].only
        and (had.top is None or (wanted.top is not None and had.top >= wanted.top))
    )


def _as_asked(result: dict[str, Any], request: SolveRequest) -> dict[str, Any]:
    """The result in the request's suits. It keeps the effort and seed that really made it."""
    to_canonical = solver.parse_request(result["request"]).position.canonical()[1]
    to_asked = invert(request.position.canonical()[1])
    shown = relabel_result(result, tuple(to_asked[suit] for suit in to_canonical))
    shown["candidates"] = shown["candidates"][: request.top]
    shown["request"]["top"] = request.top
    return shown
