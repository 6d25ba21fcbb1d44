"""Self-play that writes training examples.

A position's target is the mean, over draws that use each card of the deck about once, of the best value one street on,
or of the true score at the end. Examples come in groups: the best move and two plausible rivals, judged on the same
draws, so that the differences between moves, which are all that decide play, carry little noise.
"""

import math
from typing import Any, Final

import numpy as np

from solver.game.board import FULL_BOARD
from solver.policy import layout
from solver.policy import records as r
from solver.policy.dealing import (
    NOBODY,
    draw_size,
    next_player,
    random_below,
    random_fraction,
    reseed,
    shuffle,
    take,
    take_around,
)
from solver.policy.decide import add_showdown, appraise_seat, assess, make_move, placed_after, play, weigh_moves
from solver.policy.features import OPENING_CARDS
from solver.policy.jit import inline, kernel, step
from solver.policy.luck import luck_stage, note_events
from solver.policy.machine import copy_record, count_bits, store
from solver.policy.network import load_hidden
from solver.policy.records import Array, Engine, Seating, Work
from solver.policy.room import DEEP_STACK
from solver.search.fantasyland import Search, find_settings
from solver.training.stacking import rare_hand, stacked_draw

Studio = Any

GROUP: Final = 3
POOL: Final = 96
LUCK_DRAWS: Final = 8
_MOST_ROTATIONS: Final = 16
_OPENING_ROTATIONS: Final = 7  # an opponent's opening costs ten times a draw
_LAST_STREET_SHUFFLES: Final = 4  # which cost a tenth

EXAMPLES: Final = np.dtype(
    [
        ("features", "u2", (GROUP, layout.MOST_FEATURES)),
        ("counts", "u2", (GROUP,)),
        ("stage", "u2"),
        ("targets", "f4", (GROUP, r.HEADS)),  # less what is known
    ],
    align=True,
)
LUCK_EXAMPLES: Final = np.dtype(
    [
        ("hidden", "i2", (r.HIDDEN,)),
        ("events", "f4", (LUCK_DRAWS, r.LUCK_EVENTS)),
        ("targets", "f4", (LUCK_DRAWS, r.LUCK_HEADS)),
        ("stage", "i8"),
    ],
    align=True,
)
STUDIO: Final = np.dtype(
    [
        ("table", r.TABLE),
        ("siblings", r.TABLE, (GROUP,)),
        ("trial", r.TABLE),
        ("deck", "i8", (r.MOST_CARDS,)),
        ("future", "i8", (r.MOST_CARDS,)),
        ("targets", "f8", (r.MOST_SEATS, r.HEADS)),
        ("heat", "f8"),  # the points by which exploration strays
        ("stacked_share", "f8"),  # of hands, in which one player is fed a rare hand
        ("pool", r.FINISH, (r.MOST_FANTASY_CARDS + 1, POOL)),  # Fantasyland boards, by cards dealt
    ],
    align=True,
)


@kernel
def fill_pool(
    engine: Engine, work: Work, search: Search, studio: Studio, table: Seating, cards: int, seed: int
) -> None:
    """Sets Fantasyland hands of so many cards, blind at the empty `table`, to stand in for hidden opponents."""
    for number in range(POOL):
        reseed(work, seed + cards, number)
        shuffle(work, engine.deck, studio.deck)
        find_settings(engine, search, table, 0, take(studio.deck, 0, cards), 1, 0.0, False)
        copy_record(studio.pool[cards, number], search.found[0].finish)


@inline
def _take_hidden_luck_off(engine: Engine, targets: Array, other: r.Finish, cards: int, stack: float) -> None:
    """What a Fantasyland earns is known on average, so one hand's share is only noise, but for a stack's clip."""
    royalties = other.royalties - engine.hidden_earnings[cards, 0]
    stay = other.fantasy_value - engine.hidden_earnings[cards, 1]
    targets[r.ROYALTY_HEAD] += royalties
    targets[r.FANTASY_NET_HEAD] += stay
    targets[r.EV_HEAD] += (royalties + stay) * (stack >= DEEP_STACK)


@inline
def _noisy_best(work: Work, count: int, heat: float, first_out: int, second_out: int) -> int:
    """Samples a move by softmax, leaving two out if there are others."""
    best, best_value = 0, -np.inf
    for at in range(count):
        value = work.values[at] - heat * math.log(-math.log(random_fraction(work)))
        value -= 1e6 * ((at == first_out) | (at == second_out))
        if value > best_value:
            best, best_value = at, value
    return best


@step
def _add_outlook(engine: Engine, work: Work, studio: Studio, player: int, finished: bool) -> None:
    """Adds how `studio.trial` stands for the player, against each opponent, to `studio.targets`."""
    table = studio.trial
    for rival in range(table.players):
        if rival == player:
            continue
        own, seat, targets = table.seats[player].finish, table.seats[rival], studio.targets[rival]
        if finished:
            other = studio.pool[seat.fantasy, random_below(work, POOL)] if seat.fantasy else seat.finish
            add_showdown(engine, targets, own, other, table.stack)
            if seat.fantasy:
                _take_hidden_luck_off(engine, targets, other, seat.fantasy, table.stack)
        else:
            assess(engine, work, table, player, rival)
            for head in range(r.HEADS):
                targets[head] += work.heads[head]


