import json
import random

import pytest

import solver
from solver import jobs
from solver.game.formats import FORMATS
from solver.game.suits import SUIT_MAPS, relabel_result
from tests.solver.deals import STREET_FORMATS, turns

OPENING = {"hand": "As Ah Kd 7c 2s", "effort": "quick"}
STREET = {"hand": "Kh 9c 4d", "board": "Qs / Kc 7c / Ah 8h", "opponents": ["Ad / 3s 3c / Jd Js"], "effort": "quick"}
PARTS = ("row_points", "royalty_net", "fantasy_net", "stack_adjustment")
MEASURED = ("ci95", "loss_ci95", "tied")


def figures(reply):
    return reply | {"seconds": 0}


def assert_well_formed(reply):
    candidates = reply["candidates"]
    assert [candidate["ev"] for candidate in candidates] == sorted(
        (candidate["ev"] for candidate in candidates), reverse=True
    )
    assert candidates[0]["method"] != "estimate"
    assert reply["rollouts"] == sum(candidate["rollouts"] for candidate in candidates if not candidate["same_as"])
    for candidate in candidates:
        assert candidate["loss"] == pytest.approx(candidates[0]["ev"] - candidate["ev"], abs=1e-9)
        assert sum(candidate[part] for part in PARTS) == pytest.approx(candidate["ev"], abs=1e-9)
        assert 0 <= candidate["foul_rate"] <= 1 and 0 <= candidate["fantasy_rate"] <= 1
        if candidate["method"] == "estimate":
            assert [candidate[field] for field in MEASURED] == [None] * len(MEASURED)
        else:
            assert candidate["tied"] == (candidate["loss"] <= candidate["loss_ci95"])
    json.dumps(reply, allow_nan=False)


@pytest.mark.parametrize("key", STREET_FORMATS)
def test_every_street_from_every_seat_of_a_full_table(key):
    *earlier, last = turns(key, seed=1, players=FORMATS[key].max_players)
    for request in earlier:
        placements = solver.parse_request(request).position.placements()
        reply = solver.solve(request | {"rollouts": 6, "only": [str(board) for board in placements[:3]]})
        assert_well_formed(reply)
        assert {(candidate["method"], candidate["rollouts"]) for candidate in reply["candidates"]} == {("rollouts", 6)}
    reply = solver.solve(last)
    assert_well_formed(reply)
    for candidate in reply["candidates"]:
        scored = solver.score({"format": key, "boards": [candidate["board"], *last["opponents"]]})["players"][0]
        assert (candidate["method"], candidate["ci95"], candidate["ev"]) == ("exact", 0, pytest.approx(scored["total"]))


def test_an_opening_lists_every_placement_and_marks_the_estimates():
    reply = solver.solve(OPENING)
    assert_well_formed(reply)
    assert len({candidate["board"] for candidate in reply["candidates"]}) == 232
    assert {candidate["method"] for candidate in reply["candidates"]} == {"rollouts", "estimate"}
    assert reply["engine"] == solver.engine_name("pineapple")
    assert solver.solve(OPENING | {"top": 2})["candidates"] == reply["candidates"][:2]


def test_a_made_royal_flush_goes_on_the_bottom_and_earns_its_royalty():
    best = solver.solve({"hand": "As Ks Qs Js Ts", "effort": "quick"})["candidates"][0]
    assert best["board"] == "/ / As Ks Qs Js Ts"
    assert 18 < best["royalty_net"] < 27


def test_instant_measures_nothing():
    reply = solver.solve(STREET | {"effort": "instant"})
    assert reply["rollouts"] == 0
    assert {candidate[field] for candidate in reply["candidates"] for field in MEASURED} == {None}


def test_figures_follow_the_seed_and_not_the_threads():
    alone = figures(solver.solve(STREET))
    assert figures(solver.solve(STREET, threads=3)) == alone
    assert solver.solve(STREET | {"seed": 2})["candidates"][0]["ev"] != alone["candidates"][0]["ev"]


def test_chunks_give_the_same_figures_in_any_order_and_through_json():
    request, outputs, shares = solver.parse_request(OPENING), [], []
    while chunks := jobs.next_chunks(request, outputs, shared_by=5):
        outputs += [json.loads(json.dumps(jobs.run_chunk(request, chunk))) for chunk in json.loads(json.dumps(chunks))]
        random.Random(1).shuffle(outputs)
        shares.append(jobs.progress(request, outputs))
    assert figures(jobs.result(request, outputs).to_json()) == figures(solver.solve(OPENING))
    assert shares == sorted(shares) and 0 < shares[-1] <= 1


