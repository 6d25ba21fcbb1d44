from dataclasses import replace

import pytest

from solver import Candidate
from solver.game.board import Board
from solver.study.grading import Verdict
from trainer.drills.habits import habit_of, leak_title

FIGURES = {"row_points": 1.0, "royalty_net": 2.0, "fantasy_net": 0.5, "foul_rate": 0.17, "fantasy_rate": 0.17}
BEST = Candidate(board=Board(), method="rollouts", ev=3.5, **FIGURES)


@pytest.mark.parametrize(
    ("differences", "habit"),
    [
        ({"fantasy_rate": 0.48, "foul_rate": 0.45}, "chases-fantasy"),
        ({"fantasy_rate": 0.10, "foul_rate": 0.30}, "fouls"),
        ({"fantasy_rate": 0.05, "foul_rate": 0.05}, "passes-fantasy"),
        ({"fantasy_rate": 0.13, "fantasy_net": 0.1, "row_points": 1.1, "royalty_net": 2.05}, "passes-fantasy"),
        ({"fantasy_rate": 0.02, "foul_rate": 0.23, "fantasy_net": -1.0, "row_points": 0.8}, "passes-fantasy"),
        ({"foul_rate": 0.05}, "too-safe"),
        ({"royalty_net": 1.0, "row_points": 0.8}, "royalties"),
        ({"royalty_net": 1.9, "row_points": 0.2}, "rows"),
        ({"method": "estimate"}, ""),
    ],
)
def test_a_miss_is_named_by_what_sets_it_apart(differences, habit):
    assert habit_of(Verdict(replace(BEST, loss=1, **differences), BEST)) == habit


def test_a_leak_reads_as_a_sentence():
    assert leak_title("chases-fantasy", "lone-queen") == "Chasing Fantasyland too often with a lone queen"
