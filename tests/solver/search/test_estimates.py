import pytest

import solver
from solver.packing import pack, unpack
from solver.result import PARTS, Result
from solver.study.grading import grade
from tests.solver.deals import instant


def test_a_short_stack_changes_the_best_set():
    asked = {"hand": "Qs Qh 9d 5d 3c"}
    deep, short = instant(asked), instant(asked, stack=6)
    safe = deep.position.parse_placement("/ 9d 5d / Qs Qh 3c")
    assert grade(deep, safe).is_miss and not grade(short, safe).is_miss
    assert short.candidate_for(deep.best.board).loss > 0.25


@pytest.mark.parametrize("limit", [{"stack": 5}, {"stacks": [5, 30, 30], "opponents": ["fantasy:14", "//"]}])
def test_a_short_stack_against_fantasyland_keeps_its_gaps(limit):
    asked = {"hand": "Ks 9h 7d 4c 2s", "opponents": ["fantasy:14"]} | limit
    guess = instant(asked)
    ends = [str(guess.best.board), str(guess.candidates[-1].board)]
    truth = solver.analyse(asked | {"only": ends, "rollouts": 400})
    assert truth.best.board == guess.best.board and guess.candidates[-1].loss > 0.1
    assert guess.best.ev == pytest.approx(truth.best.ev, abs=len(asked["opponents"]))
    assert guess.candidates[-1].ev >= -5


def test_a_fouled_fantasyland_setting_wins_no_rows():
    fouled = "Ks Kh Jc / Qs Qh 7s 5h 4d / 9s 9h 9d 9c 3c"
    asked = {"hand": fouled.replace("/", "") + " 2d", "only": [fouled]}
    assert instant(asked).best.ev == pytest.approx(solver.analyse(asked | {"rollouts": 1500}).best.ev, abs=0.7)


def test_no_ev_passes_the_stack():
    asked = {"hand": "Ts 2c 3d", "board": "Qh Qd / 8s 8h 8d / As Ks Qs Js", "stack": 3, "rollouts": 4}
    asked["opponents"] = ["Ah Ad Ac / 7c 5d 9h / 4h 2d 6c"]
    for seed in range(8):
        for each in solver.analyse(asked | {"seed": seed}).candidates:
            assert abs(each.ev) <= 3 and sum(getattr(each, part) for part in PARTS) == pytest.approx(each.ev, abs=1e-5)


@pytest.mark.parametrize(("key", "players"), [("ultimate", 2), ("jokers", 3), ("deuce", 2)])
def test_outcomes_add_up_and_change_no_figure(key, players):
    asked = {"format": key, "hand": "Ks Kh 7d 5d 2c", "opponents": ["//"] * (players - 1), "effort": "quick"}
    if players > 2:
        asked |= {"only": ["Ks Kh / 2c / 7d 5d"], "rollouts": 100}
    plain, result = solver.analyse(asked), solver.analyse(asked | {"outcomes": True})
    assert [each.ev for each in plain.candidates] == [each.ev for each in result.candidates]
    assert "outcomes" not in plain.to_json()["candidates"][0]
    assert [each for each in result.distinct if each.outcomes] == result.measured
    for each in result.measured:
        ends = each.outcomes
        for row in (ends.top, ends.middle, ends.bottom):
            assert sum(row.values()) == pytest.approx(1 - each.foul_rate, abs=1e-5)
        assert sum(ends.fantasy.values()) == pytest.approx(each.fantasy_rate, abs=1e-5)
        assert set(ends.top) <= {"high_card", "pair", "trips"} and ("nine_low" in ends.middle) == (key == "deuce")
        assert 0 < ends.scoop_rate <= min(ends.win_rates.values())
    assert Result.from_json(result.to_json()) == result == unpack(pack(result))
    assert len(pack(result)) < 4096


def test_an_exact_answer_has_its_one_outcome():
    asked = {
        "format": "ultimate",
        "hand": "Kh Ts 4d",
        "board": "Ks 2c / 8s 8h 3c 3d 5h / As Qs Js 9s",
        "outcomes": True,
    }
    result = solver.analyse(asked | {"opponents": ["Ah Ad 7c / 6s 6h 5d 5c 2d / Qh Qd Qc 9h 9d"]})
    assert result.to_json()["candidates"][0]["outcomes"] == {
        "top": {"pair": 1},
        "middle": {"two_pair": 1},
        "bottom": {"flush": 1},
        "fantasy": {"15": 1},
        "win_rates": {"top": 0, "middle": 1, "bottom": 0},
        "scoop_rate": 0,
        "scooped_rate": 0,
    }
