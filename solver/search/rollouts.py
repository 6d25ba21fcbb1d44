"""Rollouts: the policy plays a position out, for every player, on cards dealt at random.

One *rollout* is one independent sample. It deals any hidden Fantasyland and openings still to come, which are dear, and
then averages several *branches* from there. Each branch has its own draw of the opponents' past discards, has the luck
of its cards taken off, and ends in a *sweep*: the last street is played again for each way of sharing out the cards
that remain. None of this moves the mean.
"""

from typing import Any, Final

import numpy as np

from solver.game.board import FULL_BOARD
from solver.game.formats import FANTASY_CARDS
from solver.policy import records as r
from solver.policy.dealing import NOBODY, draw_size, next_player, reseed, shuffle, take, take_around
from solver.policy.decide import assess, placed_after, play
from solver.policy.jit import inline, kernel, step
from solver.policy.luck import measure_luck, note_events, price_events
from solver.policy.machine import copy_record, count_bits, store
from solver.policy.network import load_hidden
from solver.policy.records import Array, Engine, Seating, Work
from solver.policy.rows import bonus, has_stakes, pair_net, row_points, staked_net
from solver.search.discards import Slots, draw_discards
from solver.search.fantasyland import Search, find_settings

RolloutState = Any

MOST_ROTATIONS: Final = 14
THROWS: Final = 8
COLUMNS: Final = 8
PARTS: Final = 4  # the first so many add up to EV
(ROW_POINTS, ROYALTY_NET, FANTASY_NET, STACK_ADJUSTMENT, FOUL_RATE, FANTASY_RATE, FOULS_SEEN, FANTASIES_SEEN) = range(
    COLUMNS
)
# A sample with room for them also counts outcomes: each row's kind of hand, the cards earned, and the rows won.
KINDS_AT: Final = COLUMNS
EARNED_AT: Final = KINDS_AT + r.ROWS * r.HAND_KINDS
WINS_AT: Final = EARNED_AT + len(FANTASY_CARDS)
SCOOPS, SCOOPED, OUTCOME_COLUMNS = range(WINS_AT + r.ROWS, WINS_AT + r.ROWS + 3)

ROLLOUT: Final = np.dtype(
    [
        ("player", "i8"),
        ("unseen", "i8"),
        ("thrown", "i8", (THROWS, r.MOST_SEATS)),  # draws of the discards made earlier, by the slots' seats
        ("throws", "i8"),
        ("listed_as", "i8", (r.MOST_SEATS,)),  # each seat's number in the slots
        ("branches", "i8"),
        ("most_rotations", "i8"),  # 1 turns the sweep off
        ("luck", "f8"),  # 0 turns the correction off
        ("luck_kept", "f8"),  # the share of luck that survives the stack's clip
        ("hidden", r.TABLE),  # the Fantasyland hands dealt for this rollout
        ("opened", r.TABLE),
        ("branch", r.TABLE),
        ("ending", r.TABLE),
        ("deck", "i8", (r.MOST_CARDS,)),
        ("shared_deck", "i8", (r.MOST_CARDS,)),
        ("branch_deck", "i8", (r.MOST_CARDS,)),
    ],
    align=True,
)


@inline
def hand_out_discards(rollout: RolloutState, table: Seating, throw: int) -> int:
    """Gives the opponents one draw of their past discards, and returns them all."""
    cards = 0
    for seat in range(table.players):
        table.seats[seat].discards |= rollout.thrown[throw, rollout.listed_as[seat]]
        cards |= rollout.thrown[throw, rollout.listed_as[seat]]
    return cards


@step
def _deal_hidden(
    engine: Engine, work: Work, search: Search, rollout: RolloutState, slots: Slots, start: Seating
) -> int:
    """Draws the opponents' past discards and deals their Fantasyland hands. Returns how many cards those hands took."""
    if slots.count:
        draw_discards(work, slots, rollout.thrown, rollout.throws)
    cards = rollout.unseen
    for seat in range(start.players):
        cards &= ~rollout.thrown[0, seat]
    shuffle(work, cards, rollout.deck)
    hidden, dealt = rollout.hidden, 0
    hidden.players, hidden.stack = start.players, start.stack  # its boards stay empty, so Fantasyland is set blind
    hidden.stakes[:] = np.inf
    for other in range(start.players):
        count = 0 if other == rollout.player else start.seats[other].fantasy
        cards = hidden.seats[other].discards = take(rollout.deck, dealt, count)
        dealt += count
        if count:
            find_settings(engine, search, hidden, other, cards, 1, 0.0, False)
            copy_record(hidden.seats[other].finish, search.found[0].finish)
    return dealt


