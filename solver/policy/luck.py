"""The luck of a draw: an estimate of what it gained over an average one, whose mean is exactly zero.

An *event* is "the draw holds at least so many of these cards", such as two flush cards or one queen. Its chance is
hypergeometric, so (happened - chance) has mean zero whatever the weights that a small network gives it. Subtracting
luck from a rollout therefore narrows the interval and cannot move the EV, however poor that network is.
"""

from typing import Final

from solver.game.board import BOTTOM, MIDDLE, TOP
from solver.game.cards import ACE, EVERY_SUIT, FIVE, JOKER_RANK, JOKERS, ONE_SUIT, QUEEN, SUIT_BITS, TEN
from solver.policy import records as r
from solver.policy.features import OPENING_CARDS
from solver.policy.jit import inline, step
from solver.policy.machine import active_dwords, count_bits, lanes_above, loader, lowest_bit, store, total
from solver.policy.network import second_layer
from solver.policy.records import Array, Engine, Row, Seat, Work
from solver.policy.rows import describe_row, load_ranks, suit_cards
from solver.policy.shapes import HIGH

_BLOCK: Final = 16
_QUEENS_UP: Final = (7 << QUEEN) * EVERY_SUIT
_TENS_UP: Final = (31 << TEN) * EVERY_SUIT
_SIX_DOWN: Final = 31 * EVERY_SUIT
_FIVE_TO_NINE: Final = (31 << FIVE) * EVERY_SUIT

_load_block = loader(_BLOCK)


@inline
def luck_stage(seat: Seat) -> int:
    return seat.placed - OPENING_CARDS + 1 if seat.placed else 0


@inline
def _note(work: Work, at: int, chances: Array, deck: int, draw: int, cards: int, least: int) -> int:
    """Notes two events: at least `least` of `cards` in the draw, and at least one more."""
    chance, hits = chances[count_bits(deck & cards)], count_bits(draw & cards)
    work.events[at] = (hits >= least) - chance[least]
    work.events[at + 1] = (hits > least) - chance[least + 1]
    return at + 2


@inline
def _outs(engine: Engine, row: Row, target: int) -> int:
    """The cards that would take a row past `target`."""
    if row.slots == 0 or (row.kind == HIGH and row.strength > target):
        return 0
    cards: int = lanes_above(load_ranks(engine.shapes.reach[row.kind, row.shape, 0]), target) * EVERY_SUIT
    return cards | suit_cards(row.cards) if row.flush_outs and row.slots == 1 else cards


@inline
def _pairing(engine: Engine, row: Row) -> int:
    return engine.shapes.ranks[row.shape] * EVERY_SUIT if row.slots else 0


@inline
def _leading(engine: Engine, row: Row) -> int:
    return EVERY_SUIT << engine.shapes.made[row.kind, row.state] % (ACE + 1) if row.slots and row.cards else 0


@inline
def _suited(row: Row) -> int:
    return suit_cards(row.cards) if row.slots and row.cards and row.state & 1 else 0


@inline
def _connected(engine: Engine, row: Row) -> int:
    return engine.shapes.straight_ranks[row.shape] * EVERY_SUIT if 0 < row.slots <= 3 else 0


@inline
def _useful(engine: Engine, row: Row, which: int) -> int:
    """The cards that a row is mainly waiting for."""
    if row.kind != HIGH:
        return _outs(engine, row, engine.goals[which, 0])
    if which == TOP:
        return _outs(engine, row, engine.goals[which, 0]) | JOKERS
    if row.slots <= 3 and _suited(row):
        return _suited(row) | JOKERS
    return (_connected(engine, row) if row.slots <= 2 and _connected(engine, row) else _pairing(engine, row)) | JOKERS


