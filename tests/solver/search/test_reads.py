import random
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

import solver
from solver import onward
from solver.game.cards import cards_of
from solver.game.order import board_after
from solver.game.record import next_position
from solver.game.suits import SUIT_MAPS, relabel_result
from solver.packing import pack, unpack
from solver.policy.engine import thread_record
from solver.policy.jit import kernel
from solver.search.discards import MOST_SLOTS, SLOTS, count_ways, draw_discards
from tests.solver.deals import cases, instant, played

# The opponent needed a heart twice, and placed none.
HEARTS = {
    "hand": "Qd 9c 4d",
    "board": "Qs0 / Kc0 7c0 7d1 / As0 8s0 8d1",
    "dead": "2c",
    "opponents": ["3c1 4s2 / 5d0 6c1 Td2 / Ah0 Jh0 9h0 6h0"],
}
PLAIN = HEARTS | {"board": "Qs / Kc 7c 7d / As 8s 8d", "opponents": ["4s 3c / Td 6c 5d / Ah Jh 9h 6h"]}


def position_of(request):
    return solver.parse_request(request).position


@pytest.mark.parametrize("asked", [HEARTS, PLAIN])
def test_a_card_that_an_opponent_needed_is_almost_surely_live_but_never_ruled_out(asked):
    chances = instant(asked).to_json()["discarded"]
    assert len(chances) == 52 - 20 and sum(chances.values()) == pytest.approx(2, abs=0.005)
    assert 0 < chances["3h"] < 0.02 < chances["2s"]


def test_without_reads_every_card_is_as_likely():
    reply = instant(HEARTS, reads=False).to_json()
    assert set(reply["discarded"].values()) == {round(2 / 32, 4)} and reply["request"]["reads"] is False


@pytest.mark.parametrize("more", [{"look_ahead": False, "effort": "instant"}, {"rollouts": 4}])
def test_every_effort_gives_the_same_read(more):
    assert solver.solve(HEARTS | more)["discarded"] == instant(HEARTS).to_json()["discarded"]


@pytest.mark.parametrize("case", cases("reads")[:3])
def test_the_read_turns_real_decisions(case):
    def lead(**more):
        result = solver.analyse(case["request"] | {"only": [case["better"], case["worse"]], "rollouts": 600} | more)
        better, worse = (
            result.candidate_for(result.position.parse_placement(case[name])) for name in ("better", "worse")
        )
        return better.ev - worse.ev

    read, unread = lead(), lead(reads=False)
    assert read > 0 and read - unread > (case["gap"] - case["gap_if_random"]) / 2
    assert unread == pytest.approx(case["gap_if_random"], abs=0.8)


def test_the_order_survives_replies_storage_and_other_suits():
    result = instant(HEARTS)
    reply = result.to_json()
    assert (reply["request"]["opponents"], position_of(reply["request"])) == (PLAIN["opponents"], result.position)
    assert unpack(pack(result)) == result == solver.Result.from_json(reply)
    other = solver.solve(relabel_result(reply["request"], SUIT_MAPS[9]))
    assert other["discarded"] == relabel_result(reply, SUIT_MAPS[9])["discarded"]
    assert position_of(other["request"]).key() == result.position.key()


def test_an_order_or_no_reads_makes_a_new_key_and_only_where_it_could_matter():
    assert len({position_of(each).key() for each in (HEARTS, PLAIN, PLAIN | {"reads": False})}) == 3
    first = {"hand": "Qd 9c 4d", "board": "Qs / Kc 7c / As 8s", "opponents": ["/ 5d / Ah Jh 9h 6h"]}
    assert position_of(first | {"board": "Qs0 / Kc0 7c0 / As0 8s0", "reads": False}) == position_of(first)


@pytest.mark.parametrize(
    "typed",
    [
        "3c2 4s3 / 5d1 6c2 Td3 / Ah1 Jh1 9h1 6h1",
        "top: 3♣1 4♠2 mid: 5d 6c1 10d2 bottom: AhJh9h6h",
        "3c14s2/5d06c1Td2/Ah0Jh09h06h0",
    ],
)
def test_streets_may_be_typed_in_any_usual_way(typed):
    assert position_of(HEARTS | {"opponents": [typed]}) == position_of(HEARTS)


def test_a_joker_keeps_its_street():
    position = position_of(HEARTS | {"format": "jokers", "opponents": ["3c1 X12 / 5d0 X21 Td2 / Ah0 Jh0 9h0 6h0"]})
    assert position.marked()["opponents"] == ["X12 3c1 / X21 Td2 5d0 / Ah0 Jh0 9h0 6h0"]
    assert position_of(position.to_json()) == position


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("3c1 4s1 / 5d 6c1 Td / Ah Jh 9h 6h", "street 1 has 6c 4s 3c"),
        ("3c3 4s / 5d 6c Td / Ah Jh 9h 6h", "ends on street 2"),
    ],
)
def test_an_order_that_cannot_be_is_refused(typed, words):
    with pytest.raises(solver.InputError, match=words):
        position_of(HEARTS | {"opponents": [typed]})