@step
def form_views(engine: Engine, work: Work, table: Seating, player: int, mover: int) -> None:
    """Luck is priced pair by pair, and only the player's pairs count. This notes how the mover's stand."""
    if mover != player:
        assess(engine, work, table, mover, player)
        return
    for rival in range(table.players):
        if rival != player:
            assess(engine, work, table, player, rival)
            store(table.views[rival], load_hidden(table.seats[player].hidden))


@inline
def _take_luck_off(rollout: RolloutState, heads: Array, share: float, rate_share: float, sample: Array) -> None:
    sample[ROW_POINTS] -= share * (heads[r.EV_HEAD] - heads[r.ROYALTY_HEAD] - heads[r.FANTASY_NET_HEAD])
    sample[ROYALTY_NET] -= share * heads[r.ROYALTY_HEAD]
    sample[FANTASY_NET] -= share * heads[r.FANTASY_NET_HEAD]
    sample[STACK_ADJUSTMENT] += share * heads[r.EV_HEAD] * (1 - rollout.luck_kept)
    sample[FOUL_RATE] -= rate_share * heads[r.FOUL_HEAD]
    sample[FANTASY_RATE] -= rate_share * heads[r.FANTASY_RATE_HEAD]


@step
def take_own_luck_off(
    engine: Engine,
    work: Work,
    rollout: RolloutState,
    table: Seating,
    cards: int,
    draw: int,
    weight: float,
    sample: Array,
) -> None:
    """For the player's next `draw`, from `cards`, against each opponent that `form_views` saw."""
    seat = table.seats[rollout.player]
    note_events(engine, work, seat, cards, draw)
    for rival in range(table.players):
        if rival != rollout.player:
            price_events(engine, work, seat, table.views[rival])
            _take_luck_off(rollout, work.heads, weight, weight / (table.players - 1), sample)


@step
def _play_turn(
    engine: Engine,
    work: Work,
    rollout: RolloutState,
    table: Seating,
    cards: int,
    draw: int,
    weight: float,
    sample: Array,
) -> None:
    """Plays the next turn, whose `draw` came from `cards`, and takes its luck off the sample."""
    mover = next_player(table)
    seat, own, multiway = table.seats[mover], mover == rollout.player, table.players > 2
    if rollout.luck and own and multiway:
        take_own_luck_off(engine, work, rollout, table, cards, draw, weight, sample)
    elif rollout.luck:
        measure_luck(engine, work, seat, cards, draw)
        _take_luck_off(rollout, work.heads, weight if own else -weight, weight * own, sample)
    play(engine, work, table, mover, draw)
    if rollout.luck and multiway and placed_after(engine, seat) < FULL_BOARD:
        form_views(engine, work, table, rollout.player, mover)


@step
def _add_outcome(engine: Engine, table: Seating, player: int, weight: float, sample: Array) -> None:
    own, share = table.seats[player].finish, weight / (table.players - 1)
    if not own.fouled:
        for which in range(r.ROWS):
            sample[KINDS_AT + which * r.HAND_KINDS + engine.hand_kind[which, own.strengths[which]]] += weight
    if own.next_fantasy:
        sample[EARNED_AT + own.next_fantasy - FANTASY_CARDS[0]] += weight
    for rival in range(table.players):
        other, won, lost = table.seats[rival].finish, 0, 0
        for which in range(r.ROWS):
            ours, theirs = own.strengths[which] * (1 - own.fouled), other.strengths[which] * (1 - other.fouled)
            sample[WINS_AT + which] += share * (ours > theirs)
            won, lost = won + (ours > theirs), lost + (ours < theirs)
        sample[SCOOPS] += share * (won == r.ROWS)
        sample[SCOOPED] += share * (lost == r.ROWS)


@inline
def _add_showdown(engine: Engine, table: Seating, player: int, weight: float, sample: Array) -> None:
    own = table.seats[player].finish
    for rival in range(table.players):
        if rival != player:
            other = table.seats[rival].finish
            rows = row_points(engine, own, other)
            sample[ROW_POINTS] += weight * rows
            sample[ROYALTY_NET] += weight * (own.royalties - other.royalties)
            sample[FANTASY_NET] += weight * (own.fantasy_value - other.fantasy_value)
            paid = 0.0 if has_stakes(table) else pair_net(engine, own, other, table.stack)
            sample[STACK_ADJUSTMENT] += weight * (paid - (rows + bonus(own) - bonus(other)))
    if has_stakes(table):
        sample[STACK_ADJUSTMENT] += weight * staked_net(engine, table, player, own)
    for column in (FOUL_RATE, FOULS_SEEN):
        sample[column] += weight * own.fouled
    for column in (FANTASY_RATE, FANTASIES_SEEN):
        sample[column] += weight * (own.next_fantasy > 0)
    if len(sample) > COLUMNS:
        _add_outcome(engine, table, player, weight, sample)


