"""The policy: weigh every move of a hand, and make the best.

A player sees the boards, their own hand and their own discards. `_unseen` is the only place that reads discards, and
the deck is never passed in. A move's value is the sum over opponents of its value against each.
"""

import math

from solver.game.board import BOTTOM, FULL_BOARD, MIDDLE, TOP
from solver.policy import records as r
from solver.policy.features import (
    OPENING_CARDS,
    OWN,
    order_features,
    rival_feature,
    row_features,
    shared_features,
)
from solver.policy.jit import inline, kernel, step
from solver.policy.machine import copy_record, count_bits, lowest_bit, rectify, store
from solver.policy.network import feature_sum, head_value, load_hidden, second_layer
from solver.policy.records import Array, Engine, Finish, Seat, Seating, Work
from solver.policy.rows import (
    bonus,
    describe_row,
    grown_shape,
    has_stakes,
    others_finished,
    pair_net,
    pair_stack,
    row_points,
    row_size,
    see_live_cards,
    settle,
    staked_net,
)
from solver.policy.stacks import capped_worth, choose_curve


@inline
def _unseen(engine: Engine, table: Seating, player: int) -> int:
    seen = table.seats[player].discards
    for other in range(table.players):
        rows = table.seats[other].rows
        seen |= rows[TOP] | rows[MIDDLE] | rows[BOTTOM]
    return engine.deck & ~seen


@inline
def placed_after(engine: Engine, seat: Seat) -> int:
    return seat.placed + engine.place_cards if seat.placed else OPENING_CARDS


@inline
def _want_rows(engine: Engine, work: Work, count: int) -> None:
    top = middle = bottom = 0
    for at in range(count):
        move = engine.moves[work.move_set, work.listed[at]]
        top |= 1 << move[TOP]
        middle |= 1 << move[MIDDLE]
        bottom |= 1 << move[BOTTOM]
    work.wanted[TOP], work.wanted[MIDDLE], work.wanted[BOTTOM] = top, middle, bottom


@step
def _list_moves(engine: Engine, work: Work, seat: Seat, hand: int, live: int) -> int:
    """Lists the legal moves, and describes every row that one of them makes."""
    move_set = 0
    for which in range(r.ROWS):
        move_set = move_set * 3 + min(row_size(which) - count_bits(seat.rows[which]), 2)
    work.move_set = move_set if seat.placed else r.OPENING_MOVES
    count: int = engine.move_counts[work.move_set]
    for at in range(count):
        work.listed[at] = at
    _want_rows(engine, work, count)
    known = 1
    while hand:
        for subset in range(known):
            work.subsets[known + subset] = work.subsets[subset] | hand & -hand
        hand &= hand - 1
        known *= 2
    for which in range(r.ROWS):
        wanted = work.wanted[which]
        while wanted:
            subset = lowest_bit(wanted)
            wanted &= wanted - 1
            added = work.subsets[subset]
            shape = grown_shape(engine, seat.shapes[which], added)
            describe_row(engine, work.options[which, subset], which, seat.rows[which] | added, shape, live)
    return count


@inline
def _covers(one: Finish, other: Finish) -> bool:
    """Whether a finished board does at least as well as another against anything."""
    ours, theirs = one.strengths, other.strengths
    no_weaker = (ours[TOP] >= theirs[TOP]) & (ours[MIDDLE] >= theirs[MIDDLE]) & (ours[BOTTOM] >= theirs[BOTTOM])
    return (other.fouled != 0) | (no_weaker & (one.fouled == 0))


@step
def _finish_moves(engine: Engine, work: Work, count: int, every_move: bool) -> int:
    """Settles each last-street move and, unless `every_move`, drops those that another covers."""
    for at in range(count):
        move, options = engine.moves[work.move_set, at], work.options
        top, middle, bottom = options[TOP, move[TOP]], options[MIDDLE, move[MIDDLE]], options[BOTTOM, move[BOTTOM]]
        settle(engine, work.finishes[at], top.state, middle.state, bottom.state, 0)
    if every_move:
        return count
    kept = 1
    for at in range(1, count):
        covered = False
        for other in range(kept):
            covered |= _covers(work.finishes[work.listed[other]], work.finishes[at])
        if not covered:
            before, kept = kept, 0
            for other in range(before):
                work.listed[kept] = work.listed[other]
                kept += not _covers(work.finishes[at], work.finishes[work.listed[other]])
            work.listed[kept] = at
            kept += 1
    return kept


