"""Making spots from library openings, solver results and unsolved positions."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

from django.db import transaction
from django.db.models import prefetch_related_objects

import solver
from solver.game.position import POSITION_FIELDS, Position
from solver.study.themes import theme_bits, themes_of
from trainer.accounts.models import User
from trainer.core import ratelimit
from trainer.drills.models import Spot
from trainer.libraries import figures
from trainer.libraries.models import Opening, Seat
from trainer.solves import services as solves
from trainer.solves.models import Queue, Solve

PURPOSE = "drill-spot"


def from_opening(opening: Opening) -> Spot:
    return from_openings([opening])[0]


def from_openings(openings: Sequence[Opening]) -> list[Spot]:
    def stored() -> dict[int | None, Spot]:
        spots = Spot.objects.filter(opening__in=openings).defer("candidates")
        return {spot.opening_id: spot for spot in spots}

    known = stored()
    if missing := [copy(opening) for opening in dict.fromkeys(openings) if opening.pk not in known]:
        prefetch_related_objects(missing, "candidates")  # on copies, or the caller's would keep figures that go stale
        Spot.objects.bulk_create(map(_copy_of, missing), ignore_conflicts=True)
        known = stored()
    return [known[opening.pk] for opening in openings]


def from_result(result: Mapping[str, Any], *, user: User) -> Spot:
    """A spot with these figures. Where they do not settle the best set, a free solve is queued that will."""
    if result["request"].get("only"):
        return from_request(result["request"], user=user)
    spot = unsaved(result, imported=bool(result.get("imported")))
    if known := _as_good_as(spot):
        return known
    if is_settled(spot):
        spot.save()
    else:
        ratelimit.SOLVED_SPOTS.check(user)
        save_and_solve(spot, user=user)
    return spot


def from_request(request: Mapping[str, Any], *, user: User) -> Spot:
    return from_result(solver.solve(position_of(request).to_json() | {"effort": "instant"}), user=user)


def position_of(request: Mapping[str, Any]) -> Position:
    """A solve request's position, whatever its effort, seed or `only`."""
    return solver.parse_request({field: request[field] for field in POSITION_FIELDS if field in request}).position


def candidates(spot: Spot) -> list[dict[str, Any]]:
    """The measured sets, best first."""
    if spot.opening:
        return _distinct(figures.result_of(spot.opening, estimates=False))
    return [candidate for candidate in spot.candidates if candidate["method"] != "estimate"]


def unsaved(result: Mapping[str, Any], **fields: Any) -> Spot:
    position = position_of(result["request"])
    spot = Spot(
        request=position.to_json(),
        key=position.key(),
        format=position.rules.format.key,
        kind=position.kind,
        street=position.street,
        seat=_seat(position),
        themes=_themes(position),
        **fields,
    )
    _take_figures(spot, result)
    return spot


def is_settled(spot: Spot) -> bool:
    return bool(spot.candidates[0]["method"] != "estimate")


@transaction.atomic
def save_and_solve(spot: Spot, *, user: User) -> None:
    if not is_settled(spot):
        spot.solve = solves.enqueue(request=spot.request, purpose=PURPOSE, owner=user, queue=Queue.BULK)
    spot.save()


def take_solve(solve: Solve) -> Spot | None:
    """Gives a waiting spot the figures of its finished solve. After a failure it keeps its estimates."""
    spot = Spot.objects.filter(solve=solve).first()
    if spot:
        spot.solve = None
        if solve.result:
            _take_figures(spot, solve.result)
        else:
            spot.in_stock = False
        spot.save()
    return spot


def _as_good_as(spot: Spot) -> Spot | None:
    """A stored spot that makes this one needless, so that saving a position twice solves it once."""
    for other in Spot.objects.filter(key=spot.key, engine=spot.engine, imported=spot.imported, opening=None):
        is_better = not is_settled(spot) and (other.solve_id or is_settled(other))
        if other.request == spot.request and (is_better or (is_settled(spot) and other.candidates == spot.candidates)):
            return other
    return None


def _copy_of(opening: Opening) -> Spot:
    result = figures.result_of(opening, estimates=False)
    return unsaved(result, opening=opening, imported=opening.library.is_imported)


def _take_figures(spot: Spot, result: Mapping[str, Any]) -> None:
    spot.candidates = _distinct(result)
    spot.gap = spot.candidates[1]["loss"] if len(spot.candidates) > 1 else 0.0
    spot.engine = result["engine"]
    spot.notes = result.get("notes", [])


def _distinct(result: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [candidate for candidate in result["candidates"] if not candidate.get("same_as")]


def _seat(position: Position) -> Seat:
    someone_acted = any(opponent.board.count > position.board.count for opponent in position.opponents)
    return Seat.BUTTON if someone_acted else Seat.FIRST


def _themes(position: Position) -> int:
    if position.kind in ("opening", "taiwanese"):
        return theme_bits(themes_of(position.hand, position.rules.format))
    return 0