@pytest.mark.parametrize(
    "request_", [OPENING, STREET, {"format": "taiwanese", "hand": "As Ah Kd 7c 2s 9h 8h", "rollouts": 200}]
)
def test_suit_equivalent_positions_get_the_same_answer(request_):
    reply = figures(solver.solve(request_))
    for suits in SUIT_MAPS[5::9]:
        assert figures(solver.solve(relabel_result(reply["request"], suits))) == relabel_result(reply, suits)


def test_suit_equivalent_placements_get_the_same_answer():
    request = {"hand": "As Ah Kd 7d 2c", "rollouts": 40}
    one, twin = solver.solve(request | {"only": ["As / Ah / Kd 7d 2c", "Ah / As / Kd 7d 2c"]})["candidates"]
    assert twin == one | {"board": "Ah / As / Kd 7d 2c", "same_as": "As / Ah / Kd 7d 2c"}
    assert solver.solve(request | {"only": [twin["board"]]})["candidates"][0]["ev"] == one["ev"]


def test_a_stack_clips_each_rollout():
    reply = solver.solve({"hand": "As Ks Qs Js Ts", "only": ["/ / As Ks Qs Js Ts"], "rollouts": 300, "stack": 5})
    assert_well_formed(reply)
    [royal] = reply["candidates"]
    assert 3 < royal["ev"] < 5  # clipping the mean instead would give exactly 5
    assert royal["stack_adjustment"] < -15


def test_only_a_room_far_from_any_that_was_trained_on_is_noted():
    assert solver.solve(STREET | {"effort": "instant", "stack": 5})["notes"] == []
    [note] = solver.solve(STREET | {"effort": "instant", "house": {"fantasy_values": {"14": 90}}})["notes"]
    assert "approximate" in note


def test_house_rules_change_the_scoring():
    request = {"hand": "Qs Qh Ac Ad 9d", "only": ["Qs Qh / Ac Ad / 9d"], "rollouts": 200}
    usual, worthless = (
        solver.solve(request | {"house": house})["candidates"][0] for house in ({}, {"fantasy_values": {"14": 0}})
    )
    assert worthless["fantasy_net"] == 0
    assert usual["fantasy_net"] > 2


def test_the_policy_chases_fantasyland_as_hard_as_the_house_values_it():
    request = {"hand": "Jh 9h 7h 4d 2s", "only": ["/ 4d 2s / Jh 9h 7h"], "rollouts": 600}
    rates = [
        solver.solve(request | {"house": {"fantasy_values": {"14": points}}})["candidates"][0]["fantasy_rate"]
        for points in (0, 9, 30)
    ]
    assert rates[0] + 0.02 < rates[1] < rates[2] - 0.02


@pytest.mark.parametrize("hand", ["As Ks Qs Js Ts", "9h 8h 7h 6h 5h", "7s 7h 7d 7c 2d"])
def test_the_policy_knows_what_a_rare_hand_is_worth(hand):
    guess, measured = (
        solver.solve({"hand": hand, "effort": effort})["candidates"][0] for effort in ("instant", "quick")
    )
    assert guess["ev"] == pytest.approx(measured["ev"], abs=2)


def test_a_certain_foul_is_reported_as_certain():
    request = {
        "hand": "2c 3d 9h",
        "board": "As Ah Ad / Kc 7c 5d 4h /",
        "opponents": ["Qd / 3s 3c 8d / Jd Js 6c"],
        "rollouts": 50,
    }
    assert {
        (candidate["foul_rate"], candidate["fantasy_rate"]) for candidate in solver.solve(request)["candidates"]
    } == {(1, 0)}


def test_one_rollout_gives_no_interval():
    assert solver.solve(STREET | {"rollouts": 1})["candidates"][0]["ci95"] is None


def test_an_opponent_in_fantasyland_costs_about_its_value():
    request = OPENING | {"only": ["Kd / As Ah / 7c 2s"], "rollouts": 800}
    normal, hidden = (
        solver.solve(request | {"opponents": [seat]})["candidates"][0]["ev"] for seat in ("//", "fantasy:14")
    )
    assert 7 < normal - hidden < 12