@inline
def _rank_covered_moves_lower(work: Work, count: int) -> None:
    """So that the best of every move is the one that would be played, whatever the network's small errors."""
    for at in range(count):
        for other in range(count):
            if _covers(work.finishes[other], work.finishes[at]) and (
                other < at or not _covers(work.finishes[at], work.finishes[other])
            ):
                work.values[at] = min(work.values[at], work.values[other] - 1e-9)


@step
def _sum_own_features(engine: Engine, work: Work, count: int) -> None:
    """First-layer sums that hold against every opponent: for each wanted row, and for each move's three together."""
    options = work.options
    for which in range(r.ROWS):
        wanted = work.wanted[which]
        while wanted:
            subset = lowest_bit(wanted)
            wanted &= wanted - 1
            features = row_features(engine, work, 0, OWN, which, options[which, subset])
            store(work.own_row_sums[which, subset], feature_sum(engine, work, features))
    for at in range(count):
        move = engine.moves[work.move_set, work.listed[at]]
        top, middle, bottom = options[TOP, move[TOP]], options[MIDDLE, move[MIDDLE]], options[BOTTOM, move[BOTTOM]]
        features = order_features(engine, work, 0, OWN, top, middle, bottom)
        store(work.order_sums[at], feature_sum(engine, work, features))
        work.counts[at] = engine.trust * work.counted


@step
def _activate(engine: Engine, work: Work, table: Seating, rival: int, placed: int, count: int) -> None:
    """Fills `work.hiddens` against one opponent."""
    store(work.shared_sum, feature_sum(engine, work, shared_features(engine, work, table, rival, placed)))
    row_sums = work.row_sums
    for which in range(r.ROWS):
        wanted = work.wanted[which]
        while wanted:
            subset = lowest_bit(wanted)
            wanted &= wanted - 1
            sums = feature_sum(engine, work, rival_feature(engine, work, 0, which, work.options[which, subset]))
            if which == TOP:  # every move takes one top, so this adds it once
                sums += load_hidden(work.shared_sum)
            store(row_sums[which, subset], sums + load_hidden(work.own_row_sums[which, subset]))
    for at in range(count):
        move = engine.moves[work.move_set, work.listed[at]]
        sums = load_hidden(work.order_sums[at]) + load_hidden(row_sums[TOP, move[TOP]])
        sums += load_hidden(row_sums[MIDDLE, move[MIDDLE]]) + load_hidden(row_sums[BOTTOM, move[BOTTOM]])
        store(work.hiddens[at], rectify(sums))


@inline
def add_own_part(targets: Array, finish: Finish, sign: float) -> None:
    """The part of each head that a finished board fixes by itself."""
    targets[r.EV_HEAD] += sign * bonus(finish)
    targets[r.ROYALTY_HEAD] += sign * finish.royalties
    targets[r.FANTASY_NET_HEAD] += sign * finish.fantasy_value
    targets[r.FOUL_HEAD] += sign * finish.fouled
    targets[r.FANTASY_RATE_HEAD] += sign * (finish.next_fantasy > 0)


@inline
def _complete_heads(work: Work, finish: Finish) -> None:
    """For a finished board the network gives only what depends on the opponent."""
    work.heads[r.FOUL_HEAD] = work.heads[r.FANTASY_RATE_HEAD] = 0
    add_own_part(work.heads, finish, 1.0)


@step
def _add_capped_values(engine: Engine, work: Work, count: int, placed: int, facing_fantasy: bool, stack: float) -> None:
    layers = engine.value[placed - OPENING_CARDS]
    choose_curve(engine, work, placed - OPENING_CARDS, facing_fantasy, stack)
    for at in range(count):
        second = second_layer(layers, work.hiddens[at])
        for head in range(r.HEADS):
            work.heads[head] = head_value(layers, second, head)
        work.heads[r.EV_HEAD] += work.counts[at]
        if placed == FULL_BOARD:
            _complete_heads(work, work.finishes[work.listed[at]])
        work.values[at] += capped_worth(work.curve, work.heads, stack)


