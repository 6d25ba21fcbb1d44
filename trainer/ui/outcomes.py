"""What two sets end up making, folded beneath their comparison and rolled out only when the fold is opened."""

from collections.abc import Sequence
from typing import Any, Final
from urllib.parse import urlencode

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

import solver
from solver import Candidate, SolveRequest
from solver.game.board import ROW_NAMES
from solver.game.formats import FANTASY_CARDS
from solver.game.position import Position
from solver.game.royalties import HIGH_KINDS, LOW_KINDS
from solver.search.efforts import rollout_work
from trainer.core.errors import Refusal
from trainer.core.ratelimit import FREE_ROLLOUTS

WORK: Final = 200_000  # about a fifth of a second, as it runs in the web process
MOST_ROLLOUTS: Final = 2000
_SALT = "ui.outcomes"
_RAREST_SHOWN = 0.005
_KIND_NAMES = {
    kind: kind.replace("_low", "-high low").replace("_", " ").capitalize() for kind in (*HIGH_KINDS, *LOW_KINDS)
}


def fold(position: Position, sides: Sequence[tuple[str, Candidate]]) -> dict[str, Any] | None:
    """The table, where the sets came with their outcomes, or else the address that will make it."""
    if position.kind == "taiwanese" or position.is_last_decision:
        return None
    if all(figures.outcomes for _, figures in sides):
        return _table(sides)
    # Signed, so that only sets which a page has compared are rolled out for nothing.
    asked = [
        position.to_json(),
        [(label, str(each.board)) for label, each in sides],
    ]
    return {"url": f"{reverse('outcomes')}?{urlencode({'sets': signing.Signer(salt=_SALT).sign_object(asked)})}"}


@require_safe
@cache_control(private=True, max_age=3600)
def view(request: HttpRequest) -> HttpResponse:
    try:
        asked, sides = signing.Signer(salt=_SALT).unsign_object(request.GET.get("sets", ""))
    except signing.BadSignature:
        raise Refusal("invalid_field", "This address names no sets. Open it from a comparison.") from None
    FREE_ROLLOUTS.check(request)
    position = solver.parse_request(asked).position
    boards = tuple(position.parse_placement(board) for _, board in sides)
    rollouts = min(round(WORK / rollout_work(position, len(boards))), MOST_ROLLOUTS)
    result = solver.analyse(SolveRequest(position, only=boards, rollouts=rollouts, outcomes=True))
    found = [(label, result.candidate_for(board)) for (label, _), board in zip(sides, boards, strict=True)]
    table = _table([(label, figures) for label, figures in found if figures])
    return render(request, "components/outcomes.html", {"outcomes": table | {"rollouts": rollouts}})


def _table(sides: Sequence[tuple[str, Candidate]]) -> dict[str, Any]:
    shares = [figures.outcomes.flat() for _, figures in sides if figures.outcomes]

    def lines(names: dict[str, str], rarest: float = _RAREST_SHOWN) -> list[tuple[str, list[float]]]:
        found = ((label, [each.get(key, 0.0) for each in shares]) for key, label in names.items())
        return [(label, values) for label, values in found if max(values) >= rarest]

    won = {f"win_rates.{row}": f"The {row}" for row in ROW_NAMES} | {"scoop_rate": "A scoop"}
    groups = {
        **{
            f"The {row} makes": lines({f"{row}.{kind}": name for kind, name in _KIND_NAMES.items()})
            for row in ROW_NAMES
        },
        "Wins": lines(won, rarest=0),
        "Fantasyland": lines({f"fantasy.{cards}": f"{cards} cards" for cards in FANTASY_CARDS}),
    }
    return {"labels": [label for label, _ in sides], "groups": [each for each in groups.items() if each[1]]}
