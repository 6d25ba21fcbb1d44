import pytest

import solver
from solver.game.board import Board
from solver.game.cards import format_cards
from solver.game.position import Position
from solver.game.score import TAIWANESE_PARTS
from solver.policy.engine import thread_record
from solver.search.taiwanese import DEAL, TaiwaneseJudge

REQUEST = {"format": "taiwanese", "hand": "As Ah Kd 7c 2s 9h 8h"}


def test_a_rollout_scores_as_the_rules_do_against_the_policys_settings():
    position = solver.parse_request(REQUEST | {"opponents": ["//"] * 2, "stack": 9}).position
    judge = TaiwaneseJudge(position)
    boards = list(judge.estimates())[::20]
    for index in range(25):
        [sample] = judge.samples(boards, 1, index, 1)
        cards = thread_record(DEAL)["deck"].tolist()
        values = [TaiwaneseJudge(Position(position.rules, sum(cards[at : at + 7]))).estimates() for at in (10, 17)]
        theirs = [str(Board(*max(value, key=value.get))) for value in values]
        table = {
            "format": "taiwanese",
            "community": [format_cards(sum(cards[at : at + 5])) for at in (0, 5)],
            "stack": 9,
        }
        for board, columns in zip(boards, sample, strict=True):
            scored = solver.score(table | {"boards": [str(board), *theirs]})["players"][0]
            assert columns[:5].tolist() == [scored[part] for part in (*TAIWANESE_PARTS, "stack_adjustment")]


@pytest.mark.parametrize("opponents", [1, 5])
def test_all_settings_are_ranked_by_points_in_each_row(opponents):
    candidates = solver.solve(REQUEST | {"opponents": ["//"] * opponents, "rollouts": 3000})["candidates"]
    assert len({candidate["board"] for candidate in candidates}) == 105
    assert candidates[0]["board"] == "Kd / As Ah / 9h 8h 7c 2s"
    for candidate in candidates:
        assert sum(candidate[part] for part in TAIWANESE_PARTS) == pytest.approx(candidate["ev"])


def test_the_policy_sets_almost_as_well_as_rollouts():
    for hand in ("Ks Qd Jd 9c 6h 4h 2c", "Ts Th 7d 7c Ac 3s 2h", "Ad Kd Qs Qc 5d 5h 8s"):
        request = {"format": "taiwanese", "hand": hand}
        choice = solver.solve(request | {"effort": "instant"})["candidates"][0]["board"]
        losses = {
            candidate["board"]: candidate["loss"]
            for candidate in solver.solve(request | {"rollouts": 8000})["candidates"]
        }
        assert losses[choice] < 0.3