@step
def note_events(engine: Engine, work: Work, seat: Seat, deck: int, draw: int) -> None:
    """Fills `work.events` with (happened - chance), for a `draw` that was dealt from `deck`."""
    chances, at = engine.at_least[int(seat.placed == 0), count_bits(deck)], 0
    for rank in range(JOKER_RANK + 1):
        at = _note(work, at, chances, deck, draw, EVERY_SUIT << rank, 1)
    if seat.placed == 0:
        for rank in range(ACE + 1):
            at = _note(work, at, chances, deck, draw, EVERY_SUIT << rank, 3)
        for suit in range(4):
            at = _note(work, at, chances, deck, draw, ONE_SUIT << SUIT_BITS * suit, 2)
            at = _note(work, at, chances, deck, draw, ONE_SUIT << SUIT_BITS * suit, 4)
        for cards, least in (
            (_QUEENS_UP, 1),
            (_QUEENS_UP, 3),
            (_TENS_UP, 3),
            (_SIX_DOWN, 3),
            (_FIVE_TO_NINE, 3),
        ):
            at = _note(work, at, chances, deck, draw, cards, least)
        return
    for which in range(r.ROWS):
        describe_row(engine, work.theirs[which], which, seat.rows[which], seat.shapes[which], deck)
    top, middle, bottom = work.theirs[TOP], work.theirs[MIDDLE], work.theirs[BOTTOM]
    for_top, for_middle, for_bottom = (
        _useful(engine, top, TOP),
        _useful(engine, middle, MIDDLE),
        _useful(engine, bottom, BOTTOM),
    )
    high = middle.kind == HIGH
    for cards in (
        _pairing(engine, top),
        _pairing(engine, middle),
        _pairing(engine, bottom),
        _leading(engine, top),
        _leading(engine, middle),
        _leading(engine, bottom),
        _suited(middle),
        _suited(bottom),
        _connected(engine, middle),
        _connected(engine, bottom),
        _suited(bottom) & _connected(engine, bottom),
        _outs(engine, middle, top.strength) if high else 0,
        _outs(engine, bottom, middle.strength) if high else 0,
        _outs(engine, bottom, top.strength),
        _outs(engine, top, middle.strength if high else bottom.strength),
        _outs(engine, middle, bottom.strength) if high else _outs(engine, middle, engine.goals[MIDDLE, 1]),
        _outs(engine, middle, engine.goals[MIDDLE, 0]),
        _outs(engine, bottom, engine.goals[BOTTOM, 0]),
        _QUEENS_UP,
        for_top,
        for_middle,
        for_bottom,
        for_top | for_middle,
        for_top | for_bottom,
        for_middle | for_bottom,
        for_top | for_middle | for_bottom,
    ):
        at = _note(work, at, chances, deck, draw, cards, 1)


@step
def measure_luck(engine: Engine, work: Work, seat: Seat, deck: int, draw: int) -> None:
    """Fills `work.heads` with the draw's luck for the player, against one opponent."""
    note_events(engine, work, seat, deck, draw)
    price_events(engine, work, seat, seat.hidden)


@step
def price_events(engine: Engine, work: Work, seat: Seat, hidden: Array) -> None:
    """Fills `work.heads` with the worth of `work.events`, against the opponent that `hidden` was formed on."""
    layers = engine.luck[luck_stage(seat)]
    second = second_layer(layers, hidden)
    store(work.second, second)
    units = active_dwords(second)
    for head in range(r.LUCK_HEADS):
        sums, active = _weigh_events(work, layers.worth[r.SECOND, head]), units
        while active:
            unit = lowest_bit(active)
            active &= active - 1
            sums += _weigh_events(work, layers.worth[unit, head]) * work.second[unit]
        work.heads[head] = total(sums)


@inline
def _weigh_events(work: Work, worth: Array) -> r.Vector:
    sums = _load_block(worth) * _load_block(work.events)
    for start in range(_BLOCK, r.LUCK_EVENTS, _BLOCK):
        sums += _load_block(worth[start:]) * _load_block(work.events[start:])
    return sums
