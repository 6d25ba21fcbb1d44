"""The shipped starter libraries hold these engines' figures. If one moves, raise METHOD and solve them again."""

import pytest

import solver
from solver.game.formats import FORMATS
from solver.policy import layout
from solver.policy.weights import Weights, shipped_weights

OPENING = "Ad Qh 9d 5h 2h"
SIGNATURES = [
    ("pineapple-40c293c7d453/race1", OPENING, "Ad / 9d / Qh 5h 2h", 0.01297, 0.253057, 816),
    ("progressive-7fcd107f224c/race1", OPENING, "Ad / 9d / Qh 5h 2h", 0.992016, 0.296003, 915),
    ("ultimate-0e5fa0571cd3/race1", OPENING, "Ad / 9d / Qh 5h 2h", 1.624933, 0.290999, 1069),
    ("jokers-26bd3c0b1339/race1", "As Qh Th 9c 5s", "As / 5s / Qh Th 9c", 0.324812, 0.441012, 1473),
    ("deuce-c4ae3859ba6d/race1", OPENING, "Ad / 5h 2h / Qh 9d", -0.126351, 0.285162, 615),
    ("classic-df3d98f40f44/race1", OPENING, "9d / Ad / Qh 5h 2h", -0.079642, 0.115574, 1374),
    ("taiwanese-099386157bef/race1", f"{OPENING} Tc 5d", "Ad / 5h 5d / Qh Tc 9d 2h", 0.110846, 0.070673, 2373840),
]


@pytest.mark.parametrize(("key", "signature"), list(zip(FORMATS, SIGNATURES, strict=True)))
def test_each_engine_gives_the_figures_that_its_name_stands_for(key, signature):
    engine, hand, board, ev, ci95, rollouts = signature
    result = solver.analyse({"format": key, "hand": hand, "effort": "quick"})
    assert (result.engine, str(result.best.board), result.rollouts) == (engine, board, rollouts)
    assert (result.best.ev, result.best.ci95) == pytest.approx((ev, ci95), abs=2e-5)


def test_weights_for_other_inputs_are_refused(tmp_path, monkeypatch):
    weights = shipped_weights("pineapple")
    assert len(weights.arrays["first"]) == layout.FEATURES
    with monkeypatch.context() as patch:
        patch.setattr("solver.policy.weights.LAYOUT", "another")
        Weights.of({"first": weights.arrays["first"][:2]}).write(tmp_path / "other.npz")
    with pytest.raises(solver.InputError, match="trained on other inputs"):
        Weights.read(tmp_path / "other.npz")
