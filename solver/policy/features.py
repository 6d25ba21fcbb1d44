"""The network's inputs. Each function appends to `work.features` from `at`, and returns the new end.

Nothing here names a suit, so suit-equivalent positions look the same. `side` is OWN or THEIRS.
"""

import math
from typing import Final

import numpy as np

from solver.game.board import BOTTOM, FULL_BOARD, MIDDLE, TOP
from solver.game.cards import EVERY_SUIT, JOKER_RANK, JOKERS, NATURALS, ONE_SUIT, SUIT_BITS, TEN
from solver.policy import layout
from solver.policy import records as r
from solver.policy.endings import FOUL_COST, count_endings
from solver.policy.jit import inline, step
from solver.policy.machine import count_bits, lanes_above, lowest_bit
from solver.policy.records import Engine, Row, Seating, Work
from solver.policy.rows import describe_row, load_ranks, out_code, row_size, suit_cards
from solver.policy.shapes import HIGH, LOW, STRENGTHS

OWN: Final = 0
THEIRS: Final = 1
OPENING_CARDS: Final = 5
GOAL_REACHED: Final = layout.OUT_CODES - 1
_ONE_DRAW_LEFT: Final = FULL_BOARD - OPENING_CARDS - 2
_UNDER_TEN: Final = (1 << TEN) - 1
_NATURAL_RANKS: Final = (1 << JOKER_RANK) - 1


@inline
def _of(family: layout.Index, a: int, b: int = 0, c: int = 0, d: int = 0, e: int = 0) -> int:
    """A feature's number, from its place on each of its family's axes."""
    return family[0] + a * family[1] + b * family[2] + c * family[3] + d * family[4] + e * family[5]


@inline
def _add(work: Work, at: int, feature: int) -> int:
    work.features[np.uint8(at)] = feature  # unsigned, to spare a check for a negative index
    return at + 1


@step
def row_features(engine: Engine, work: Work, at: int, side: int, which: int, row: Row) -> int:
    """One row alone: its made hand, its ranks with their live cards, its draws, and its outs to two goals."""
    base, held = _of(layout.ROW, side, which), row_size(which) - row.slots
    at = _add(work, at, base + _of(layout.MADE, held, engine.shapes.made[row.kind, row.state]))
    if row.slots == 0:
        if row.cards & JOKERS:
            at = _add(work, at, base + _of(layout.RANK, JOKER_RANK, 2))
        return _add(work, at, base + _of(layout.DETAIL, engine.shapes.detail[row.kind, row.state]))
    if held == 0:
        return at
    ranks = engine.shapes.ranks[row.shape]
    while ranks:
        rank = lowest_bit(ranks)
        ranks &= ranks - 1
        copies = min(count_bits(row.cards & EVERY_SUIT << rank), 3)
        at = _add(work, at, base + _of(layout.RANK, rank, copies - 1, work.live_ranks[rank]))
    for goal in range(2):
        target = engine.goals[which, goal]
        code = GOAL_REACHED if (row.kind == HIGH) & (row.strength > target) else out_code(engine, work, row, target)
        at = _add(work, at, base + _of(layout.GOAL, goal, row.slots - 1, code))
    return at if which == TOP else _draw_features(engine, work, at, base, row)


