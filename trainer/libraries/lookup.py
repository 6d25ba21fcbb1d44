"""Any opening at all, in the suits typed: from a library, from the player's own solves, or as estimates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

import solver
from solver.game.position import Position
from solver.game.suits import SAME_SUITS, SuitMap, invert, relabel_board
from solver.request import EFFORTS
from trainer.accounts.models import User
from trainer.core import ratelimit
from trainer.core.errors import Conflict
from trainer.libraries import figures
from trainer.libraries.deals import first_joker_first
from trainer.libraries.files import require_library_opening
from trainer.libraries.models import Library, Opening
from trainer.libraries.records import Figures, SolvedOpening
from trainer.libraries.selectors import Viewer, find_opening, usable_libraries
from trainer.libraries.services import store_rollout
from trainer.solves import services as solves
from trainer.solves.further import further_request
from trainer.solves.models import Solve
from trainer.ui.explain import explain, same_set

SET_PURPOSE: Final = "library-set"


@dataclass(frozen=True)
class Shown:
    library: Library
    position: Position
    result: dict[str, Any]
    opening: Opening | None = None
    suits: SuitMap = SAME_SUITS
    solve: Solve | None = None

    @property
    def origin(self) -> str:
        return "library" if self.opening else "solve" if self.solve else "estimate"

    @property
    def is_imported(self) -> bool:
        return self.opening is not None and self.library.is_imported

    def candidate(self, board_text: str, field: str = "board") -> Figures:
        board = str(self.position.parse_placement(board_text, field))
        return next(candidate for candidate in self.result["candidates"] if candidate["board"] == board)


@dataclass(frozen=True)
class Comparison:
    first: Figures
    second: Figures
    sentence: str
    rolling_out: bool


def compare(shown: Shown, first: str, second: str = "") -> Comparison:
    """Two sets side by side. One that is not named is the best."""
    best = shown.result["candidates"][0]["board"]
    pair = shown.candidate(first or best, "first"), shown.candidate(second or best, "second")
    rolling_out = any(each["method"] == "estimate" and _is_under_way(shown, each["board"]) for each in pair)
    return Comparison(*pair, _sentence(*pair, shown.library.format), rolling_out)


def _sentence(first: Figures, second: Figures, format: str) -> str:
    if same_set(first, second):
        return "These are the same set, or differ only by suits that play alike."
    if first["loss"] >= second["loss"]:
        return explain(first, second, format, subject="The first set")
    return explain(second, first, format, subject="The second set")


def parse_opening(library: Library, hand: str, opponent: str = "") -> Position:
    request = {"format": library.format, "house": library.house, "hand": hand, "opponents": [opponent]}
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


def deeper_solve(user: Viewer, shown: Shown) -> Solve | None:
    """The player's own solve of a library's opening, if it tells more than the library does."""
    if not (shown.opening and user.is_authenticated and (solve := _own_solve(user, shown.position))):
        return None
    return solve if shown.is_imported or EFFORTS.index(solve.effort) > EFFORTS.index(shown.opening.effort) else None


def next_request(shown: Shown, sets: Sequence[str] = ()) -> dict[str, Any] | None:
    """The solve that would tell more than the page does, about all the sets or those named. None if there is none."""
    named = [shown.candidate(board, "sets") | {"same_as": None} for board in sets]
    effort = shown.result["request"]["effort"]
    request = shown.position.to_json() | {"effort": effort, "only": [each["board"] for each in named] or None}
    if shown.is_imported or (effort != "instant" and any(each["method"] == "estimate" for each in named)):
        return request
    result = shown.result | {"candidates": named} if named else shown.result
    return further_request(Solve(request=request, effort=effort, result=result))


def solve_further(*, user: User, shown: Shown, sets: Sequence[str] = ()) -> Solve:
    request = next_request(shown, sets)
    if request is None:
        raise Conflict("nothing_further", "This opening cannot be rolled out any further.")
    return solves.submit(user=user, request=request)


def _set_context(opening: Opening, shown: Shown, board: str) -> dict[str, Any]:
    """Names a set's free rollout, the same in any suits."""
    stored = relabel_board(shown.position.parse_placement(board), invert(shown.suits))
    return {"opening": opening.pk, "board": str(opening.position.representative(stored))}


def _is_under_way(shown: Shown, board: str) -> bool:
    if shown.opening is None:
        return False
    solving = Solve.objects.unfinished().filter(purpose=SET_PURPOSE, position_key=shown.opening.key)
    return _set_context(shown.opening, shown, board) in solving.values_list("context", flat=True)


def roll_out_sets(*, user: User, shown: Shown, sets: Sequence[str]) -> None:
    """Queues, free of charge, those of the sets that the library only has an estimate for."""
    if shown.opening is None:
        raise Conflict("not_solved", "This opening is not in the library, so solve it instead.")
    for board in sets:
        if shown.candidate(board)["method"] == "estimate" and not _is_under_way(shown, board):
            ratelimit.FREE_ROLLOUTS.check(user)
            request = figures.rollout_request(shown.opening, board, shown.suits)
            context = _set_context(shown.opening, shown, board)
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