@kernel
def weigh_moves(engine: Engine, work: Work, table: Seating, player: int, hand: int, every_move: bool) -> int:
    """Fills `work.listed` with moves and `work.values` with theirs, and returns how many.

    Unless `every_move`, a move that is plainly no better than another may be left out, and a lone move is not valued.
    """
    seat = table.seats[player]
    placed, live = placed_after(engine, seat), _unseen(engine, table, player) & ~hand
    count = _list_moves(engine, work, seat, hand, live)
    last = placed == FULL_BOARD
    if last:
        count = _finish_moves(engine, work, count, every_move)
        if count == 1 and not every_move:
            return count
        _want_rows(engine, work, count)
        if has_stakes(table) and others_finished(table, player):
            for at in range(count):
                work.values[at] = staked_net(engine, table, player, work.finishes[work.listed[at]])
            return count
    for at in range(count):
        work.values[at] = 0
    if not (last and others_finished(table, player)):
        see_live_cards(work, live)
        _sum_own_features(engine, work, count)
    layers = engine.value[placed - OPENING_CARDS]
    for rival in range(table.players):
        if rival == player:
            continue
        stack = pair_stack(table, player, rival)
        if last and table.seats[rival].placed == FULL_BOARD:
            theirs = table.seats[rival].finish
            for at in range(count):
                work.values[at] += pair_net(engine, work.finishes[work.listed[at]], theirs, stack)
            continue
        _activate(engine, work, table, rival, placed, count)
        if stack < math.inf:
            _add_capped_values(engine, work, count, placed, table.seats[rival].fantasy > 0, stack)
            continue
        for at in range(count):
            work.values[at] += head_value(layers, second_layer(layers, work.hiddens[at]), r.EV_HEAD) + work.counts[at]
            if last:  # a finished board's own bonus is known, so the network gives only the rest
                work.values[at] += bonus(work.finishes[work.listed[at]])
    if last and every_move:
        _rank_covered_moves_lower(work, count)
    return count


@step
def make_move(engine: Engine, work: Work, seat: Seat, hand: int, at: int) -> None:
    """Makes the move at place `at` of the list that `weigh_moves` just gave."""
    move = engine.moves[work.move_set, work.listed[at]]
    seat.placed = placed_after(engine, seat)
    for which in range(r.ROWS):
        row = work.options[which, move[which]]
        seat.rows[which], seat.shapes[which] = row.cards, row.shape
        hand &= ~row.cards
    seat.discards |= hand
    if seat.placed == FULL_BOARD:
        copy_record(seat.finish, work.finishes[work.listed[at]])
    else:
        store(seat.hidden, load_hidden(work.hiddens[at]))


@kernel
def play(engine: Engine, work: Work, table: Seating, player: int, hand: int) -> None:
    best = 0
    for at in range(1, weigh_moves(engine, work, table, player, hand, False)):
        if work.values[at] > work.values[best]:
            best = at
    make_move(engine, work, table.seats[player], hand, best)


@kernel
def assess(engine: Engine, work: Work, table: Seating, player: int, rival: int) -> int:
    """Runs the whole network on a player's board as it stands, against one opponent.

    Fills the seat's `hidden`, `work.heads` and `work.features`, and returns the number of features.
    """
    seat = table.seats[player]
    see_live_cards(work, _unseen(engine, table, player))
    count = shared_features(engine, work, table, rival, seat.placed)
    for which in range(r.ROWS):
        row = work.options[which, 0]
        describe_row(engine, row, which, seat.rows[which], seat.shapes[which], work.live)
        count = row_features(engine, work, rival_feature(engine, work, count, which, row), OWN, which, row)
    options = work.options
    count = order_features(engine, work, count, OWN, options[TOP, 0], options[MIDDLE, 0], options[BOTTOM, 0])
    store(seat.hidden, rectify(feature_sum(engine, work, count)))
    layers = engine.value[seat.placed - OPENING_CARDS]
    second = second_layer(layers, seat.hidden)
    for head in range(r.HEADS):
        work.heads[head] = head_value(layers, second, head)
    work.heads[r.EV_HEAD] += engine.trust * work.counted
    return count


@step
def appraise_seat(engine: Engine, work: Work, table: Seating, player: int, rival: int) -> float:
    """Fills `work.heads` for a player's board against one opponent, and returns its worth under their stack.

    Against a finished board, a finished one gets its true score.
    """
    seat, other, stack = table.seats[player], table.seats[rival], pair_stack(table, player, rival)
    if seat.placed == FULL_BOARD and other.placed == FULL_BOARD:
        work.heads[r.EV_HEAD] = row_points(engine, seat.finish, other.finish) - bonus(other.finish)
        work.heads[r.ROYALTY_HEAD] = -other.finish.royalties
        work.heads[r.FANTASY_NET_HEAD] = -other.finish.fantasy_value
        _complete_heads(work, seat.finish)
        return pair_net(engine, seat.finish, other.finish, stack)
    assess(engine, work, table, player, rival)
    if seat.placed == FULL_BOARD:
        _complete_heads(work, seat.finish)
    if stack == math.inf:
        return work.heads[r.EV_HEAD]
    choose_curve(engine, work, seat.placed - OPENING_CARDS, other.fantasy > 0, stack)
    return capped_worth(work.curve, work.heads, stack)
