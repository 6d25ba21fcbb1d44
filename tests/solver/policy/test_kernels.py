"""The kernels against the plain rules, and against the same network in floating point."""

import os
import subprocess
import sys
from itertools import combinations

import numba
import numpy as np
import pytest

import solver
from solver.game.cards import cards_of, deck
from solver.game.notation import parse_board
from solver.game.rules import parse_rules
from solver.game.showdown import finish_board
from solver.policy import records
from solver.policy.decide import assess
from solver.policy.engine import engine_for, new_table, seat_board, thread_record
from solver.policy.luck import measure_luck
from solver.policy.room import point_unit, room_inputs
from solver.policy.shapes import shape_tables
from solver.policy.weights import FIRST_SCALE, Weights, first_layer, shipped_weights
from solver.search.judges import StreetJudge
from tests.solver.deals import STREET_FORMATS, board_of, cases, shuffled, turns

HOUSE = {"middle_trips": 0, "top_trips": 11, "wheel": 8, "stay_on_middle_full_house": True}


@pytest.mark.parametrize("key", STREET_FORMATS)
def test_kernels_settle_boards_as_the_rules_do(key):
    game = parse_rules(key).format
    boards = [board_of(shuffled(key, seed, jokers_within=14)) for seed in range(300)]
    played = [
        text for case in cases("showdowns") if case["request"]["format"] == key for text in case["request"]["boards"]
    ]
    boards += [parse_board(text, game) for text in played]
    for rules, in_fantasy in ((parse_rules(key), 0), (parse_rules(key, HOUSE), game.fantasy_counts[-1])):
        engine = engine_for(rules)
        for board in boards:
            seat = new_table(2)["seats"][0]
            seat["fantasy"] = in_fantasy
            seat_board(engine, seat, board)
            got, want = seat["finish"], finish_board(rules, board, in_fantasy)
            assert (got["fouled"], got["royalties"], got["next_fantasy"]) == (
                want.fouled,
                want.royalties,
                want.next_fantasy,
            )
            plain = shape_tables()["plain_strength"][engine["kinds"], got["strengths"]]
            assert want.fouled or tuple(plain) == want.strengths


@pytest.mark.parametrize(("key", "stack"), [*((key, None) for key in STREET_FORMATS), ("ultimate", 20)])
def test_integer_shared_sums_give_the_floating_point_networks_values(key, stack):
    weights, work, rules = shipped_weights(key).arrays, thread_record(), parse_rules(key)
    first, inputs, unit = first_layer(weights), room_inputs(rules, stack or np.inf), point_unit(rules, stack or np.inf)
    names = ("room_bias", "value_second", "value_second_bias", "value_out", "value_out_bias")
    bias, second, second_bias, out, out_bias = (np.tensordot(inputs, weights[name], 1) for name in names)
    for request in list(turns(key, seed=3))[:-2]:
        judge = StreetJudge(solver.parse_request(request | {"stack": stack}).position)
        for board, value in list(judge.estimates().items())[::5]:
            table = judge.table.copy()
            seat_board(judge.engine, table["seats"][judge.player], board)
            table["seats"][judge.player]["discards"] |= judge.position.hand & ~board.cards
            count = assess(judge.engine, work, table, judge.player, 1 - judge.player)
            stage, hidden = board.count - 5, (first[work["features"][:count]].sum(axis=0) / FIRST_SCALE + bias).clip(0)
            outputs = (hidden @ second[stage] + second_bias[stage]).clip(0) @ out[stage] + out_bias[stage]
            assert value == pytest.approx(outputs[0] * unit + work["counted"], abs=0.005 * unit)


@numba.njit
def _luck_of(engine, work, seat, cards, draws):
    luck = np.zeros((len(draws), records.LUCK_HEADS))
    for number, draw in enumerate(draws):
        measure_luck(engine, work, seat, cards, draw)
        for head in range(records.LUCK_HEADS):
            luck[number, head] = work.heads[head]
    return luck


@pytest.mark.parametrize("key", ["pineapple", "jokers", "deuce", "classic"])
def test_luck_averages_zero_over_all_draws(key):
    for request in list(turns(key, seed=5))[1:8]:
        position = solver.parse_request(request).position
        judge, cards = StreetJudge(position), cards_of(deck(position.rules.format.jokers) & ~position.seen)[::2]
        if position.board.cards:
            assess(judge.engine, thread_record(), judge.table, judge.player, 1 - judge.player)
        draws = np.array([sum(draw) for draw in combinations([1 << card for card in cards], position.hand.bit_count())])
        luck = _luck_of(
            judge.engine, thread_record(), judge.table["seats"][judge.player], sum(1 << card for card in cards), draws
        )
        assert luck[:, 0].std() > 0.01
        assert np.abs(luck.mean(axis=0)).max() < 1e-4


def test_processors_without_avx2_multiply_alike():
    program = """
import numba, numpy as np
from solver.policy.machine import loader, pair_products, store
load = loader(64)
@numba.njit
def products(weights, inputs, out):
    store(out, pair_products(load(weights), inputs, 1))
numbers, out = np.random.default_rng(1).integers(-32767, 32767, 68).astype(np.int16), np.zeros(32, np.int32)
products(numbers[:64], numbers[64:], out)
print("pmadd.wd" in products.inspect_llvm(products.signatures[0]))
print((out == numbers[:64].reshape(32, 2) @ numbers[66:].astype(int)).all())
"""
    portable = os.environ | {"NUMBA_CPU_NAME": "generic"}
    assert subprocess.check_output([sys.executable, "-c", program], env=portable, text=True).split() == [
        "False",
        "True",
    ]


def test_damaged_weights_are_refused(tmp_path):
    path, arrays = tmp_path / "weights.npz", {"weights": np.arange(4.0)}
    Weights.of(arrays).write(path)
    assert Weights.read(path).arrays["weights"].tolist() == [0, 1, 2, 3]
    Weights(arrays, checksum="0" * 64).write(path)
    with pytest.raises(solver.InputError, match="checksum"):
        Weights.read(path)
    path.write_text("not weights")
    with pytest.raises(solver.InputError, match="not a weights file"):
        Weights.read(path)