@inline
def _cut(engine: Engine, rollout: RolloutState, size: int, branch: int, cards: int) -> None:
    """Deals a branch's `cards` from its own cut of the shared deck, so that the branches' luck partly cancels.

    Each second branch starts one draw on, which gives a player the cards that the next had.
    """
    start, kept = branch % 2 * engine.draw_cards + branch // 2 * 2 * size // (rollout.branches + 1 & ~1), 0
    for at in range(size):
        card = take_around(rollout.shared_deck, 0, size, start + at, 1)
        rollout.branch_deck[kept] = card
        kept += card & cards != 0


@step
def _play_branch(engine: Engine, work: Work, rollout: RolloutState, cards: int, sample: Array) -> None:
    table, ending, deck = rollout.branch, rollout.ending, rollout.branch_deck
    size, dealt = count_bits(cards), 0
    weight, count = 1 / rollout.branches, engine.draw_cards
    while next_player(table) != NOBODY and placed_after(engine, table.seats[next_player(table)]) < FULL_BOARD:
        draw = take(deck, dealt, count)
        _play_turn(engine, work, rollout, table, cards, draw, weight, sample)
        cards, dealt = cards & ~draw, dealt + count
    rotations = 1 if next_player(table) == NOBODY else min((size - dealt) // count, rollout.most_rotations)
    copy_record(ending, table)
    for rotation in range(rotations):
        for seat in range(table.players):
            copy_record(ending.seats[seat], table.seats[seat])
        turn = rotation
        while next_player(ending) != NOBODY:
            draw = take_around(deck, dealt, size, turn * count, count)
            play(engine, work, ending, next_player(ending), draw)
            turn += 1
        _add_showdown(engine, ending, rollout.player, weight / rotations, sample)


@step
def _play_candidate(
    engine: Engine, work: Work, rollout: RolloutState, start: Seating, dealt: int, sample: Array
) -> None:
    table = rollout.opened
    copy_record(table, start)
    for other in range(table.players):
        if other != rollout.player:
            table.seats[other].discards = rollout.hidden.seats[other].discards
            if table.seats[other].fantasy:
                copy_record(table.seats[other].finish, rollout.hidden.seats[other].finish)
    cards = rollout.unseen & ~take(rollout.deck, 0, dealt)
    while next_player(table) != NOBODY and table.seats[next_player(table)].placed == 0:
        draw = take(rollout.deck, dealt, draw_size(engine, table.seats[next_player(table)]))
        _play_turn(engine, work, rollout, table, cards, draw, 1.0, sample)
        cards, dealt = cards & ~draw, dealt + count_bits(draw)
    size = shuffle(work, cards, rollout.shared_deck)
    for branch in range(rollout.branches):
        copy_record(rollout.branch, table)
        thrown = hand_out_discards(rollout, rollout.branch, branch % rollout.throws)
        _cut(engine, rollout, size, branch, cards & ~thrown)
        _play_branch(engine, work, rollout, cards & ~thrown, sample)


@kernel
def roll_out(
    engine: Engine,
    work: Work,
    search: Search,
    rollout: RolloutState,
    slots: Slots,
    starts: Array,
    seed: int,
    first: int,
    samples: Array,
    fantasies: Array,
) -> None:
    """Adds rollouts `first` onward to `samples` (rollouts, candidates, COLUMNS), all candidates on the same cards.

    `starts` holds a TABLE for each candidate, just after it is placed. `fantasies` (rollouts, seats) is given the
    hidden hands that were dealt.
    """
    for table in starts:
        for seat in range(table.players):
            if 0 < table.seats[seat].placed < FULL_BOARD:
                form_views(engine, work, table, rollout.player, seat)
    for number in range(len(samples)):
        reseed(work, seed, first + number)
        dealt = _deal_hidden(engine, work, search, rollout, slots, starts[0])
        for seat in range(starts[0].players):
            fantasies[number, seat] = rollout.hidden.seats[seat].discards
        stream = work.random
        for candidate in range(len(starts)):
            work.random = stream
            _play_candidate(engine, work, rollout, starts[candidate], dealt, samples[number, candidate])
