"""Whole hands played by the policy, for matches, statistics and Fantasyland values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver.policy import records as r
from solver.policy.dealing import NOBODY, draw_size, next_player, reseed, shuffle, take
from solver.policy.decide import play
from solver.policy.engine import new_table, thread_record
from solver.policy.jit import kernel
from solver.policy.machine import copy_record
from solver.policy.records import Array, Engine, Work
from solver.policy.rows import row_points
from solver.search.fantasyland import SEARCH, Search, find_settings

_CARDS_A_SEAT = 17
_HANDS_AT_ONCE = 2000

OUTCOME = np.dtype([("finishes", r.FINISH, (2,)), ("row_points", "f8")], align=True)


@kernel
def _play_hands(
    first: Engine,
    second: Engine,
    work: Work,
    search: Search,
    tables: Array,
    deck: Array,
    seed: int,
    start: int,
    out: Array,
) -> None:
    """Plays out each heads-up table. A seat's cards depend only on the seed and the hand's number."""
    for number in range(len(tables)):
        table = tables[number]
        reseed(work, seed, start + number)
        shuffle(work, first.deck, deck)
        hidden = table.seats[0]
        if hidden.fantasy:
            find_settings(first, search, table, 0, take(deck, 0, hidden.fantasy), 1, 0.0, False)
            copy_record(hidden.finish, search.found[0].finish)
        while next_player(table) != NOBODY:
            player = next_player(table)
            seat, engine = table.seats[player], second if player else first
            dealt = 5 + (seat.placed - 5) // engine.place_cards * engine.draw_cards if seat.placed else 0
            play(engine, work, table, player, take(deck, player * _CARDS_A_SEAT + dealt, draw_size(engine, seat)))
        for player in range(2):
            copy_record(out[number].finishes[player], table.seats[player].finish)
        out[number].row_points = row_points(first, table.seats[0].finish, table.seats[1].finish)


def play_hands(first: Engine, second: Engine, hands: int, seed: int, fantasy: int = 0) -> NDArray[Any]:
    """An OUTCOME for each hand, for the first seat, which is in Fantasyland with so many cards if `fantasy`."""
    table = new_table(2)
    table["seats"][0]["fantasy"] = fantasy
    out, deck = np.zeros(hands, OUTCOME), np.zeros(r.MOST_CARDS, np.int64)
    for start in range(0, hands, _HANDS_AT_ONCE):
        part = out[start : start + _HANDS_AT_ONCE]
        _play_hands(
            first, second, thread_record(), thread_record(SEARCH), np.full(len(part), table), deck, seed, start, part
        )
    return out


def points_won(outcomes: NDArray[Any], with_fantasy: bool = True) -> NDArray[np.float64]:
    """By the first seat, hand by hand."""
    finishes = outcomes["finishes"]
    earned = finishes["royalties"] + with_fantasy * finishes["fantasy_value"]
    return outcomes["row_points"] + earned[:, 0] - earned[:, 1]


def play_match(one: Engine, other: Engine, deals: int, seed: int) -> tuple[float, float]:
    """Points a hand that `one` wins, and their 95% half-width. Each deal is played twice, with the seats swapped."""
    won = (points_won(play_hands(one, other, deals, seed)) - points_won(play_hands(other, one, deals, seed))) / 2
    return float(won.mean()), float(1.96 * won.std(ddof=1) / np.sqrt(deals))


def self_play_rates(engine: Engine, hands: int, seed: int) -> dict[str, float]:
    finishes = play_hands(engine, engine, hands, seed)["finishes"]
    return {
        "royalties": float(finishes["royalties"].mean()),
        "foul_rate": float(finishes["fouled"].mean()),
        "fantasy_rate": float((finishes["next_fantasy"] > 0).mean()),
    }
