import pytest

from trainer.drills.grades import grade_of
from trainer.drills.habits import habit_of, leak_title, part_losses

BEST = {"row_points": 1.0, "royalty_net": 2.0, "fantasy_net": 0.5, "foul_rate": 0.17, "fantasy_rate": 0.17}


@pytest.mark.parametrize(
    ("loss", "grade"),
    [
        (0, "best"),
        (0.049, "best"),
        (0.05, "good"),
        (0.249, "good"),
        (0.25, "inaccuracy"),
        (0.749, "inaccuracy"),
        (0.75, "mistake"),
        (1.999, "mistake"),
        (2, "blunder"),
    ],
)
def test_each_limit_belongs_to_the_worse_grade(loss, grade):
    assert grade_of({"loss": loss, "tied": False}) == grade


def test_a_tie_is_best_whatever_its_gap():
    assert grade_of({"loss": 0.3, "tied": True}) == "best"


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
        (dict.fromkeys(BEST), ""),
    ],
)
def test_a_miss_is_named_by_what_sets_it_apart(differences, habit):
    assert habit_of(BEST | differences, BEST) == habit


def test_parts_that_were_not_measured_stay_unknown():
    assert set(part_losses(dict.fromkeys(BEST), BEST).values()) == {None}


def test_a_leak_reads_as_a_sentence():
    assert leak_title("chases-fantasy", "lone-queen") == "Chasing Fantasyland too often with a lone queen"
