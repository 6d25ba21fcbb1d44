import pytest

import solver
from solver.game.formats import FORMATS
from solver.game.score import TAIWANESE_PARTS
from solver.game.suits import SUIT_MAPS
from solver.packing import pack, unpack
from solver.result import PARTS, Result
from tests.solver.deals import played

FANTASY = {"hand": "As Ah Kd 7c 2s 3s 4d 5h 9c 9d Jh Qs Tc 8h"}
REQUESTS = [
    {"hand": "As Jh 9d 7c 2s", "effort": "instant"},
    {"hand": "As Ah Kd 7c 2s", "effort": "quick", "stack": 6},
    {"format": "jokers", "hand": "X1 X2 Kd 7c 2s", "opponents": ["//", "fantasy:17"], "effort": "quick"},
    {"format": "jokers", "hand": "X2 Qh 9d 7c 2s", "opponents": ["//", "Ks / 7d 7h / Jc Tc"], "effort": "quick"},
    {"format": "taiwanese", "hand": "As Jh 9d 7c 2s 9h 8h", "effort": "instant"},
    {"format": "taiwanese", "hand": "As Jh 9d 7c 2s 9h 8h", "rollouts": 50},
    FANTASY | {"effort": "instant", "house": {"fantasy_values": {"14": 11}}},
]


@pytest.mark.parametrize("asked", REQUESTS)
def test_a_result_survives_json_and_packs_small(asked):
    result = solver.analyse(asked)
    assert Result.from_json(result.to_json()) == result
    assert unpack(pack(result)).to_json() == result.to_json()
    assert len(pack(result)) < 4096


@pytest.mark.parametrize("asked", REQUESTS)
def test_a_few_sets_unpack_as_they_do_among_all(asked):
    result = solver.analyse(asked)
    wanted = result.candidates[1::3]
    assert unpack(pack(result), {each.board for each in wanted}).candidates == (result.best, *wanted)


@pytest.mark.parametrize("key", FORMATS)
def test_every_estimate_has_parts_that_add_up(key):
    positions = [decision.position for decision in played(key, seed=2, players=3).decisions()]
    for result in [*map(solver.estimate, positions), *map(solver.analyse, REQUESTS[:2] if key == "deuce" else [])]:
        for each in result.candidates:
            assert sum(getattr(each, part) for part in PARTS) == pytest.approx(each.ev, abs=1e-6)
            assert 0 <= each.foul_rate <= 1 and 0 <= each.fantasy_rate <= 1
            assert each.ci95 is None or not each.is_estimate
            if key == "taiwanese":
                assert sum(getattr(each, part) for part in TAIWANESE_PARTS) == pytest.approx(each.row_points, abs=1e-6)


@pytest.mark.parametrize(
    "asked",
    [
        {"hand": "Qs Qh 9d 5c 3h"},
        {"hand": "Ks Kh 9d 5c 3h", "opponents": ["//", "Qs / 7d 7h / Jc Tc"]},
        {"format": "taiwanese", "hand": "As Jh 9d 7c 2s 9h 8h"},
        FANTASY,
    ],
)
def test_estimated_parts_are_near_those_of_rollouts(asked):
    guess, opponents = solver.analyse(asked | {"effort": "instant"}).best, len(asked.get("opponents", ["//"]))
    measured = solver.analyse(asked | {"only": [str(guess.board)], "rollouts": 1500}).best
    for part in (*PARTS, *(TAIWANESE_PARTS if asked.get("format") == "taiwanese" else ())):
        assert getattr(guess, part) == pytest.approx(getattr(measured, part), abs=0.9 * opponents), part
    assert (guess.foul_rate, guess.fantasy_rate) == pytest.approx((measured.foul_rate, measured.fantasy_rate), abs=0.06)


def test_a_relabelled_result_is_that_of_the_relabelled_position():
    result = solver.analyse(REQUESTS[3] | {"effort": "instant"})
    for suits in SUIT_MAPS[7::10]:
        moved = solver.analyse(result.request.relabel(suits))
        assert result.relabel(suits).candidates == result.shown_as(moved.position).candidates == moved.candidates


def test_a_set_is_found_through_its_suit_twin():
    position = solver.parse_request({"hand": "As Ah Kd 7c 2c"}).position
    listed, twin, other = map(position.parse_placement, ("As/Ah Kd/7c 2c", "Ah/As Kd/7c 2c", "Kd/As Ah/7c 2c"))
    result = solver.estimate(position, only=[listed])
    found = result.candidate_for(twin)
    assert (found.board, found.same_as, found.ev) == (twin, listed, result.best.ev)
    assert result.candidate_for(other) is None