@inline
def _draw_features(engine: Engine, work: Work, at: int, base: int, row: Row) -> int:
    held, suited, suit = 5 - row.slots, row.state & 1, suit_cards(row.cards)
    if suited and row.cards & NATURALS:
        at = _add(work, at, base + _of(layout.FLUSH, held, count_bits(work.live & suit)))
    wanted = engine.shapes.straight_ranks[row.shape]
    if wanted and held >= 2:
        fillers = work.live & wanted * EVERY_SUIT
        width = min((count_bits(wanted) - row.slots) * 2 // max(row.slots, 2), 2)
        at = _add(work, at, base + _of(layout.STRAIGHT, held, width, min(count_bits(fillers) // row.slots, 9)))
        if suited:
            royal = engine.shapes.ranks[row.shape] & _UNDER_TEN == 0
            spare = min(max(count_bits(fillers & suit) - row.slots + 1, 0), 4)
            at = _add(work, at, base + _of(layout.STRAIGHT_FLUSH, held, spare, royal))
    return at


@inline
def _race(engine: Engine, work: Work, first: Row, second: Row) -> int:
    """Which of two rows leads, the room in each, and how near the other is to passing it."""
    ahead = first.strength > second.strength
    leader, chaser = (first, second) if ahead else (second, first)
    outs = out_code(engine, work, chaser, leader.strength)
    return _of(layout.RACE, ahead, min(chaser.slots, 3), min(leader.slots, 2), outs)


@inline
def rival_feature(engine: Engine, work: Work, at: int, which: int, row: Row) -> int:
    """A row's race with the opponent's row."""
    return _add(work, at, _of(layout.RIVAL_RACES, which) + _race(engine, work, row, work.theirs[which]))


@inline
def _danger(upper: Row, lower: Row) -> int:
    """0 if the rows are in order, 1 if a joker can give way, 2 if not."""
    return (upper.strength > lower.strength) + (upper.weakest > lower.strength)


@inline
def _risk(race: int) -> int:
    """A race between an upper row and a lower, in a few steps: 0 to 2 if they are in order, and then ever less hope."""
    outs, upper_leads = race % layout.OUT_CODES, race >= _of(layout.RACE, 1)
    if not upper_leads:
        return (outs > 0) + (outs > 8)
    return 3 + (outs < 14) + (outs < 10) + (outs < 6) + (outs < 4) + (outs < 1)


@inline
def _may_flush(row: Row) -> bool:
    return (row.state & 1 == 1) & (row.slots < 4) & (row.cards & NATURALS != 0)


@inline
def _suit_ranks(cards: int, suit: int) -> int:
    return (cards & suit) >> (lowest_bit(suit) & 3 * SUIT_BITS) & ONE_SUIT


@inline
def _flush_clash(work: Work, middle: Row, bottom: Row) -> int:
    """For two suited rows: which would be the higher flush, and the live cards that would turn that round."""
    middle_suit, bottom_suit = suit_cards(middle.cards), suit_cards(bottom.cards)
    upper, lower = _suit_ranks(middle.cards, middle_suit), _suit_ranks(bottom.cards, bottom_suit)
    ahead = upper > lower
    spare = _suit_ranks(work.live, bottom_suit if ahead else middle_suit)
    lead, turning = max(upper, lower), 0
    while spare:
        turning += (min(upper, lower) | spare & -spare) > lead
        spare &= spare - 1
    return ahead * 4 + min(turning, 3) * ((bottom.slots if ahead else middle.slots) > 0)


@inline
def _ending_features(engine: Engine, work: Work, at: int, top: Row, middle: Row, bottom: Row) -> int:
    """Also sets `work.counted`, which is part of the EV."""
    worth, safety = count_endings(engine, work, top, middle, bottom)
    work.counted = worth - FOUL_COST
    at = _add(work, at, _of(layout.WORTH, min(int(math.sqrt(8 * max(worth, 0))), layout.WORTH_STEPS - 1)))
    return _add(work, at, _of(layout.SAFETY, int(safety * (layout.SAFETY_STEPS - 1) + 0.5)))


@inline
def _way_past(engine: Engine, work: Work, row: Row, target: int) -> tuple[int, int]:
    """How near a row is to beating `target`, in a few steps, and the least that the row below must then beat."""
    if row.strength > target:
        return layout.NEARNESS - 1, max(row.weakest, target)
    code = out_code(engine, work, row, target)
    if code == 0:
        return int(row.slots > 2), target
    reach, least = engine.shapes.reach[HIGH, row.shape, 0], STRENGTHS
    outs = lanes_above(load_ranks(reach), target) & lanes_above(load_ranks(work.live_ranks), 0) & _NATURAL_RANKS
    while outs:
        least = min(least, reach[lowest_bit(outs)])
        outs &= outs - 1
    return 2 + (code > 2) + (code > 5) + (code > 7) + (code > 10), target if least == STRENGTHS else least


@step
def _cover_features(engine: Engine, work: Work, at: int, side: int, top: Row, middle: Row, bottom: Row) -> int:
    """Whether the lower rows could still cover a Fantasyland top, and trips there, which jokers put within reach."""
    for goal in range(2):
        first, target = _way_past(engine, work, top, engine.top_trips if goal else engine.goals[TOP, 0])
        second = third = 0
        if first:
            second, target = _way_past(engine, work, middle, target)
            third, _ = _way_past(engine, work, bottom, target)
        at = _add(work, at, _of(layout.COVER, side, goal, first, second, third))
    return at


@inline
def order_features(engine: Engine, work: Work, at: int, side: int, top: Row, middle: Row, bottom: Row) -> int:
    """The risk of a foul: the races between a player's own rows, the room in all three, and how those go together."""
    upper = lower = _race(engine, work, top, bottom)
    at = _add(work, at, _of(layout.ORDER_RACES, side, 0) + upper)
    if middle.kind == LOW:
        danger = _danger(top, bottom) * 3 + 2 * (middle.strength == 0)
        at = _add(work, at, _of(layout.ORDER_RACES, side, 1) + danger)
        room = middle.slots * (row_size(BOTTOM) + 1) + bottom.slots  # a low middle runs no race, so this has its place
        at = _add(work, at, _of(layout.ORDER_RACES, side, 2) + room)
    else:
        danger = _danger(top, middle) * 3 + _danger(middle, bottom)
        upper, lower = _race(engine, work, top, middle), _race(engine, work, middle, bottom)
        at = _add(work, at, _of(layout.ORDER_RACES, side, 1) + upper)
        at = _add(work, at, _of(layout.ORDER_RACES, side, 2) + lower)
        if _may_flush(middle) & _may_flush(bottom):
            at = _add(work, at, _of(layout.CLASH, side, middle.slots, bottom.slots, _flush_clash(work, middle, bottom)))
    stage = FULL_BOARD - OPENING_CARDS - top.slots - middle.slots - bottom.slots
    work.counted = 0
    if (side == OWN) & (stage == _ONE_DRAW_LEFT) & (engine.place_cards == 2):
        at = _ending_features(engine, work, at, top, middle, bottom)
    if (engine.deck & JOKERS != 0) & (engine.place_cards == 2) & (middle.kind == HIGH):
        at = _cover_features(engine, work, at, side, top, middle, bottom)
    goal = 3 if top.strength > engine.goals[TOP, 0] else min(top.slots, 2)
    at = _add(work, at, _of(layout.OUTLOOK, side, stage, goal, _risk(upper), _risk(lower)))
    return _add(work, at, _of(layout.ORDER, side, danger, top.slots, middle.slots, bottom.slots))


@step
def shared_features(engine: Engine, work: Work, table: Seating, rival: int, placed: int) -> int:
    """What all of a player's moves share: one opponent's board, the live cards and the turn. Starts the list anew."""
    seat, theirs, at = table.seats[rival], work.theirs, 0
    for which in range(r.ROWS):
        describe_row(engine, theirs[which], which, seat.rows[which], seat.shapes[which], work.live)
    if seat.placed:
        for which in range(r.ROWS):
            at = row_features(engine, work, at, THEIRS, which, theirs[which])
        at = order_features(engine, work, at, THEIRS, theirs[TOP], theirs[MIDDLE], theirs[BOTTOM])
    for rank in range(JOKER_RANK + (engine.deck & JOKERS != 0)):
        at = _add(work, at, _of(layout.LIVE, rank, work.live_ranks[rank]))
    standing = seat.fantasy - layout.FANTASY_STANDING if seat.fantasy else int(seat.placed >= placed)
    return _add(work, at, _of(layout.TURN, placed - OPENING_CARDS, standing, table.players - 2))
