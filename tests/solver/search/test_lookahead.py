from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import solver
from solver.game.cards import cards_of, deck
from solver.result import PARTS
from solver.search.judges import StreetJudge
from solver.search.lookahead import FINALISTS
from tests.solver.deals import instant, turns

FLUSH_THAT_FOULS = {
    "hand": "2s Qh Ad",
    "board": "/ 8h 5h 2h / Js 8s 6s 5s",
    "dead": "5d",
    "opponents": ["Qs Qc / Ah Ac 8c / Kh 3d"],
}
DEUCES_ON_TOP = {
    "format": "jokers",
    "hand": "4h 2c 2d",
    "board": "/ 8s 8d 6h 6c / Js Ts 7s",
    "dead": "4d",
    "opponents": ["/ 7d 5h 3d / Kc Qh Jh Td", "Ah Ad / 8c 6s 6d 5d / Qs Qc 2h"],
}
TOP_TO_CLOSE = {
    "format": "jokers",
    "hand": "Ad Ac 3c",
    "board": "Ah / 5s 4c 2s / 9c 8h 7h",
    "dead": "Qc",
    "opponents": ["Kd Kc / As 4h / Qs Qd 9d", "X2 / 6s 6d 3s 2c / Kh Js Jh Th"],
}
# Rare positions that the shipped networks misjudge. New weights need new ones.
ACES_OVER_A_DRAW = {
    "format": "ultimate",
    "hand": "Ad Ts 9h",
    "board": "As / 8s 7s / Qh Qd 9d 9c",
    "dead": "3c",
    "opponents": ["Kd / 7h 7c 2d 2c / Jd 5d", "Ah / 7d 5c 4d 4c / Th 6h 3h 2h"],
}
TRIPS_IN_THE_MIDDLE = {
    "format": "jokers",
    "hand": "8d 3d 2s",
    "board": "Ad / 8h 8c 6h / X1 Ks 9s",
    "dead": "3s",
    "opponents": ["/ Tc 6s 6c / Jd 9d 7d 6d", "As / 5h 2h / X2 Td 9c 8s"],
}


@pytest.mark.parametrize("asked", [FLUSH_THAT_FOULS, DEUCES_ON_TOP, TOP_TO_CLOSE])
def test_the_bare_network_keeps_out_of_a_tempting_foul(asked):
    truth = solver.analyse(asked | {"rollouts": 300})
    assert truth.candidate_for(instant(asked, look_ahead=False).best.board).loss < 1


@pytest.mark.parametrize("asked", [ACES_OVER_A_DRAW, TRIPS_IN_THE_MIDDLE])
def test_looking_ahead_mends_the_bare_networks_blunder(asked):
    bare, ahead = instant(asked, look_ahead=False), instant(asked)
    truth = solver.analyse(asked | {"only": [str(bare.best.board), str(ahead.best.board)], "rollouts": 1000})
    blunder = truth.candidate_for(bare.best.board)
    assert blunder.loss > 2
    looks = [instant(asked, seed=seed).candidate_for(bare.best.board).loss for seed in range(1, 9)]
    assert min(looks) > 0.75 and sum(looks) / len(looks) == pytest.approx(blunder.loss, rel=0.4)
    assert ahead.best.estimate_error < bare.best.estimate_error


def test_looking_ahead_repeats_in_any_suits_and_for_any_top():
    for asked in turns("ultimate", seed=6, players=3):
        whole = instant(asked)
        assert instant(asked, top=2).candidates == whole.candidates[:2]
        assert (
            solver.analyse(whole.request.relabel((2, 3, 1, 0, 4, 5))).shown_as(whole.position).best.ev == whole.best.ev
        )
        for each in whole.candidates:
            assert (each.estimate_error is not None) == each.is_estimate
            assert sum(getattr(each, part) for part in PARTS) == pytest.approx(each.ev, abs=1e-6)


def test_the_next_street_averages_the_best_reply_to_every_draw():
    asked = FLUSH_THAT_FOULS | {"format": "ultimate", "opponents": ["fantasy:15"]}
    position = solver.parse_request(asked).position
    unseen = [1 << card for card in cards_of(deck(0) & ~position.seen)]
    live = unseen[::3]
    position = replace(position, dead=position.dead | sum(unseen) - sum(live))
    board = position.parse_placement("Qh / 8h 5h 2h / Js 8s 6s 5s 2s")
    after = replace(position, board=board, dead=position.dead | position.hand & ~board.cards)
    replies = [max(StreetJudge(replace(after, hand=sum(draw))).estimates().values()) for draw in combinations(live, 3)]
    samples = StreetJudge(position).next_street([board], 1, 0, 3000)[:, 0, : len(PARTS)].sum(axis=1)
    assert samples.mean() == pytest.approx(np.mean(replies), abs=4 * samples.std() / len(samples) ** 0.5)
    assert samples.std() < np.std(replies) / 2


def test_further_rounds_go_only_to_sets_that_could_come_first(monkeypatch):
    fields, next_street = [], StreetJudge.next_street

    def counted(judge, boards, *more):
        fields.append(len(boards))
        return next_street(judge, boards, *more)

    monkeypatch.setattr(StreetJudge, "next_street", counted)
    instant(TOP_TO_CLOSE | {"hand": "Td 6h 3c"})
    assert fields[1:] == [FINALISTS]
    fields.clear()
    instant(TOP_TO_CLOSE)
    assert len(fields) > 2 and fields == sorted(fields, reverse=True)