def test_the_marks_of_a_board_that_has_since_changed_are_dropped():
    edited = position_of(HEARTS).to_json() | {"opponents": ["4s 3c / Td 6c 5d / Ah Jh 9h 2h"]}
    assert position_of(edited).marked()["opponents"] == edited["opponents"]


def test_a_read_never_depends_on_a_discard_that_the_player_could_not_see():
    record = played("ultimate", 3, players=3)
    theirs = [at for at, turn in enumerate(record.turns[:12]) if turn.seat and turn.discards]
    turns = list(record.turns)
    for at, card in zip(theirs, cards_of(list(record.decisions())[12].position.unseen), strict=False):
        turns[at] = turns[at]._replace(discards=1 << card)
    honest, swapped = (list(each.decisions())[12].position for each in (record, replace(record, turns=tuple(turns))))
    assert turns != list(record.turns) and honest.order
    assert solver.estimate(honest).to_json() | {"seconds": 0} == solver.estimate(swapped).to_json() | {"seconds": 0}


def test_a_played_hand_keeps_its_order_through_staging_and_the_next_street():
    record = played("pineapple", 5, players=3)
    decision = list(record.decisions())[7]
    for seat, board in enumerate(record.boards):
        made = [turn.board for turn in record.turns if turn.seat == seat]
        order = record.position(0, 0).order
        assert [board_after(street, board, order, record.rules.format) for street in range(5)] == made
    assert next_position(*onward.staged(decision.position, random.Random(1))).order == decision.position.order
    later = onward.next_street(decision.position, decision.board, random.Random(1))
    assert sum(later.order).bit_count() == sum(board.count - 5 for board in later.boards)
    assert not replace(record, assumed=frozenset({0, 1, 2})).position(0, 0).order


def test_figures_are_the_same_on_any_number_of_threads():
    one, three = (solver.analyse(HEARTS | {"rollouts": 300}, threads=threads) for threads in (1, 3))
    assert one.candidates == three.candidates


@kernel
def throw_many(work, slots, out):
    for thrown in out:
        draw_discards(work, slots, thrown, len(thrown))


def test_discards_are_drawn_with_their_exact_chances():
    slots, weights = np.zeros(1, SLOTS)[0], np.random.default_rng(1).random((6, 3)) ** 3
    slots["count"], slots["size"], slots["seats"][:3], slots["cards"][:6] = 3, 6, (1, 2, 3), 1 << np.arange(6)
    slots["weights"][:6, :3] = weights
    chances, listed = np.zeros((6, MOST_SLOTS)), np.zeros((6, 3))
    count_ways(slots, np.zeros(1 << MOST_SLOTS), chances)
    for cards in permutations(range(6), 3):
        listed[cards, range(3)] += weights[cards, range(3)].prod()
    assert chances[:, :3] == pytest.approx(listed / listed.sum(axis=0))
    thrown, work = np.zeros((20_000, 4, 4), np.int64), thread_record()
    work["random"] = 1
    throw_many(work, slots, thrown)
    for draw in range(4):
        assert (thrown[:, draw, None, 1:] == slots["cards"][:6, None]).mean(axis=0) == pytest.approx(
            chances[:, :3], abs=0.012
        )


@pytest.mark.parametrize(
    "asked",
    [
        {
            "format": "jokers",
            "effort": "quick",
            "hand": "8s 3h 2s",
            "board": "X10 Ac1 / Jd0 Jc0 4s2 4c2 / X20 7d0 4d1",
            "dead": "8c 6c",
            "opponents": ["Kh1 Kc2 / 6d0 5s2 5d1 4h0 / Qs0 Qh0 3d0", "Ah2 9c1 / 6s2 3c0 2h0 2d1 / Jh0 Tc0 9s0"],
        },
        {
            "format": "jokers",
            "hand": "X1 4h 3c",
            "board": "X22 Ks0 / 5s0 5c1 2c0 / Qs2 Qd0 Qc1 Ts0",
            "dead": "9h 6h",
            "opponents": [
                "Ad0 7c2 / 8s3 6s0 3d0 2h3 / Kh2 Kd1 Kc1 Jc0 9s0",
                "As1 Ah0 3s3 / 8c0 7h0 2s2 / Qh1 Js2 Jh0 Jd0 3h3",
            ],
        },
        {
            "format": "ultimate",
            "effort": "quick",
            "hand": "Ks 9s 6h",
            "board": "As2 Ad1 / 4d0 4c2 3c0 / 7h1 7d0 7c0 5h0",
            "dead": "Qc 2s",
            "opponents": [
                "Ah2 Ac0 Kc3 / 6d1 6c1 4h0 / Jh0 Jd2 Td3 Tc0 9c0",
                "Kh3 Th2 / 9h2 8c0 3s1 3h0 / Qs0 Js0 8s3 6s0 4s1",
            ],
        },
    ],
)
def test_a_race_finds_a_best_set_that_the_network_ranks_far_down(asked):
    every_set = solver.analyse(asked | {"rollouts": 300})
    favourites = instant(asked, look_ahead=False).distinct[:6]
    assert min(every_set.candidate_for(each.board).loss for each in favourites) > 1
    assert every_set.candidate_for(solver.analyse(asked).best.board).loss < 0.5