@step
def _look_ahead(engine: Engine, work: Work, studio: Studio, start: Seating, player: int, cards: int) -> None:
    """Fills `studio.targets` (by opponent) for a player who has just moved, with `cards` left in the deck."""
    placed, table = start.seats[player].placed, studio.trial
    finishing = placed + engine.place_cards >= FULL_BOARD
    rotations = min(count_bits(cards) // engine.draw_cards, _MOST_ROTATIONS)
    following = next_player(start)
    if following != NOBODY and start.seats[following].placed == 0:
        rotations = _OPENING_ROTATIONS
    rotations, shuffles = max(rotations, 1), _LAST_STREET_SHUFFLES if finishing else 1
    studio.targets[:] = 0
    for _ in range(shuffles):
        size = shuffle(work, cards, studio.future)
        for rotation in range(rotations):
            copy_record(table, start)
            offset = rotation * engine.draw_cards
            while next_player(table) != NOBODY and (finishing or table.seats[player].placed == placed):
                mover = next_player(table)
                count = draw_size(engine, table.seats[mover])
                play(engine, work, table, mover, take_around(studio.future, 0, size, offset, count))
                offset += count
            _add_outlook(engine, work, studio, player, finishing)
    for rival in range(table.players):
        for head in range(r.HEADS):
            studio.targets[rival, head] /= shuffles * rotations


@step
def _record_turn(engine: Engine, work: Work, studio: Studio, player: int, hand: int, cards: int, out: Array) -> int:
    """Plays one turn with exploration, writes a group of examples to `out` for each opponent, and returns how many."""
    table = studio.table
    count = weigh_moves(engine, work, table, player, hand, True)
    last = placed_after(engine, table.seats[player]) == FULL_BOARD
    heat = studio.heat * (table.players - 1)
    best = _noisy_best(work, count, 0.05 * heat, -1, -1)
    near = _noisy_best(work, count, 0.5 * heat, best, -1)
    far = _noisy_best(work, count, (1.0 if random_fraction(work) < 0.75 else 5.0) * heat, best, near)
    for member, at in enumerate((best, near, far)):
        copy_record(studio.siblings[member], table)
        make_move(engine, work, studio.siblings[member].seats[player], hand, at)
    chance = random_fraction(work)
    copy_record(table, studio.siblings[0 if chance < 0.72 else 1 if chance < 0.9 else 2])
    stream, written = work.random, 0
    for member in range(GROUP):
        sibling, written = studio.siblings[member], 0
        work.random = stream
        _look_ahead(engine, work, studio, sibling, player, cards)
        for rival in range(table.players):
            if rival == player or (last and table.seats[rival].placed == FULL_BOARD):
                continue
            example = out[written]
            example.stage = sibling.seats[player].placed - OPENING_CARDS
            example.counts[member] = assess(engine, work, sibling, player, rival)
            for at in range(example.counts[member]):
                example.features[member, at] = work.features[at]
            for head in range(r.HEADS):
                example.targets[member, head] = studio.targets[rival, head] - work.known[head]
            written += 1
    return written


@kernel
def play_for_values(engine: Engine, work: Work, studio: Studio, tables: Array, seed: int, out: Array) -> int:
    """Plays a hand at each of the empty `tables`, and returns how many EXAMPLES it wrote to `out`."""
    written = 0
    for game in range(len(tables)):
        reseed(work, seed, game)
        copy_record(studio.table, tables[game])
        cards, fed = engine.deck, random_below(work, studio.table.players)
        gift = rare_hand(work, cards) if random_fraction(work) < studio.stacked_share else 0
        while next_player(studio.table) != NOBODY:
            player = next_player(studio.table)
            size = draw_size(engine, studio.table.seats[player])
            hand = stacked_draw(work, studio.deck, cards, size, gift, player == fed)
            cards &= ~hand
            written += _record_turn(engine, work, studio, player, hand, cards, out[written:])
    return written


@step
def _record_luck(engine: Engine, work: Work, studio: Studio, player: int, cards: int, example: Any) -> None:
    """What each of several draws from `cards` would be worth to the player, against the last opponent."""
    table, seat = studio.table, studio.table.seats[player]
    rival = table.players - 1 - (player == table.players - 1)
    example.stage = luck_stage(seat)
    store(example.hidden, load_hidden(seat.hidden))
    for number in range(LUCK_DRAWS):
        shuffle(work, cards, studio.future)
        draw = take(studio.future, 0, draw_size(engine, seat))
        note_events(engine, work, seat, cards, draw)
        for event in range(r.LUCK_EVENTS):
            example.events[number, event] = work.events[event]
        copy_record(studio.trial, table)
        play(engine, work, studio.trial, player, draw)
        appraise_seat(engine, work, studio.trial, player, rival)
        for head in range(r.LUCK_HEADS):
            example.targets[number, head] = work.heads[head]


@kernel
def play_for_luck(engine: Engine, work: Work, studio: Studio, tables: Array, seed: int, out: Array) -> int:
    """As `play_for_values`, writing LUCK_EXAMPLES for every draw before the last street."""
    written, table = 0, studio.table
    for game in range(len(tables)):
        reseed(work, seed, game)
        copy_record(table, tables[game])
        cards, dealt = engine.deck, 0
        shuffle(work, cards, studio.deck)
        while placed_after(engine, table.seats[next_player(table)]) < FULL_BOARD:
            player = next_player(table)
            if table.seats[player].placed or game % 4 == 0:  # openings are dear, and have few weights to learn
                _record_luck(engine, work, studio, player, cards, out[written])
                written += 1
            hand = take(studio.deck, dealt, draw_size(engine, table.seats[player]))
            cards, dealt = cards & ~hand, dealt + count_bits(hand)
            play(engine, work, table, player, hand)
    return written
