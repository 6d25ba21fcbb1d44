from dataclasses import replace

import pytest

import solver
from solver.game.board import Board
from solver.game.formats import FORMATS
from solver.game.notation import parse_board, parse_cards
from solver.game.record import HandRecord, Turn
from solver.game.rules import parse_rules
from tests.solver.deals import FOULED_BOARD, played

PINEAPPLE = parse_rules()


def turn(seat, board, discards=""):
    return Turn(seat, parse_board(board, PINEAPPLE.format), parse_cards(discards))


OPENED = HandRecord(PINEAPPLE, (0, 0)).after(turn(0, "Ks / 7d 7h / Jc Tc")).after(turn(1, "Qs Qh / 9d / 5c 3h"))


@pytest.mark.parametrize("key", FORMATS)
def test_every_decision_is_a_position_that_a_request_accepts(key):
    record = played(key, seed=3, players=3)
    decisions = list(record.decisions())
    assert [each.seat for each in decisions] == [0, 1, 2] * (len(FORMATS[key].street_counts) - 1)
    for each in decisions:
        assert solver.parse_request(each.position.to_json()).position == each.position
        assert each.board in each.position.placements()
    assert sum(record.points()) == 0


def test_the_showdown_is_by_seat_wherever_the_button_is():
    record = played("progressive", seed=5, players=3)
    scored = solver.score({"format": "progressive", "boards": list(map(str, record.boards))})["players"]
    assert record.showdown() == replace(record, button=0).showdown() == scored


def test_unknown_discards_are_left_out_and_known_ones_are_dead_to_their_owner_alone():
    record = OPENED.after(turn(0, "Ks Kd / 7d 7h / Jc Tc 9c", "2d")).after(turn(1, "Qs Qh / 9d 9h / 5c 5d 3h"))
    mine, theirs = list(record.decisions())[2:]
    assert (mine.unknown_cards, theirs.unknown_cards) == (0, 1)
    assert theirs.position.hand == parse_cards("9h 5d")
    assert (record.position(0, 0).dead, record.position(1, 0).dead) == (parse_cards("2d"), 0)


def test_a_fantasyland_is_dealt_first_but_may_be_set_later_and_stays_hidden():
    record = HandRecord(PINEAPPLE, (0, 14))
    assert record.to_act == 1
    record = record.after(turn(0, "Ks / 7s 7h / Js Tc")).after(turn(1, FOULED_BOARD))
    assert list(record.decisions(1))[-1].position.opponents[0].board.count == 5
    assert record.position(0, 0).opponents == ((Board(), 14),)


@pytest.mark.parametrize(
    ("bad", "code"),
    [
        (turn(1, "Qs Qh / 9d 9h / 5c 5d 3h"), "out_of_turn"),
        (turn(0, "Kd / Ks 7d 7h / Jc Tc 9c"), "illegal_placement"),
        (turn(0, "Ks Kd / 7d 7h / Jc Tc"), "illegal_placement"),
        (turn(0, "Ks Kd / 7d 7h / Jc Tc 9c", "2d 2c"), "illegal_placement"),
        (turn(0, "Ks Qs / 7d 7h / Jc Tc 9c"), "duplicate_card"),
        (turn(0, "Ks Kd / 7d 7h / Jc Tc 9c", "Kd"), "duplicate_card"),
    ],
)
def test_an_impossible_turn_is_refused(bad, code):
    with pytest.raises(solver.InputError) as refused:
        OPENED.after(bad)
    assert refused.value.code == code
