"""Any opening at all, in the suits typed: from a library, from the player's own solves, or as estimates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

import solver
from solver.game.position import Position
from solver.game.suits import SAME_SUITS, SuitMap, invert
from solver.request import EFFORTS, MOST_ROLLOUTS
from trainer.accounts.models import User
from trainer.core import ratelimit
from trainer.core.errors import Conflict
from trainer.libraries import figures
from trainer.libraries.deals import first_joker_first
from trainer.libraries.files import require_library_opening
from trainer.libraries.models import Library, Opening
from trainer.libraries.records import Figures, SolvedOpening
from trainer.libraries.selectors import find_opening, usable_libraries
from trainer.libraries.services import store_rollout
from trainer.solves import services as solves
from trainer.solves.models import Solve

SET_PURPOSE: Final = "library-set"
_FURTHER_SETS = 4


@dataclass(frozen=True)
class Shown:
    library: Library
    position: Position
    result: dict[str, Any]
    opening: Opening | None = None
    suits: SuitMap = SAME_SUITS
    solve: Solve | None = None

    @property
    def source(self) -> str:
        return "library" if self.opening else "solve" if self.solve else "estimate"

    def candidate(self, board_text: str, field: str = "board") -> Figures:
        board = str(self.position.parse_placement(board_text, field))
        return next(candidate for candidate in self.result["candidates"] if candidate["board"] == board)


def parse_opening(library: Library, hand: str, opponents: Sequence[str] = ()) -> Position:
    request = {"format": library.format, "house": library.house, "hand": hand, "opponents": list(opponents) or None}
    position = solver.parse_request(request).position
    require_library_opening(position)
    return position


def look_up(*, request: Any, library: Library, position: Position) -> Shown:
    """`request` is the web request, whose sender the estimates are counted against."""
    for named in dict.fromkeys([position, first_joker_first(position)]):
        if found := find_opening([library], named):
            opening, suits = found
            return Shown(library, named, figures.result_of(opening, suits), opening, suits)
    solve = _own_solve(request.user, position) if request.user.is_authenticated else None
    if solve and solve.result:
        suits = invert(position.canonical()[1])
        return Shown(library, position, SolvedOpening.from_result(solve.result).to_result(suits), solve=solve)
    ratelimit.INSTANT_SOLVES.check(request)
    return Shown(library, position, solver.solve(position.to_json() | {"effort": "instant"}))


def _own_solve(user: User, position: Position) -> Solve | None:
    """Their most thorough solve of this position that lists every set."""
    done = Solve.objects.of(user).filter(position_key=position.key(), status=Solve.Status.DONE)
    whole = [
        solve
        for solve in done.exclude(effort="instant").defer("result")[:20]
        if not any(solve.request.get(field) for field in ("only", "top", "rollouts"))
    ]
    return max(whole, key=lambda solve: EFFORTS.index(solve.effort), default=None)


def solve_further(*, user: User, shown: Shown, sets: Sequence[str] = ()) -> Solve:
    """Spends a solve on more rollouts than the page has: for all the sets, or only those named."""
    request = shown.position.to_json() | {"only": list(sets) or None}
    effort = shown.result["request"]["effort"]
    if shown.library.is_imported and shown.opening:
        return solves.submit(user=user, request=request | {"effort": effort})
    if effort != EFFORTS[-1]:
        further = "deep" if effort == "standard" else "standard"
        return solves.submit(user=user, request=request | {"effort": further})
    leaders = [each for each in shown.result["candidates"] if each["rollouts"] and not each["same_as"]]
    only = list(sets) or [each["board"] for each in leaders[:_FURTHER_SETS]]
    rollouts = min(2 * leaders[0]["rollouts"], MOST_ROLLOUTS)
    return solves.submit(user=user, request=request | {"effort": effort, "only": only, "rollouts": rollouts})


def sets_under_way(opening: Opening) -> list[str]:
    """The sets of this opening that are being rolled out, in its stored suits."""
    solving = Solve.objects.unfinished().filter(purpose=SET_PURPOSE, position_key=opening.key)
    return [
        context["board"] for context in solving.values_list("context", flat=True) if context["opening"] == opening.pk
    ]


def roll_out_sets(*, user: User, shown: Shown, sets: Sequence[str]) -> None:
    """Queues, free of charge, those of the sets that the library only has an estimate for."""
    if shown.opening is None:
        raise Conflict("not_solved", "This opening is not in the library, so solve it instead.")
    for board in sets:
        if shown.candidate(board)["method"] != "estimate":
            continue
        request = figures.rollout_request(shown.opening, board, shown.suits)
        context = {"opening": shown.opening.pk, "board": request["only"][-1]}
        if context["board"] not in sets_under_way(shown.opening):
            ratelimit.FREE_ROLLOUTS.check(user)
            solves.enqueue(request=request, purpose=SET_PURPOSE, owner=user, context=context)


def finish_set(solve: Solve) -> None:
    opening = Opening.objects.filter(pk=solve.context["opening"]).first()
    if opening and solve.status == Solve.Status.DONE and solve.result:
        store_rollout(opening=opening, result=solve.result)


def result_for_solve(user: User, request: solver.SolveRequest) -> dict[str, Any] | None:
    """Lets a library answer a solve for free. An imported one never does: anyone can edit such a file."""
    trusted = usable_libraries(user).exclude(source=Library.Source.IMPORTED)
    values = {str(cards): points for cards, points in request.position.rules.fantasy_values}
    openings = Opening.objects.filter(library__in=trusted, key=request.position.key()).select_related("library")
    matching = [opening for opening in openings if opening.library.fantasy_values == values]
    best = max(matching, key=lambda opening: EFFORTS.index(opening.effort), default=None)
    return figures.solved(best).to_result() if best else None
