"""Writing up a solve as its result."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from solver.game.board import ROW_NAMES, Board
from solver.game.formats import FANTASY_CARDS
from solver.game.position import Position
from solver.game.royalties import kind_names
from solver.game.showdown import finish_board, table_nets
from solver.game.suits import relabel_board
from solver.outcomes import Outcomes
from solver.policy.room import is_familiar
from solver.policy.weights import engine_name
from solver.result import DECIMALS, ESTIMATE_DECIMALS, PARTS, RATES, Candidate, Result, rounded
from solver.search import rollouts, taiwanese
from solver.search.accuracy import estimate_errors
from solver.search.certainties import Figures, obeying_the_cards
from solver.search.contest import Contest
from solver.search.judges import StreetJudge
from solver.search.lookahead import FINALISTS, corrections
from solver.search.tally import Standing, Tally, standings


def write_result(contest: Contest, rounds: Sequence[Tally], seconds: float) -> Result:
    position, asked = contest.position, contest.asked
    figures = _exact(contest) if position.is_last_decision else _judged(contest, rounds)
    twins: dict[Board, list[Board]] = {}
    for board in contest.placements:
        twins.setdefault(position.representative(board), []).append(relabel_board(board, contest.suits_back))
    ranking = sorted(figures, key=lambda board: -figures[board]["ev"])
    best_ev = figures[ranking[0]]["ev"]
    error_of = estimate_errors(position)
    for rank, board in enumerate(ranking[: asked.top]):
        if figures[board]["method"] == "estimate":
            looked_ahead = rank < FINALISTS and bool(contest.looked_at)
            figures[board]["estimate_error"] = error_of(looked_ahead, best_ev - figures[board]["ev"])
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
        if contest.request.outcomes:  # with no card to come, one rollout is the whole story
            figures[board]["outcomes"] = _outcomes(position, contest.samples([board], 0, 1)[0, 0], figures[board])
    return figures


def _judged(contest: Contest, rounds: Sequence[Tally]) -> dict[Board, Figures]:
    ranked, top = contest.ranked, contest.asked.top
    table = standings(rounds, len(contest.parts)) if rounds else []
    figures = {ranked[standing.candidate][0]: _rolled_out(contest, standing, table[0]) for standing in table}
    looked = len(contest.looked_at)
    if estimated := ranked[len(table) :][: top and top + looked]:
        for (board, _), values in zip(estimated, _estimates(contest, estimated, table, looked).tolist(), strict=True):
            figures[board] = {"method": "estimate", **_named(contest, values, ESTIMATE_DECIMALS)}
    return obeying_the_cards(contest.position, figures, len(table) + looked)


def _estimates(
    contest: Contest, estimated: list[tuple[Board, float]], table: list[Standing], looked: int
) -> NDArray[np.float64]:
    """A row of parts and rates for each. The parts add up to the policy's value, and the first takes up any slack."""
    position, parts = contest.position, len(contest.parts)
    boards, values = zip(contest.ranked[0], *estimated, strict=True)
    width = taiwanese.COLUMNS if position.kind == "taiwanese" else rollouts.FOULS_SEEN
    opinions = contest.judge.breakdowns(boards)[:, :width]
    opinions[:, 0] += values - opinions[:, :parts].sum(axis=1)
    favourite, columns = opinions[0], opinions[1:]
    if table:
        # Beside rollouts, an estimate keeps its distance behind the policy's favourite, which the policy judges far
        # better than the level; so a placement that was screened out never tops one that was measured.
        measured = next(standing.means for standing in table if standing.candidate == 0)
        columns[:, :parts] += measured[:parts] - favourite[:parts]
        columns[:, 0] += (table[0].means - measured)[:parts].sum() - 10**-ESTIMATE_DECIMALS
    elif looked and isinstance(contest.judge, StreetJudge):
        found = corrections(contest.judge, boards[1 : looked + 1], columns[:looked], contest.request.seed)
        columns += found[np.minimum(np.arange(len(columns)), looked)]
    evs = _possible(position, columns, parts).round(ESTIMATE_DECIMALS)
    columns = columns.round(ESTIMATE_DECIMALS)
    columns[:, 0] += evs - columns[:, :parts].sum(axis=1)
    columns[:, parts:] = columns[:, parts:].clip(0, 1)
    return columns


