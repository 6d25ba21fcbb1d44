"""Rows in kernels: their strength, their outs, and the score of finished boards."""

import math
from typing import Final

from solver.game.board import BOTTOM, FULL_BOARD, MIDDLE, TOP
from solver.game.cards import EVERY_SUIT, JOKER_RANK, JOKERS, NATURALS, ONE_SUIT, SUIT_BITS
from solver.policy.jit import inline, kernel, step
from solver.policy.machine import count_bits, loader, lowest_bit, total, where_above
from solver.policy.records import ROWS, Engine, Finish, Row, Seat, Seating, Work
from solver.policy.shapes import HIGH, LOW, OPEN_SHAPES, RANK_LANES

ONE_OUT: Final = 256  # outs and helpers share one number: outs * ONE_OUT + helpers
_SUIT_START: Final = 3 * SUIT_BITS  # the bits of a card's number that give its suit

load_ranks = loader(RANK_LANES)


@inline
def row_size(which: int) -> int:
    return 3 if which == TOP else 5


@inline
def rank_of_lowest(cards: int) -> int:
    return lowest_bit(cards) & (SUIT_BITS - 1)


@inline
def suit_cards(cards: int) -> int:
    """The whole suit of the lowest natural card."""
    return ONE_SUIT << (lowest_bit(cards & NATURALS) & _SUIT_START)


@inline
def state_of(cards: int, shape: int) -> int:
    return 2 * shape + (cards & NATURALS & ~suit_cards(cards) == 0)


@inline
def grown_shape(engine: Engine, shape: int, cards: int) -> int:
    while cards:
        shape = engine.shapes.next_shape[shape, rank_of_lowest(cards)]
        cards &= cards - 1
    return shape


@inline
def see_live_cards(work: Work, live: int) -> None:
    work.live = live
    for rank in range(JOKER_RANK + 1):
        work.live_ranks[rank] = count_bits(live & EVERY_SUIT << rank)


@inline
def describe_row(engine: Engine, row: Row, which: int, cards: int, shape: int, live: int) -> None:
    kind, state, slots = engine.kinds[which], state_of(cards, shape), row_size(which) - count_bits(cards)
    row.cards, row.shape, row.state, row.slots, row.kind = cards, shape, state, slots, kind
    row.strength = engine.shapes.strength[kind, state]
    row.weakest = engine.shapes.weakest[kind, state]
    drawing = (state & 1) & (which != TOP) & (kind == HIGH)
    row.flush_outs = drawing * ((slots == 1) * ONE_OUT + (slots == 2)) * count_bits(live & (suit_cards(cards) | JOKERS))


@inline
def out_code(engine: Engine, work: Work, row: Row, target: int) -> int:
    """How near a row is to beating `target`: by its outs, or else by the live cards that would leave it one short."""
    reach = engine.shapes.reach[row.kind, min(row.shape, OPEN_SHAPES - 1)]
    live = load_ranks(work.live_ranks)
    outs = where_above(load_ranks(reach[0]), target, live)
    helpers = where_above(load_ranks(reach[1]), target, live)
    both = (total(outs * ONE_OUT + helpers) + row.flush_outs * (target < engine.flush_beats)) * (row.slots > 0)
    by_outs = engine.out_code[0, both >> 8 & 127]
    by_helpers = engine.out_code[1, both & 127] * (row.slots > 1)
    return max(by_outs, by_helpers)


@inline
def strongest_within(engine: Engine, state: int, limit: int) -> int:
    """A row's strongest reading that does not beat `limit`, or 0 if it has none."""
    strength: int = engine.shapes.strength[HIGH, state]
    if strength <= limit:
        return strength
    at = engine.shapes.first_reading[state]
    while engine.shapes.readings[at] > limit:
        at += 1
    return engine.shapes.readings[at]


