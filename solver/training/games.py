"""Whole hands played by the policy, for matches, statistics and Fantasyland values."""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.policy import records as r
from solver.policy.dealing import NOBODY, draw_size, next_player, reseed, shuffle, take
from solver.policy.decide import play
from solver.policy.engine import new_table, thread_record
from solver.policy.features import OPENING_CARDS
from solver.policy.jit import kernel, step
from solver.policy.machine import copy_record, count_bits
from solver.policy.records import Array, Engine, Seating, Work
from solver.policy.rows import has_stakes, pair_net, row_points, staked_net
from solver.search.fantasyland import SEARCH, Search, find_settings

_HANDS_AT_ONCE: Final = 2000

# The figures are one seat's: its row points against all, and what it is paid once any stacks have capped that.
OUTCOME: Final = np.dtype([("finishes", r.FINISH, (r.MOST_SEATS,)), ("row_points", "f8"), ("paid", "f8")], align=True)


@step
def _write_outcome(engine: Engine, table: Seating, player: int, outcome: Any) -> None:
    own = table.seats[player].finish
    for seat in range(table.players):
        copy_record(outcome.finishes[seat], table.seats[seat].finish)
        outcome.row_points += row_points(engine, own, table.seats[seat].finish)
        outcome.paid += pair_net(engine, own, table.seats[seat].finish, table.stack)
    if has_stakes(table):
        outcome.paid = staked_net(engine, table, player, own)


@kernel
def _play_tables(
    engine: Engine,
    others: Engine,
    player: int,
    work: Work,
    search: Search,
    tables: Array,
    deck: Array,
    seed: int,
    start: int,
    out: Array,
) -> None:
    """A seat's cards depend only on the seed and the hand's number. Fantasyland is set first, so it is set blind."""
    for number in range(len(tables)):
        table = tables[number]
        reseed(work, seed, start + number)
        shuffle(work, engine.deck, deck)
        share = min(r.MOST_FANTASY_CARDS, count_bits(engine.deck) // table.players)
        for mover in range(table.players):
            if table.seats[mover].fantasy:
                hand = take(deck, mover * share, table.seats[mover].fantasy)
                find_settings(engine if mover == player else others, search, table, mover, hand, 1, 0.0, False)
                copy_record(table.seats[mover].finish, search.found[0].finish)
        while next_player(table) != NOBODY:
            mover = next_player(table)
            seat, dealt = table.seats[mover], 0
            if seat.placed:
                dealt = OPENING_CARDS + (seat.placed - OPENING_CARDS) // engine.place_cards * engine.draw_cards
            hand = take(deck, mover * share + dealt, draw_size(engine, seat))
            play(engine if mover == player else others, work, table, mover, hand)
        _write_outcome(engine, table, player, out[number])


def play_tables(engine: Engine, others: Engine, tables: NDArray[Any], seed: int, player: int = 0) -> NDArray[Any]:
    """Plays a hand at each of the empty `tables`, with `engine` in the `player`'s seat, and gives its OUTCOMEs."""
    out, deck = np.zeros(len(tables), OUTCOME), np.zeros(r.MOST_CARDS, np.int64)
    work, search = thread_record(), thread_record(SEARCH)
    for start in range(0, len(tables), _HANDS_AT_ONCE):
        part = slice(start, start + _HANDS_AT_ONCE)
        _play_tables(engine, others, player, work, search, tables[part].copy(), deck, seed, start, out[part])
    return out


def many(table: Seating, hands: int) -> NDArray[Any]:
    """One table so many times, in the memory of one."""
    return np.broadcast_to(np.full(1, table), hands)


def play_hands(first: Engine, second: Engine, hands: int, seed: int, fantasy: int = 0) -> NDArray[Any]:
    """Heads-up, for the first seat, which is in Fantasyland with so many cards if `fantasy`."""
    table = new_table(2)
    table["seats"][0]["fantasy"] = fantasy
    return play_tables(first, second, many(table, hands), seed)


def points_won(outcomes: NDArray[Any], with_fantasy: bool = True) -> NDArray[np.float64]:
    """By the first seat, hand by hand."""
    finishes = outcomes["finishes"]
    earned = finishes["royalties"] + with_fantasy * finishes["fantasy_value"]
    return outcomes["row_points"] + earned[:, 0] - earned[:, 1]


def play_match(
    one: Engine,
    other: Engine,
    deals: int,
    seed: int,
    players: int = 2,
    stack: float | None = None,
    stacks: Sequence[float] | None = None,
) -> tuple[float, float]:
    """Points a hand that `one` wins from each opponent, and their 95% half-width.

    Each deal is played once with `one` in each seat and `other` in the rest, so equals come out level.
    """
    tables = many(new_table(players, stack, stacks), deals)
    won = sum(play_tables(one, other, tables, seed, seat)["paid"] for seat in range(players)) / players / (players - 1)
    return float(np.mean(won)), float(1.96 * np.std(won, ddof=1) / np.sqrt(deals))


def self_play_rates(engine: Engine, hands: int, seed: int) -> dict[str, float]:
    finishes = play_hands(engine, engine, hands, seed)["finishes"][:, :2]
    return {
        "royalties": float(finishes["royalties"].mean()),
        "foul_rate": float(finishes["fouled"].mean()),
        "fantasy_rate": float((finishes["next_fantasy"] > 0).mean()),
    }
