from dataclasses import replace

import pytest

import solver
from solver.game.board import Board
from solver.game.suits import SUIT_MAPS
from solver.packing import pack, unpack
from solver.result import PARTS, RATES, Candidate
from solver.study.grading import MIXED_ENGINES, Verdict, grade, judge, pretested, refined, refinement, with_parts

OPENING = {"hand": "Qs Qh 9d 5c 3h", "effort": "quick"}
STREET = {"hand": "Kh 9c 4d", "board": "Qs / Kc 7c / Ah 8h", "opponents": ["Ad / 3s 3c / Jd Js"]}


def adds_up(candidate):
    return sum(getattr(candidate, part) for part in PARTS) == pytest.approx(candidate.ev, abs=1e-5)


@pytest.mark.parametrize(
    ("loss", "expected"),
    [(0.044, "best"), (0.049, "good"), (0.2, "good"), (0.249, "inaccuracy"), (0.75, "mistake"), (2.1, "blunder")],
)
@pytest.mark.parametrize("margin", [0, 0.3, 5])
def test_a_grade_follows_the_loss_as_it_is_shown(loss, margin, expected):
    yours = Candidate(board=Board(), method="rollouts", ev=0, loss=loss, loss_ci95=margin)
    assert Verdict(yours, yours).grade == expected


@pytest.mark.parametrize(
    ("loss", "margin", "sure", "is_miss"),
    [
        (0.01, 0.5, True, False),
        (0.2, 0.6, False, False),
        (0.3, 0.2, True, True),
        (0.3, 0.5, False, False),
        (2.1, 4, False, False),
        (0.3, None, False, False),
    ],
)
@pytest.mark.parametrize(("method", "field"), [("estimate", "estimate_error"), ("rollouts", "loss_ci95")])
def test_only_a_sure_loss_is_a_miss(loss, margin, sure, is_miss, method, field):
    yours = Candidate(board=Board(), method=method, ev=0, loss=loss, **{field: margin})
    assert (Verdict(yours, yours).sure, Verdict(yours, yours).is_miss) == (sure, is_miss)


def test_a_wide_tie_is_rolled_out_until_it_is_settled():
    result = solver.analyse(STREET | {"rollouts": 6})
    board = next(each.board for each in result.candidates if each.tied and not grade(result, each.board).sure)
    settled = grade(refined(result, solver.analyse(refinement(result, board))), board)
    assert settled.sure and not settled.is_provisional


def misjudged(asked):
    """Bare estimates in which a poor set has changed places with the best; then the best set, and the poor one."""
    result = solver.estimate(solver.parse_request(asked).position, look_ahead=False)
    best, poor = result.best, next(each for each in result.distinct if each.loss > 2.5)
    others = [each for each in result.distinct if each.loss > poor.loss]
    lead = replace(poor, loss=0.0, estimate_error=1.0)
    return replace(result, candidates=(lead, replace(best, loss=0.4, estimate_error=1.0), *others)), best, poor


@pytest.mark.parametrize("asked", [OPENING, STREET, STREET | {"format": "jokers", "stack": 30}])
def test_playing_the_sets_overrules_a_wrong_estimate(asked):
    result, best, poor = misjudged(asked)
    cleared, blamed = judge(result, best.board), judge(result, poor.board)
    assert (cleared.grade, cleared.sure, cleared.best) == ("best", True, cleared.yours)
    assert blamed.is_miss and blamed.best.board == best.board and blamed.best.loss == 0
    assert blamed.best.ev - blamed.yours.ev == pytest.approx(blamed.loss, abs=0.005)
    assert adds_up(blamed.yours) and adds_up(blamed.best)


def test_a_verdict_is_the_same_in_any_suits():
    result, _, poor = misjudged(STREET)
    for suits in SUIT_MAPS[5::9]:
        assert judge(result.relabel(suits), poor.relabel(suits).board) == judge(result, poor.board).relabel(suits)


def test_a_plain_blunder_is_not_played_and_no_work_leaves_an_open_grade_open():
    result, best, _ = misjudged(OPENING)
    worst = judge(result, result.candidates[-1].board)
    assert (worst.grade, worst.sure, worst.yours.rollouts) == ("blunder", True, 0)
    assert not judge(result, best.board, work=0).sure
    hasty = replace(result, candidates=(result.best, replace(best, loss=1.0, estimate_error=1.0)))
    assert grade(hasty, best.board).sure and not judge(hasty, best.board, work=0).sure


def test_a_set_that_cannot_foul_is_not_blamed_on_the_bare_networks_word():
    asked = {"format": "ultimate", "hand": "4h 6h 5s", "board": "Qd / 4s 4d 2d / 9s 8c 7h 6c 5d", "dead": "5h 3s"}
    asked["opponents"] = ["Ks Qc / Ah Ad Tc 7d 6d / Jh Th 9h 2h", "As Ac / 8d 4c 3d 3c / Kd Qs Jc Td 9d"][::-1]
    result = solver.estimate(solver.parse_request(asked).position, look_ahead=False)
    verdict = judge(result, result.position.parse_placement("Qd / 4s 4d 2d 4h 6h / 9s 8c 7h 6c 5d"))
    assert (verdict.sure, verdict.is_miss, verdict.yours.foul_rate) == (True, False, 0)


@pytest.mark.parametrize("asked", [OPENING, STREET, {"format": "taiwanese", "hand": "As Ah Kd 7c 2s 9h 8h"}])
def test_a_tested_result_grades_every_set_with_no_more_work(asked):
    result = pretested(solver.analyse(asked | {"effort": "quick"}))
    assert not result.best.is_estimate and unpack(pack(result)) == result
    for each in result.candidates:
        verdict = judge(result, each.board)
        assert verdict.sure and verdict == grade(result, each.board) and adds_up(each)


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
