"""Writing up a solve as its result."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver.game.board import Board
from solver.game.position import Position
from solver.game.showdown import finish_board, table_nets
from solver.game.suits import relabel_board
from solver.policy.weights import engine_name
from solver.result import DECIMALS, ESTIMATE_DECIMALS, PARTS, RATES, Candidate, Result, rounded
from solver.search import rollouts, taiwanese
from solver.search.contest import Contest
from solver.search.tally import Standing, Tally, standings

Figures = dict[str, Any]  # some of a Candidate's fields


def write_result(contest: Contest, rounds: Sequence[Tally], seconds: float) -> Result:
    position, asked = contest.position, contest.asked
    figures = _exact(contest) if position.is_last_decision else _judged(contest, rounds)
    twins: dict[Board, list[Board]] = {}
    for board in contest.placements:
        twins.setdefault(position.representative(board), []).append(relabel_board(board, contest.suits_back))
    ranking = sorted(figures, key=lambda board: -figures[board]["ev"])
    best_ev = figures[ranking[0]]["ev"]
    candidates = [
        Candidate(
            board=twin,
            discard=asked.position.hand & ~twin.cards,
            loss=rounded(best_ev - figures[board]["ev"]),
            same_as=twins[board][0] if place else None,
            **figures[board],
        )
        for board in ranking[: asked.top]
        for place, twin in enumerate(twins[board])
    ]
    return Result(
        request=asked,
        candidates=tuple(candidates[: asked.top]),
        engine=engine_name(position.rules.format.key),
        rollouts=sum(tally.count * len(tally.candidates) for tally in rounds),
        seconds=round(seconds, 4),
        notes=tuple(_notes(position, bool(rounds))),
    )


def _named(contest: Contest, values: Sequence[float], decimals: int = DECIMALS) -> Figures:
    """From the contest's parts, followed by its rates."""
    is_taiwanese = contest.position.kind == "taiwanese"
    names = (*contest.parts, *(("sweep_rate",) if is_taiwanese else RATES))
    figures = {name: rounded(value, decimals) for name, value in zip(names, values, strict=True)}
    figures["ev"] = rounded(sum(figures[part] for part in contest.parts))
    if is_taiwanese:
        figures |= dict.fromkeys(("royalty_net", "fantasy_net", *RATES), 0.0)
        figures["row_points"] = rounded(figures["ev"] - figures["stack_adjustment"])
    return figures


def _exact(contest: Contest) -> dict[Board, Figures]:
    position = contest.position
    others = [finish_board(position.rules, opponent.board) for opponent in position.opponents]
    order = position.acting_order
    stacks = position.stacks and [position.stacks[seat] for seat in order]
    figures = {}
    for board in map(position.representative, contest.placements):
        own = finish_board(position.rules, board, position.in_fantasy)
        finishes = [[own, *others][seat] for seat in order]
        net = table_nets(position.rules, finishes, position.stack, stacks)[order.index(0)]
        values = [*(getattr(net, part) for part in PARTS), own.fouled, own.next_fantasy > 0]
        figures[board] = {"method": "exact", "ci95": 0.0, "loss_ci95": 0.0, **_named(contest, values)}
    return figures


def _judged(contest: Contest, rounds: Sequence[Tally]) -> dict[Board, Figures]:
    ranked = contest.ranked
    table = standings(rounds, len(contest.parts)) if rounds else []
    figures = {ranked[standing.candidate][0]: _rolled_out(contest, standing, table[0]) for standing in table}
    if estimated := ranked[len(table) :][: contest.asked.top]:
        for (board, _), values in zip(estimated, _estimates(contest, estimated, table).tolist(), strict=True):
            figures[board] = {"method": "estimate", **_named(contest, values, ESTIMATE_DECIMALS)}
    return figures


def _estimates(contest: Contest, estimated: list[tuple[Board, float]], table: list[Standing]) -> NDArray[np.float64]:
    """A row of parts and rates for each. The parts add up to the policy's value, and the first takes up any slack."""
    position, parts = contest.position, len(contest.parts)
    favourite, favourite_value = contest.ranked[0]
    width = taiwanese.COLUMNS if position.kind == "taiwanese" else rollouts.FOULS_SEEN
    columns = contest.judge.breakdowns([favourite, *(board for board, _ in estimated)])[:, :width]
    values = np.array([value for _, value in estimated])
    if table:
        # Beside rollouts, an estimate keeps its distance behind the policy's favourite, which the policy judges far
        # better than the level; so a placement that was screened out never tops one that was measured.
        measured = next(standing.means for standing in table if standing.candidate == 0)
        columns[:, :parts] += measured[:parts] - columns[0, :parts]
        values += table[0].means[:parts].sum() - favourite_value - 10**-ESTIMATE_DECIMALS
    columns, most = columns[1:].round(ESTIMATE_DECIMALS), position.most_at_stake
    columns[:, parts - 1] = (values.clip(-most, most) - values).round(ESTIMATE_DECIMALS)
    columns[:, 0] += values.clip(-most, most).round(ESTIMATE_DECIMALS) - columns[:, :parts].sum(axis=1)
    columns[:, parts:] = columns[:, parts:].clip(0, 1)
    return columns


def _rolled_out(contest: Contest, standing: Standing, best: Standing) -> Figures:
    means = standing.means
    if contest.position.kind == "taiwanese":
        rates = [means[taiwanese.SWEEP_RATE]]
    else:
        rates = [
            _rate(means[rollouts.FOUL_RATE], means[rollouts.FOULS_SEEN]),
            _rate(means[rollouts.FANTASY_RATE], means[rollouts.FANTASIES_SEEN]),
        ]
    figures = _named(contest, [*means[: len(contest.parts)], *rates])
    # Gaps are measured from the race's leader, which on a rare occasion a dropped candidate ends up passing.
    loss_error = 0.0 if standing is best else math.hypot(standing.gap_error, best.gap_error)
    widths = {"ci95": standing.half_width(standing.error), "loss_ci95": standing.half_width(loss_error)}
    widths = {name: width and rounded(width) for name, width in widths.items()}
    return {"method": "rollouts", "rollouts": standing.count, **figures, **widths}


def _rate(corrected: float, seen: float) -> float:
    """What always or never happened needs no correction, and a correction must leave a possible rate."""
    return corrected if 0 < seen < 1 and 0 < corrected < 1 else seen


def _notes(position: Position, rolled_out: bool) -> list[str]:
    changes = (
        ("these house rules", not position.rules.is_usual),
        ("this stack", position.stack),
        ("these stacks", position.stacks),
    )
    untrained = " or ".join(name for name, changed in changes if changed)
    if position.is_last_decision or not untrained:
        return []
    if rolled_out:
        return [f"The scoring is exact, but the play is approximate: the policy was not trained for {untrained}."]
    return [f"These estimates are approximate: the policy was not trained for {untrained}. Rollouts score exactly."]