def _possible(position: Position, columns: NDArray[np.float64], parts: int) -> NDArray[np.float64]:
    """Noise can take an EV past the stack. This moves the excess to the stack's part, the last, and gives the EVs."""
    evs = columns[..., :parts].sum(axis=-1)
    capped = np.clip(evs, -position.most_at_stake, position.most_at_stake)
    columns[..., parts - 1] += capped - evs
    return np.asarray(capped)


def _rolled_out(contest: Contest, standing: Standing, best: Standing) -> Figures:
    position, means = contest.position, standing.means.copy()
    _possible(position, means, len(contest.parts))
    if position.kind == "taiwanese":
        rates = [means[taiwanese.SWEEP_RATE]]
    else:
        foul = _rate(means[rollouts.FOUL_RATE], means[rollouts.FOULS_SEEN])
        fantasy = _rate(means[rollouts.FANTASY_RATE], means[rollouts.FANTASIES_SEEN])
        rates = [foul, min(fantasy, 1 - rounded(foul))]
    figures = _named(contest, [*means[: len(contest.parts)], *rates])
    if len(means) == rollouts.OUTCOME_COLUMNS:
        figures["outcomes"] = _outcomes(position, means, figures)
    # Gaps are measured from the race's leader, which on a rare occasion a dropped candidate ends up passing.
    loss_error = 0.0 if standing is best else math.hypot(standing.gap_error, best.gap_error)
    widths = {"ci95": standing.half_width(standing.error), "loss_ci95": standing.half_width(loss_error)}
    widths = {name: width and rounded(width) for name, width in widths.items()}
    return {"method": "rollouts", "rollouts": standing.count, **figures, **widths}


def _outcomes(position: Position, means: NDArray[np.float64], figures: Figures) -> Outcomes:
    """Scaled to the candidate's own rates, which have had their luck taken off."""
    kinds = means[rollouts.KINDS_AT : rollouts.EARNED_AT].reshape(len(ROW_NAMES), -1)
    top, middle, bottom = (
        _shares(kind_names(position.rules, row), counts, 1 - figures["foul_rate"]) for row, counts in enumerate(kinds)
    )
    earned = means[rollouts.EARNED_AT : rollouts.WINS_AT]
    *wins, scoops, scooped = (rounded(rate, ESTIMATE_DECIMALS) for rate in means[rollouts.WINS_AT :])
    fantasy = _shares(list(map(str, FANTASY_CARDS)), earned, figures["fantasy_rate"])
    return Outcomes(top, middle, bottom, fantasy, dict(zip(ROW_NAMES, wins, strict=True)), scoops, scooped)


def _shares(names: Sequence[str], counts: NDArray[np.float64], whole: float) -> dict[str, float]:
    """To three decimals, but for the largest, which makes them add up to `whole`."""
    if not counts.any():
        return {}
    shares = (counts * whole / counts.sum()).round(ESTIMATE_DECIMALS)
    shares[counts.argmax()] += whole - shares.sum()
    return {name: rounded(share) for name, share in zip(names, shares, strict=False) if rounded(share) > 0}


def _rate(corrected: float, seen: float) -> float:
    """What always or never happened needs no correction, and a correction must leave a possible rate."""
    return corrected if 0 < seen < 1 and 0 < corrected < 1 else seen


def _notes(position: Position, rolled_out: bool) -> list[str]:
    if position.is_last_decision or position.kind == "taiwanese" or is_familiar(position.rules):
        return []
    figures = "The scoring is exact, but the play is" if rolled_out else "These estimates are"
    return [f"{figures} approximate: these house rules pay far more than any that Setwise has practised."]
