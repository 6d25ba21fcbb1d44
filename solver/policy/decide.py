"""The policy: weigh every move of a hand, and make the best.

A player sees the boards, their own hand and their own discards. `_unseen` is the only place that reads discards, and
the deck is never passed in. A move's value is the sum over opponents of its value against each.
"""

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
from solver.policy.room import DEEP_STACK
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


@inline
def _depth(engine: Engine, work: Work) -> int:
    return engine.depths[int(min(work.stack, DEEP_STACK))]


@inline
def _hidden_bonus(engine: Engine, work: Work, rival: Seat) -> float:
    """What a Fantasyland earns on average, up to the stack; 0 for an open board."""
    return min(engine.hidden_earnings[rival.fantasy, 0] + engine.hidden_earnings[rival.fantasy, 1], work.stack)


@step
def _sum_own_features(engine: Engine, work: Work, count: int) -> None:
    """First-layer sums for every opponent at one stack: of each wanted row, and of each move's three together."""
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
        work.counts[at] = work.counted


@step
def _activate(engine: Engine, work: Work, table: Seating, rival: int, placed: int, count: int) -> None:
    """Fills `work.hiddens` against one opponent."""
    shared = feature_sum(engine, work, shared_features(engine, work, table, rival, placed))
    store(work.shared_sum, shared + load_hidden(engine.room[_depth(engine, work)]))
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
    work.stack = 0
    for rival in range(table.players):
        if rival == player:
            continue
        stack = pair_stack(table, player, rival)
        if last and table.seats[rival].placed == FULL_BOARD:
            finish = table.seats[rival].finish
            for at in range(count):
                work.values[at] += pair_net(engine, work.finishes[work.listed[at]], finish, stack)
            continue
        if stack != work.stack:
            work.stack = stack
            _sum_own_features(engine, work, count)
        _activate(engine, work, table, rival, placed, count)
        layers = engine.value[_depth(engine, work), placed - OPENING_CARDS]
        theirs = _hidden_bonus(engine, work, table.seats[rival])
        for at in range(count):
            known = min(bonus(work.finishes[work.listed[at]]), stack) if last else work.counts[at]
            work.values[at] += head_value(layers, second_layer(layers, work.hiddens[at]), r.EV_HEAD) + known - theirs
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


@inline
def add_showdown(engine: Engine, heads: Array, own: Finish, other: Finish, stack: float) -> None:
    heads[r.EV_HEAD] += pair_net(engine, own, other, stack)
    heads[r.ROYALTY_HEAD] += own.royalties - other.royalties
    heads[r.FANTASY_NET_HEAD] += own.fantasy_value - other.fantasy_value
    heads[r.FOUL_HEAD] += own.fouled
    heads[r.FANTASY_RATE_HEAD] += own.next_fantasy > 0
    heads[r.ROWS_HEAD] += row_points(engine, own, other)


@inline
def _work_out_known(engine: Engine, work: Work, seat: Seat, rival: Seat) -> None:
    """A finished board's own bonus, a counted ending and a Fantasyland's mean. The network gives only the rest."""
    known, finish, finished = work.known, seat.finish, seat.placed == FULL_BOARD
    own = min(bonus(finish), work.stack) if finished else work.counted
    known[r.EV_HEAD] = own - _hidden_bonus(engine, work, rival)
    known[r.ROYALTY_HEAD] = finished * finish.royalties - engine.hidden_earnings[rival.fantasy, 0]
    known[r.FANTASY_NET_HEAD] = finished * finish.fantasy_value - engine.hidden_earnings[rival.fantasy, 1]
    known[r.FOUL_HEAD] = finished * finish.fouled
    known[r.FANTASY_RATE_HEAD] = finished * (finish.next_fantasy > 0)


@kernel
def assess(engine: Engine, work: Work, table: Seating, player: int, rival: int) -> int:
    """Runs the whole network on a player's board as it stands, against one opponent.

    Fills the seat's `hidden`, `work.heads`, `work.known` and `work.features`, and returns the number of features.
    """
    seat = table.seats[player]
    work.stack = pair_stack(table, player, rival)
    see_live_cards(work, _unseen(engine, table, player))
    count = shared_features(engine, work, table, rival, seat.placed)
    for which in range(r.ROWS):
        row = work.options[which, 0]
        describe_row(engine, row, which, seat.rows[which], seat.shapes[which], work.live)
        count = row_features(engine, work, rival_feature(engine, work, count, which, row), OWN, which, row)
    options = work.options
    count = order_features(engine, work, count, OWN, options[TOP, 0], options[MIDDLE, 0], options[BOTTOM, 0])
    store(seat.hidden, rectify(feature_sum(engine, work, count) + load_hidden(engine.room[_depth(engine, work)])))
    layers = engine.value[_depth(engine, work), seat.placed - OPENING_CARDS]
    second = second_layer(layers, seat.hidden)
    _work_out_known(engine, work, seat, table.seats[rival])
    for head in range(r.HEADS):
        work.heads[head] = head_value(layers, second, head) + work.known[head]
    if seat.placed == FULL_BOARD:
        for head in (r.FOUL_HEAD, r.FANTASY_RATE_HEAD):
            work.heads[head] = work.known[head]
    return count


@step
def appraise_seat(engine: Engine, work: Work, table: Seating, player: int, rival: int) -> float:
    """Fills `work.heads` for a player's board against one opponent, before any stack, and returns its worth under it.

    Against a finished board, a finished one gets its true score.
    """
    seat, other, stack, heads = table.seats[player], table.seats[rival], pair_stack(table, player, rival), work.heads
    if seat.placed == FULL_BOARD and other.placed == FULL_BOARD:
        heads[:] = 0
        add_showdown(engine, heads, seat.finish, other.finish, stack)
    else:
        assess(engine, work, table, player, rival)
    worth: float = heads[r.EV_HEAD]
    if stack < DEEP_STACK:
        heads[r.EV_HEAD] = heads[r.ROWS_HEAD] + heads[r.ROYALTY_HEAD] + heads[r.FANTASY_NET_HEAD]
    return worth
