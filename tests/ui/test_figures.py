"""Numbers, sentences and charts, from figures written out here."""

from datetime import date

import pytest

import solver
from trainer.ui import charts, numbers, results
from trainer.ui.explain import explain

POSITION = solver.parse_request({"hand": "Qs Qh 9d 5c 3h"}).position
YOURS, BEST = map(POSITION.parse_placement, ("Qs Qh / 5c 3h / 9d", "3h / 9d 5c / Qs Qh"))
ESTIMATE = solver.Candidate(board=YOURS, method="estimate", ev=1, loss=2.5)


def measured(board, rows, royalties, fantasy, fouls=0.2, entries=0.2, **more):
    parts = {"row_points": rows, "royalty_net": royalties, "fantasy_net": fantasy, "stack_adjustment": 0}
    rates = {"foul_rate": fouls, "fantasy_rate": entries}
    return solver.Candidate(board=board, method="rollouts", ev=sum(parts.values()), **parts, **rates, **more)


@pytest.mark.parametrize(
    ("show", "value", "text"),
    [
        (numbers.points, 1.234, "+1.23"),
        (numbers.points, -1.234, "−1.23"),
        (numbers.points, -0.001, "0.00"),
        (numbers.points, None, "–"),
        (numbers.score, -7.0, "−7"),
        (numbers.score, 1.25, "+1.25"),
        (numbers.score, 20, "+20"),
        (numbers.score, 0, "0"),
        (numbers.percent, 0.48, "48%"),
        (numbers.percent, 0.001, "<1%"),
        (numbers.percent, 0.999, ">99%"),
        (numbers.percent, 1.0, "100%"),
        (numbers.count, 12000, "12,000"),
    ],
)
def test_numbers(show, value, text):
    assert show(value) == text


def test_a_gamble_for_fantasyland_is_put_down_to_its_fouls():
    yours, best = measured(YOURS, -1.5, -0.3, 2.4, 0.45, 0.48), measured(BEST, 1, 1, -0.5, 0.17, 0.17)
    assert explain(yours, best) == (
        "Your set reaches Fantasyland 48% of the time against 17% (+2.9), "
        "but fouls 45% of the time against 17% (−3.8 in rows and royalties)."
    )


def test_a_rate_that_points_the_other_way_is_not_given_as_the_cause():
    yours, best = measured(YOURS, 0, 0, 0, fouls=0.1, entries=0.3), measured(BEST, 0.3, 1.2, 0.2, 0.3, 0.2)
    assert explain(yours, best) == (
        "Your set nets less in royalties (−1.2) and wins less in the rows (−0.30) "
        "and nets less from Fantasyland (−0.20)."
    )


def test_certain_outcomes_are_not_given_as_rates():
    yours, best = measured(YOURS, -6, 0, 0, fouls=1, entries=0), measured(BEST, 1, 10, 9, fouls=0, entries=1)
    assert explain(yours, best, in_fantasy=True) == (
        "Your set fouls (−17.0 in rows and royalties) and gives up the stay in Fantasyland (−9.0)."
    )


def test_a_suit_twin_of_the_best_is_the_best():
    assert explain(measured(YOURS, 1, 1, 1, same_as=BEST), measured(BEST, 1, 1, 1)) == "Your set is the best."


def test_an_estimate_claims_no_parts():
    yours = ESTIMATE
    assert explain(yours, measured(BEST, 1, 1, 1)) == (
        "Your set is about 2.5 points behind, by an estimate without rollouts."
    )


def test_a_tie_is_said():
    yours, best = measured(YOURS, 0.9, 1, 1, loss_ci95=1), measured(BEST, 1, 1, 1, loss_ci95=1)
    assert explain(yours, best).endswith("The rollouts cannot tell the two apart.")


def test_two_sets_that_are_not_the_best_are_measured_against_each_other():
    lower = ESTIMATE
    higher = measured(BEST, 1, 1, 1, loss=0.5, loss_ci95=1)
    assert "about 2.0 points behind" in explain(lower, higher)
    assert results.compare(lower, higher, POSITION)["gap"] == -2
    assert "cannot tell" not in explain(measured(YOURS, 0.9, 1, 1, loss=0.6, loss_ci95=1), higher)


def test_the_split_bar_stacks_losses_left_of_zero_and_gains_right():
    bar = results.split_bar({"row_points": -1, "royalty_net": 2, "fantasy_net": 1})
    assert bar["zero"] == "25.00%"
    assert [(each["x"], each["width"]) for each in bar["segments"]] == [
        ("0.00%", "25.00%"),
        ("25.00%", "50.00%"),
        ("75.00%", "25.00%"),
    ]


@pytest.mark.parametrize("values", [[], [0], [0, 0], [0.3, None, 0.9], [-2, 7], [-3, -1], [1e-4], [1234.5, 2]])
def test_a_line_stays_inside_its_chart(values):
    chart = charts.line_chart(list(enumerate(values)))
    assert len(chart["dots"]) == sum(value is not None for value in values)
    assert all(0 <= float(dot[axis]) <= 100 for dot in chart["dots"] for axis in "xy")
    assert 2 <= len(chart["rules"]) <= 6


def test_the_calendar_runs_from_a_monday_to_today():
    today = date(2024, 2, 29)
    cells = charts.calendar_chart({today: 20, date(2024, 2, 26): 1}, today, weeks=2)["cells"]
    assert (cells[0]["day"], cells[-1]["day"]) == (date(2024, 2, 19), today)
    assert [cell["heat"] for cell in cells[-4:]] == [1, 0, 0, 4]


def test_shares_fill_the_bar_and_an_empty_row_has_none():
    rows = charts.share_chart([{"values": [1, 0, 3]}, {"values": [0, 0, 0]}], ["a", "b", "c"])["rows"]
    assert [(each["name"], each["x"], each["width"]) for each in rows[0]["shares"]] == [
        ("a", "0.00%", "25.00%"),
        ("c", "25.00%", "75.00%"),
    ]
    assert rows[1]["shares"] == []
