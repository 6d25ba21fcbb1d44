import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import solver
from solver.game.formats import FORMATS
from solver.game.notation import parse_board, parse_cards, parse_discards, parse_fantasy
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
        "Qs0Qh0//9d0 5c1 3h4",
        "**Top row** — Qs Qh\n**Bottom row** — 9d 5c 3h",
        "T) Qs Qh M) B) 9d 5c 3h",
        "top|Qs Qh|mid||bot|9d 5c 3h",
        "Верхний ряд - Qs Qh; Низ - 9d 5c 3h.",
        "【上】Ｑｓ　Ｑｈ【下】９ｄ、５ｃ、３ｈ",
        "トップ：Qs Qh／ミドル：／ボトム：9d 5c 3h",
        "Board: [Qs Qh] [] [9d 5c 3h]",
        "Qs Qh;;9d 5c 3h",
        "Qs Qh / / [9d 5c 3h]",
        "TOP: Qs Qh / middle: / 9d 5c 3h",
        "\ufeffQs\u00a0Qh /\n/ 9d–5c–3h",
    ],
)
def test_a_board_as_people_type_it(typed):
    assert str(parse_board(typed, JOKERS)) == "Qs Qh / / 9d 5c 3h"


@pytest.mark.parametrize("case", cases("boards"), ids=lambda case: ascii(case["board"]))
def test_a_board_from_a_post_or_another_tool(case):
    assert str(parse_board(case["board"], JOKERS)) == case["same_as"]


@pytest.mark.parametrize("typed", ["Qs/Kc/Ah /[9s]", "Qs-Kc-Ah/(9s)", "T=Qs M=Kc B=Ah /[9s]", "Qs/Kc/Ah discard: 9s"])
def test_a_discard_may_follow_the_rows(typed):
    assert (str(parse_board(typed, JOKERS)), parse_discards(typed, JOKERS)) == ("Qs / Kc / Ah", parse_cards("9s"))


@pytest.mark.parametrize("typed", ["fl14", "FL 14", "fantasy:14", "Fantasyland (14 cards)", "ＦＬ１４", "фантазия 14"])
def test_a_hidden_hand_as_people_type_it(typed):
    assert parse_fantasy(typed) == 14


def test_a_hidden_hand_needs_its_size():
    assert parse_fantasy("front: As") == 0
    with pytest.raises(solver.InputError, match="'FL' in opponents needs its number of cards"):
        parse_fantasy("FL")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("X", "X1"),
        ("X0 Ｘ", "X1 X2"),
        ("X20 As0", "X2 As"),
        ("AsX", "As X1"),
        ("joker JK1", "X1 X2"),
        ("jk2", "X2"),
        ("X2s", "X1 2s"),
        ("x10h", "X1 Th"),
    ],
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
        ("Ｋｘ / /", "'Ｋｘ' in board needs a suit"),
        ("Kx / 993JJ /", "'Kx' in board needs a suit"),
        ("/ AsKs7 /", "'AsKs7' in board needs a suit"),
        ("top: T 9s", "'T' in board needs a suit"),
        ("next / /", "'next' in board is not a card"),
        ("As / Ks / Qs /[As]", "As appears twice"),
        ("As / Ks / Qs / Js", "4 rows"),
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
