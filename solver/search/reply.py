"""Writing up a solve as the reply that every interface gives."""

import math
from collections.abc import Sequence
from typing import Any, Final

from solver.game.board import Board
from solver.game.cards import format_cards
from solver.game.position import Position
from solver.game.score import TAIWANESE_PARTS
from solver.game.showdown import finish_board, net_against
from solver.game.suits import relabel_board
from solver.policy.weights import engine_name
from solver.search import rollouts, taiwanese
from solver.search.contest import PARTS, Contest
from solver.search.tally import Standing, Tally, standings

Figures = dict[str, Any]

_DECIMALS: Final = 6
_UNMEASURED: Final = dict.fromkeys(("ev", "ci95", *PARTS, "foul_rate", "fantasy_rate", "loss", "loss_ci95", "tied"))
_TAIWANESE_UNMEASURED: Final = dict.fromkeys((*TAIWANESE_PARTS, "sweep_rate"))


def write_reply(contest: Contest, rounds: Sequence[Tally], seconds: float) -> dict[str, Any]:
    position, asked = contest.position, contest.asked
    figures = _exact(contest) if position.is_last_decision else _judged(contest, rounds)
    twins: dict[Board, list[Board]] = {}
    for board in contest.placements:
        twins.setdefault(position.representative(board), []).append(board)
    ranking = sorted(figures, key=lambda board: -figures[board]["ev"])
    best_ev = figures[ranking[0]]["ev"]
    blank = _UNMEASURED | (_TAIWANESE_UNMEASURED if position.kind == "taiwanese" else {})
    candidates: list[Figures] = []
    for board in ranking[: asked.top]:
        own: Figures = {"method": "estimate", "rollouts": 0} | blank | figures[board]
        own["loss"] = _rounded(best_ev - own["ev"])
        if own["loss_ci95"] is not None:
            own["tied"] = own["loss"] <= own["loss_ci95"]
        shown = [relabel_board(twin, contest.suits_back) for twin in twins[board]]
        for twin in shown:
            discard, same_as = (
                format_cards(asked.position.hand & ~twin.cards),
                None if twin == shown[0] else str(shown[0]),
            )
            candidates.append({"board": str(twin), "discard": discard, **own, "same_as": same_as})
    return {
        "candidates": candidates[: asked.top],
        "rollouts": sum(tally.count * len(tally.candidates) for tally in rounds),
        "seconds": round(seconds, 4),
        "engine": engine_name(position.rules.format.key),
        "kind": position.kind,
        "request": asked.to_json(),
        "notes": _notes(position, bool(rounds)),
    }


def _rounded(value: float) -> float:
    return round(float(value), _DECIMALS) + 0.0  # never -0.0


def _with_ev(names: Sequence[str], values: Sequence[float]) -> Figures:
    parts = dict(zip(names, map(_rounded, values), strict=True))
    return {"ev": _rounded(sum(parts.values())), **parts}


def _exact(contest: Contest) -> dict[Board, Figures]:
    position = contest.position
    others = [finish_board(position.rules, opponent.board) for opponent in position.opponents]
    figures = {}
    for board in map(position.representative, contest.placements):
        own = finish_board(position.rules, board, position.in_fantasy)
        net = net_against(position.rules, own, others, position.stack)
        rates = {"foul_rate": float(own.fouled), "fantasy_rate": float(own.next_fantasy > 0)}
        parts = _with_ev(PARTS, [getattr(net, part) for part in PARTS])
        figures[board] = {"method": "exact", "ci95": 0.0, "loss_ci95": 0.0, **parts, **rates}
    return figures


def _judged(contest: Contest, rounds: Sequence[Tally]) -> dict[Board, Figures]:
    position, ranked = contest.position, contest.ranked
    table = standings(rounds, len(contest.parts)) if rounds else []
    figures = {ranked[standing.candidate][0]: _rolled_out(contest, standing, table[0]) for standing in table}
    # Beside rollouts, an estimate keeps its distance behind the policy's favourite, which the policy judges far better
    # than the level; so a placement that was screened out never tops one that was measured.
    shift = figures[ranked[table[0].candidate][0]]["ev"] - ranked[0][1] if table else 0.0
    most = (position.stack or math.inf) * len(position.opponents)
    for board, estimate in ranked[len(table) :]:
        figures[board] = {"ev": _rounded(max(-most, min(most, estimate + shift)))}
    return figures


def _rolled_out(contest: Contest, standing: Standing, best: Standing) -> Figures:
    means = standing.means
    figures = _with_ev(contest.parts, means[: len(contest.parts)].tolist())
    if contest.position.kind == "taiwanese":
        figures |= dict.fromkeys(("royalty_net", "fantasy_net", "foul_rate", "fantasy_rate"), 0.0)
        figures["row_points"] = _rounded(figures["ev"] - figures["stack_adjustment"])
        figures["sweep_rate"] = _rounded(means[taiwanese.SWEEP_RATE])
    else:
        figures["foul_rate"] = _rate(means[rollouts.FOUL_RATE], means[rollouts.FOULS_SEEN])
        figures["fantasy_rate"] = _rate(means[rollouts.FANTASY_RATE], means[rollouts.FANTASIES_SEEN])
    # Gaps are measured from the race's leader, which on a rare occasion a dropped candidate ends up passing.
    loss_error = 0.0 if standing is best else math.hypot(standing.gap_error, best.gap_error)
    widths = {"ci95": standing.half_width(standing.error), "loss_ci95": standing.half_width(loss_error)}
    widths = {name: width and _rounded(width) for name, width in widths.items()}
    return {"method": "rollouts", "rollouts": standing.count, **figures, **widths}


def _rate(corrected: float, seen: float) -> float:
    """What always or never happened needs no correction, and a correction must leave a possible rate."""
    return _rounded(corrected if 0 < seen < 1 and 0 < corrected < 1 else seen)


def _notes(position: Position, rolled_out: bool) -> list[str]:
    changes = (("these house rules", position.rules.house()), ("this stack", position.stack))
    untrained = " or ".join(name for name, changed in changes if changed)
    if position.is_last_decision or not untrained:
        return []
    if rolled_out:
        return [f"The scoring is exact, but the play is approximate: the policy was not trained for {untrained}."]
    return [f"These estimates are approximate: the policy was not trained for {untrained}. Rollouts score exactly."]