@inline
def reward(engine: Engine, finish: Finish, top: int, middle: int, bottom: int, in_fantasy: int) -> None:
    """Fills in what rows of these strengths earn. A strength of zero is a foul."""
    finish.strengths[TOP], finish.strengths[MIDDLE], finish.strengths[BOTTOM] = top, middle, bottom
    legal = (top > 0) & (middle > 0)
    if in_fantasy:
        keeps = engine.keeps[TOP, top] | engine.keeps[MIDDLE, middle] | engine.keeps[BOTTOM, bottom]
        cards = engine.stay_cards[in_fantasy] if keeps else 0
    else:
        by_top, by_middle = engine.entry[TOP, top], engine.entry[MIDDLE, middle]
        cards = by_top + 1 if by_top * by_middle else by_top + by_middle
    finish.fouled = not legal
    finish.next_fantasy = cards * legal
    finish.fantasy_value = engine.fantasy_value[cards * legal]
    royalties = engine.royalty[TOP, top] + engine.royalty[MIDDLE, middle] + engine.royalty[BOTTOM, bottom]
    finish.royalties = royalties * legal


@step
def settle(
    engine: Engine, finish: Finish, top_state: int, middle_state: int, bottom_state: int, in_fantasy: int
) -> None:
    """Resolves a full board's jokers, checks it for a foul, and fills in what it earns."""
    bottom = engine.shapes.strength[HIGH, bottom_state]
    if engine.kinds[MIDDLE] == LOW:
        middle = engine.shapes.strength[LOW, middle_state]
        top = strongest_within(engine, top_state, bottom)
    else:
        middle = strongest_within(engine, middle_state, bottom)
        top = strongest_within(engine, top_state, middle)
    reward(engine, finish, top, middle, bottom, in_fantasy)


@kernel
def settle_seat(engine: Engine, seat: Seat) -> None:
    rows, shapes = seat.rows, seat.shapes
    top, middle = state_of(rows[TOP], shapes[TOP]), state_of(rows[MIDDLE], shapes[MIDDLE])
    settle(engine, seat.finish, top, middle, state_of(rows[BOTTOM], shapes[BOTTOM]), seat.fantasy)


@inline
def row_points(engine: Engine, own: Finish, other: Finish) -> int:
    won = 0
    for which in range(ROWS):
        won += (own.strengths[which] > other.strengths[which]) - (own.strengths[which] < other.strengths[which])
    both_legal = won + engine.scoop * ((won == ROWS) - (won == -ROWS))
    return (ROWS + engine.scoop) * (other.fouled - own.fouled) if own.fouled | other.fouled else both_legal


@inline
def bonus(finish: Finish) -> float:
    return finish.royalties + finish.fantasy_value


@inline
def pair_net(engine: Engine, own: Finish, other: Finish, stack: float) -> float:
    return max(-stack, min(stack, row_points(engine, own, other) + bonus(own) - bonus(other)))


@inline
def pair_stack(table: Seating, one: int, other: int) -> float:
    """The most that two players can win from each other, if the rest of the table is left aside."""
    return min(table.stack, table.stakes[one], table.stakes[other])


@inline
def has_stakes(table: Seating) -> bool:
    return table.stakes[0] < math.inf


@inline
def others_finished(table: Seating, player: int) -> bool:
    finished = True
    for seat in range(table.players):
        finished &= (seat == player) | (table.seats[seat].placed == FULL_BOARD)
    return finished


@step
def staked_net(engine: Engine, table: Seating, player: int, own: Finish) -> float:
    """What the player ends up with for `own` under table stakes, as `showdown.settle` gives it."""
    totals = (0.0, 0.0, 0.0, 0.0)
    for earlier in range(table.players):
        for later in range(earlier + 1, table.players):
            one, other = table.settling[earlier], table.settling[later]
            first = own if one == player else table.seats[one].finish
            second = own if other == player else table.seats[other].finish
            most = min(table.stakes[one] - totals[one], table.stakes[other] + totals[other])
            least = max(-table.stakes[one] - totals[one], totals[other] - table.stakes[other])
            paid = max(least, min(most, pair_net(engine, first, second, math.inf)))
            totals = (
                totals[0] + paid * ((one == 0) - (other == 0)),
                totals[1] + paid * ((one == 1) - (other == 1)),
                totals[2] + paid * ((one == 2) - (other == 2)),
                totals[3] + paid * ((one == 3) - (other == 3)),
            )
    return totals[player]
