from dataclasses import replace

import pytest

import solver
from solver.game.board import Board
from solver.result import PARTS, RATES, Candidate
from solver.study.grading import MIXED_ENGINES, Verdict, grade, refined, refinement, with_parts

OPENING = {"hand": "Qs Qh 9d 5c 3h", "effort": "quick"}


def adds_up(candidate):
    return sum(getattr(candidate, part) for part in PARTS) == pytest.approx(candidate.ev, abs=1e-5)


@pytest.mark.parametrize(
    ("loss", "margin", "expected"),
    [
        (0.049, 0, "best"),
        (0.05, 0, "good"),
        (0.2, 0.21, "best"),
        (0.6, 0.9, "good"),
        (0.25, 0.1, "inaccuracy"),
        (0.75, 0.1, "mistake"),
        (2, 0.1, "blunder"),
    ],
)
def test_the_limits_of_each_grade(loss, margin, expected):
    yours = Candidate(board=Board(), method="rollouts", ev=0, loss=loss, loss_ci95=margin)
    assert Verdict(yours, yours).grade == expected


@pytest.mark.parametrize(
    ("loss", "error", "expected"),
    [(0.01, 0.5, "best"), (0.8, 0.9, "good"), (0.8, 0.7, "mistake"), (0.3, None, "inaccuracy")],
)
def test_a_gap_inside_an_estimates_error_is_no_miss(loss, error, expected):
    yours = Candidate(board=Board(), method="estimate", ev=0, loss=loss, estimate_error=error)
    verdict = Verdict(yours, yours)
    assert (verdict.grade, verdict.is_provisional, verdict.is_miss) == (
        expected,
        True,
        expected not in ("best", "good"),
    )


def test_a_wide_tie_is_rolled_out_until_it_is_settled():
    asked = {"hand": "Kh 9c 4d", "board": "Qs / Kc 7c / Ah 8h", "opponents": ["Ad / 3s 3c / Jd Js"], "rollouts": 12}
    result = solver.analyse(asked)
    board = next(each.board for each in result.candidates if each.tied and each.loss > 0.5)
    assert (grade(result, board).grade, grade(result, board).is_provisional) == ("good", True)
    settled = grade(refined(result, solver.analyse(refinement(result, board))), board)
    assert not settled.is_provisional and settled.yours.loss_ci95 < 0.35


def test_refining_measures_the_set_on_the_deals_of_the_best():
    result = solver.analyse(OPENING)
    board = result.candidates[-1].board
    assert grade(result, board).is_provisional
    fresh = solver.analyse(refinement(result, board))
    assert fresh.best.ev == result.best.ev
    better = refined(result, fresh)
    assert (grade(better, board).yours.rollouts, grade(better, board).best) == (result.best.rollouts, result.best)
    assert refinement(better, board) is None
    assert len(better.candidates) == 232


def test_estimates_alone_are_refined_by_a_whole_solve_at_their_own_prices():
    rules = solver.parse_request(OPENING).position.rules.at_prices({"14": 20})
    result = solver.estimate(solver.parse_request(OPENING).position.with_rules(rules))
    request = refinement(result, result.best.board, effort="quick")
    assert (request.position.rules.prices(), request.effort, request.only) == ({"14": 20}, "quick", None)


def test_a_set_that_beats_the_best_takes_the_lead_and_the_rest_fall_behind():
    whole = solver.analyse(OPENING)
    weak = solver.analyse(OPENING | {"only": ["/ Qs Qh 9d / 5c 3h", "Qs 9d / Qh 5c / 3h"]})
    better = refined(replace(weak, engine="older"), solver.analyse(refinement(weak, whole.best.board)))
    assert grade(better, whole.best.board).grade == "best"
    lead = grade(better, weak.best.board).loss
    assert lead > 1 and grade(better, weak.candidates[1].board).loss == pytest.approx(lead + weak.candidates[1].loss)
    assert MIXED_ENGINES in better.notes


def test_an_estimate_without_parts_keeps_its_loss_and_gains_them():
    result = solver.analyse(OPENING)
    bare = replace(result.candidates[100], ev=-7.0, loss=9.5, **dict.fromkeys((*PARTS, *RATES)))
    yours = grade(replace(result, candidates=(result.best, bare)), bare.board).yours
    assert (yours.ev, yours.loss, yours.foul_rate) == (-7.0, 9.5, result.candidates[100].foul_rate)
    assert adds_up(yours)
    assert with_parts(replace(result, candidates=(result.best, bare))).candidates[1].row_points == yours.row_points


def test_an_unlisted_fantasyland_setting_is_graded():
    result = solver.analyse({"hand": "As Ah Ad Kc Ks Kd 2c 3d 4h 5s 6c 9d 9h Jc", "effort": "quick"})
    board = result.position.parse_placement("2c 3d 4h / 5s 6c 9d Jc Kd / As Ah Kc Ks 9h")
    verdict = grade(result, board)
    assert result.candidate_for(board) is None
    assert (verdict.grade, verdict.yours.fantasy_rate) == ("blunder", 0) and adds_up(verdict.yours)
    assert not grade(refined(result, solver.analyse(refinement(result, board))), board).is_provisional
