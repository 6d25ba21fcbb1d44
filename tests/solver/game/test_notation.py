import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import solver
from solver.game.formats import FORMATS
from solver.game.notation import parse_board, parse_cards
from tests.solver.deals import board_of, cases, shuffled

JOKERS = FORMATS["jokers"]


@pytest.mark.parametrize("case", cases("notation"), ids=lambda case: ascii(case["hand"]))
def test_an_opening_as_people_type_it(case):
    if "same_as" in case:
        assert solver.parse_request({"hand": case["hand"]}).to_json()["hand"] == case["same_as"]
    else:
        with pytest.raises(solver.InputError, match=re.escape(case["error_names"])):
            solver.parse_request({"hand": case["hand"]})


@pytest.mark.parametrize(
    "typed",
    [
        "qh qs||3H,5C,9D",
        "Q♠️Q♥️ / - / 9♦ 5♣ 3♥",
        "Qs Qh\n\n9d 5c 3h",
        "Qs Qh\r\n\r\n9d 5c 3h\r\n",
        "top: Qs Qh\nmid:\nbot: 9d 5c 3h",
        "Back: 9d5c3h Front: QsQh",
        "TOP: Qs Qh / middle: / 9d 5c 3h",
        "\ufeffQs\u00a0Qh /\n/ 9d–5c–3h",
    ],
)
def test_a_board_as_people_type_it(typed):
    assert str(parse_board(typed, JOKERS)) == "Qs Qh / / 9d 5c 3h"


@pytest.mark.parametrize(
    ("typed", "meant"), [("X", "X1"), ("joker JK1", "X1 X2"), ("jk2", "X2"), ("X2s", "X1 2s"), ("x10h", "X1 Th")]
)
def test_jokers_as_people_type_them(typed, meant):
    assert parse_cards(typed, jokers=True) == parse_cards(meant, jokers=True)


def test_plain_jokers_in_two_places_are_two_jokers():
    request = solver.parse_request({"format": "jokers", "hand": "X 2s 3s 4s 5s", "opponents": ["X / As Ks / Qs Js"]})
    assert request.position.to_json()["opponents"] == ["X2 / As Ks / Qs Js"]


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("As Ks Qs Js / /", "top row"),
        ("As / As /", "As appears twice"),
        ("As / Ks", "2 rows"),
        ("top: As top: Ks", "top row twice"),
        ("\u212as / /", "kelvin sign"),
        ("Ａs / /", "fullwidth"),
        ("X / X / X", "two jokers"),
        ("As\0 / /", r"\\x00"),
        ("As " * 400, "1,000 characters"),
    ],
)
def test_a_bad_board_is_refused_by_name(typed, named):
    with pytest.raises(solver.InputError, match=named):
        parse_board(typed, JOKERS)


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(0, 10**6), st.tuples(st.integers(0, 3), st.integers(0, 5), st.integers(0, 5)))
def test_a_written_board_reads_back(seed, sizes):
    board = board_of(shuffled("jokers", seed, jokers_within=20), sizes)
    assert parse_board(str(board), JOKERS) == board
    assert parse_board(str(board).lower().replace(" ", "").replace("/", "|"), JOKERS) == board
