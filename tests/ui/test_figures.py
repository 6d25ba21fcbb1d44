"""Numbers and charts, from figures written out here."""

from datetime import date

import pytest

from trainer.ui import charts, numbers, results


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
