"""Rollouts against plain sampling and exhaustive enumeration. `benchmarks/solving` does the same at length."""

import numpy as np
import pytest

import solver
from solver.game.cards import cards_of, deck, format_cards
from solver.game.notation import parse_cards
from solver.search.hidden import PATTERNS, pattern_chances, patterns_of
from solver.search.judges import PLAIN, TUNED, Method, StreetJudge
from solver.search.tally import Tally, standings
from tests.solver.deals import turns
from tests.solver.enumeration import last_street_evs, subsets

STREET = {"hand": "Kh 9c 4d", "board": "Qs / Kc 7c / Ah 8h", "opponents": ["Ad / 3s 3c / Jd Js"]}


def assert_agrees(method, request, plain_rollouts, rollouts):
    judge = StreetJudge(solver.parse_request(request).position)
    values = judge.estimates()
    best = [max(values, key=values.get)]
    plain, reduced = (
        judge.samples(best, 1, 0, plain_rollouts, PLAIN)[:, 0],
        judge.samples(best, 2, 0, rollouts, method)[:, 0],
    )
    error = np.sqrt(plain.var(axis=0) / len(plain) + reduced.var(axis=0) / len(reduced))
    assert (np.abs(plain.mean(axis=0) - reduced.mean(axis=0)) <= 4 * error).all()
    assert reduced[:, :4].sum(axis=1).var() < plain[:, :4].sum(axis=1).var()


@pytest.mark.parametrize("method", [Method(3, False, False), Method(1, True, False), Method(1, False, True), TUNED])
def test_each_variance_reduction_agrees_with_plain_rollouts(method):
    assert_agrees(method, STREET, 12_000, 4_000)


@pytest.mark.parametrize(
    "request_",
    [
        {"format": "jokers", "hand": "X1 Qh Kd 7c 2s", "stack": 30},
        {"format": "classic", "hand": "As Ah Kd 7c 2s", "opponents": ["//", "fantasy:13", "//"]},
        {"format": "deuce", "hand": "As Ah Kd 7c 2s", "opponents": ["//", "Kc / 3s 4d / Jd Js"]},
    ],
)
def test_other_tables_agree_with_plain_rollouts(request_):
    assert_agrees(TUNED, request_, 2_500, 600)


def test_a_hidden_fantasylands_luck_is_taken_off_and_leaves_the_mean():
    request = {"format": "jokers", "hand": "As Qh Th 9c 5s", "opponents": ["fantasy:16"]}
    judge = StreetJudge(solver.parse_request(request).position)
    best = list(judge.estimates())[:1]
    plain, reduced = (
        judge.samples(best, 1, 0, 1500, Method(1, False, luck))[:, 0, :4].sum(axis=1) for luck in (False, True)
    )
    assert abs((plain - reduced).mean()) < 3 * (plain - reduced).std() / len(plain) ** 0.5
    assert reduced.var() < 0.6 * plain.var()


def test_the_chances_of_a_hidden_hands_patterns_are_those_of_every_deal():
    unseen = parse_cards("X1 X2 As Ah Ad Ac Ks Kh Kd 7s 7h 4c 3d 2s", jokers=True)
    dealt = np.bincount(patterns_of(np.array(list(subsets(unseen, 9)))), minlength=np.prod(PATTERNS))
    assert pattern_chances(unseen, 9) == pytest.approx(dealt / dealt.sum())


@pytest.mark.parametrize("key", ["pineapple", "jokers", "deuce", "classic"])
def test_the_first_players_last_street_agrees_with_enumeration(key):
    request = list(turns(key, seed=7))[-2]
    exact = last_street_evs(request)
    for candidate in solver.solve(request | {"rollouts": 1500, "reads": False})["candidates"]:
        assert candidate["ev"] == pytest.approx(exact[candidate["board"]], abs=2 * candidate["ci95"] + 1e-3)


def test_the_street_before_last_agrees_with_enumeration():
    """With eight cards unseen, every way that the hand can go is played out by separate `instant` solves."""
    request = list(turns("pineapple", seed=11))[-3]
    position = solver.parse_request(request).position
    unseen = cards_of(deck(False) & ~position.seen)
    live, dead = (sum(1 << card for card in cards) for cards in (unseen[::3][:8], set(unseen) - set(unseen[::3][:8])))
    request |= {"dead": format_cards(position.dead | dead), "reads": False}
    candidate = solver.solve(request | {"effort": "quick"})["candidates"][0]

    def best(hand, board, opponent, discards=0):
        turn = {"hand": format_cards(hand), "board": board, "opponents": [opponent], "dead": format_cards(discards)}
        return solver.solve(turn | {"effort": "instant", "top": 1})["candidates"][0]

    evs = []
    for discards in subsets(live, 2):
        for draw in subsets(live & ~discards, 3):
            finished = best(draw, request["opponents"][0], candidate["board"], discards)["board"]
            evs.append(best(live & ~discards & ~draw, candidate["board"], finished)["ev"])
    assert candidate["ev"] == pytest.approx(np.mean(evs), abs=2 * candidate["ci95"] + 1e-3)


def test_intervals_hold_for_a_candidate_dropped_early():
    chance, held = np.random.default_rng(1), np.zeros(2)
    for _ in range(500):
        shared = chance.normal(0, 3, (400, 1, 1))
        samples = shared + chance.normal([[5], [0]], 1, (400, 2, 1))
        _, dropped = standings([Tally.of(0, (0, 1), samples[:40], 1), Tally.of(1, (0,), samples[40:, :1], 1)], 1)
        held += (
            abs(dropped.means[0]) < dropped.half_width(dropped.error),
            abs(dropped.gap - 5) < dropped.half_width(dropped.gap_error),
        )
    assert (held / 500 > 0.92).all() and (held / 500 < 0.98).all()
