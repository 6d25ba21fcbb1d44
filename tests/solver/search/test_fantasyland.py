from itertools import combinations

import numba
import numpy as np
import pytest

import solver
from solver.game.cards import cards_of
from solver.policy.engine import new_table
from solver.policy.rows import grown_shape, pair_net, settle, state_of
from solver.search.judges import FantasylandJudge
from tests.solver.deals import FOULED_BOARD, board_of, cases, shuffled, text_of


def test_every_best_ev_of_the_referee_holds():
    for case in cases("fantasyland"):
        candidates = solver.solve(case["request"])["candidates"]
        assert (candidates[0]["method"], candidates[0]["ev"]) == ("exact", case["best_ev"]), case
        assert len({candidate["board"] for candidate in candidates}) == len(candidates) > 2


@numba.njit
def _best_of_all_settings(engine, table, player, finish, threes, fives, held):
    best = -np.inf
    for bottom in fives:
        for middle in fives[fives & bottom == 0]:
            for top in threes[threes & (bottom | middle) == 0]:
                states = [state_of(row, grown_shape(engine, 0, row)) for row in (top, middle, bottom)]
                settle(engine, finish, states[0], states[1], states[2], held)
                worth = 0.0
                for rival in range(table.players):
                    worth += pair_net(engine, finish, table.seats[rival].finish, table.stack) * (rival != player)
                best = max(best, worth)
    return best


@pytest.mark.parametrize(
    ("key", "held", "stack"), [("classic", 13, None), ("jokers", 14, None), ("deuce", 14, None), ("pineapple", 14, 12)]
)
def test_the_search_finds_what_trying_every_setting_finds(key, held, stack):
    for seed in range(6):
        cards = shuffled(key, seed, jokers_within=16)
        # The opponents set Fantasyland hands of their own, so that their boards are legal and hard to beat.
        theirs = [
            {"format": key, "hand": text_of(cards[start : start + held]), "effort": "instant"} for start in (17, 34)
        ]
        opponents = [solver.solve(request)["candidates"][0]["board"] for request in theirs]
        request = {"format": key, "hand": text_of(cards[:held]), "opponents": opponents, "stack": stack}
        judge = FantasylandJudge(solver.parse_request(request).position)
        threes, fives = (np.array([sum(row) for row in combinations(cards[:held], size)]) for size in (3, 5))
        best = _best_of_all_settings(
            judge.engine, judge.table, judge.player, new_table(2)["seats"][0]["finish"], threes, fives, held
        )
        assert solver.solve(request)["candidates"][0]["ev"] == pytest.approx(best)


def test_a_deuce_hand_without_a_low_fouls():
    best = solver.solve({"format": "deuce", "hand": "As Ah Ad Ac Ks Kh Kd Kc Qs Qh Qd Qc Js Jh", "effort": "quick"})[
        "candidates"
    ][0]
    assert best["foul_rate"] == 1
    assert (
        len(cards_of(solver.parse_request({"hand": best["board"].replace("/", ""), "format": "classic"}).position.hand))
        == 13
    )


def test_set_blind_it_stays_and_plays_for_rows():
    request = {"hand": "9s 9h 9d 9c As Ah Kd Kc Qs Qh 7d 5c 4h 3d", "effort": "quick"}
    best = solver.solve(request)["candidates"][0]
    assert (best["method"], best["foul_rate"], best["fantasy_rate"]) == ("rollouts", 0, 1)
    assert best["board"].startswith("As Ah")
    assert best["row_points"] > 3
    assert solver.solve(request | {"effort": "instant"})["candidates"][0]["ev"] == pytest.approx(best["ev"], abs=2.5)


def test_any_setting_can_be_judged():
    cards = [card for card in shuffled("pineapple", 1) if text_of([card]) not in FOULED_BOARD][:14]
    board = str(board_of(cards))
    [judged] = solver.solve({"hand": text_of(cards), "opponents": [FOULED_BOARD], "only": [board]})["candidates"]
    assert judged["ev"] == solver.score({"boards": [board, FOULED_BOARD], "in_fantasy": [14, 0]})["players"][0]["total"]
    assert judged["discard"] == text_of(cards[13:])
