"""Setting a Fantasyland hand, by branch and bound over its five-card subsets sorted by strength.

A setting's worth never falls when one of its rows gets stronger, so the worth of the best rows still possible bounds
each branch. A joker in the middle never has to give way to the bottom, as swapping the two rows is no worse.
"""

from typing import Any, Final

import numpy as np

from solver.game.board import BOTTOM, FULL_BOARD, MIDDLE, TOP
from solver.game.strength import KICKER_BITS
from solver.policy import records as r
from solver.policy.jit import inline, kernel, step
from solver.policy.machine import copy_record, lowest_bit
from solver.policy.records import Array, Engine, Seating
from solver.policy.rows import (
    bonus,
    has_stakes,
    others_finished,
    pair_net,
    pair_stack,
    rank_of_lowest,
    reward,
    staked_net,
    state_of,
    strongest_within,
)
from solver.policy.shapes import HIGH, LOW

Search = Any

MOST_SETTINGS: Final = 12
_MOST_FIVES: Final = 6188  # 17 choose 5
_MOST_THREES: Final = 680
_PICK_BITS: Final = r.MOST_FANTASY_CARDS  # an entry is strength << _PICK_BITS | a bit for each card of the hand in it
_PICK: Final = (1 << _PICK_BITS) - 1
_DIGIT_BITS: Final = 7
_DIGITS: Final = 1 << _DIGIT_BITS

SETTING: Final = np.dtype([("rows", "i8", (r.ROWS,)), ("worth", "f8"), ("finish", r.FINISH)], align=True)
SEARCH: Final = np.dtype(
    [
        ("found", SETTING, (MOST_SETTINGS + 1,)),  # best first
        ("count", "i8"),
        ("wanted", "i8"),
        ("window", "f8"),
        ("weaker_too", "i8"),  # whether to list a setting that a better one matches or beats in every row
        ("bar", "f8"),  # the worth that a setting must beat to be listed
        ("trial", r.FINISH),
        ("held", "i8"),
        ("cards", "i8", (r.MOST_FANTASY_CARDS,)),
        ("fives", "i4", (2, _MOST_FIVES)),  # by kind
        ("threes", "i4", (_MOST_THREES,)),
        ("three_states", "u2", (_PICK + 1,)),
        ("sorting", "i4", (_MOST_FIVES,)),
        ("starts", "i4", (_DIGITS + 1,)),
    ],
    align=True,
)


@step
def _sort_strongest_first(search: Search, entries: Array, count: int) -> None:
    """A radix sort, as the strengths have only two digits."""
    source, target, starts = entries, search.sorting[:], search.starts
    for shift in (_PICK_BITS, _PICK_BITS + _DIGIT_BITS):
        starts[:] = 0
        for at in range(count):
            starts[(~source[at] >> shift & _DIGITS - 1) + 1] += 1
        for digit in range(_DIGITS):
            starts[digit + 1] += starts[digit]
        for at in range(count):
            digit = ~source[at] >> shift & _DIGITS - 1
            target[starts[digit]] = source[at]
            starts[digit] += 1
        source, target = target, source


@step
def _list_rows(engine: Engine, search: Search) -> tuple[int, int, int]:
    """Lists every row that the hand can make, and returns the numbers of threes, fives and qualifying lows."""
    cards, held, grow, strength = search.cards, search.held, engine.shapes.next_shape, engine.shapes.strength
    threes = fives = lows = 0
    for a in range(held):
        for b in range(a):
            two = grow[grow[0, rank_of_lowest(cards[a])], rank_of_lowest(cards[b])]
            for c in range(b):
                three, three_cards = grow[two, rank_of_lowest(cards[c])], cards[a] | cards[b] | cards[c]
                three_pick = 1 << a | 1 << b | 1 << c
                search.three_states[three_pick] = 2 * three
                search.threes[threes] = strength[HIGH, 2 * three] << _PICK_BITS | three_pick
                threes += 1
                for d in range(c):
                    four = grow[three, rank_of_lowest(cards[d])]
                    for e in range(d):
                        state = state_of(three_cards | cards[d] | cards[e], grow[four, rank_of_lowest(cards[e])])
                        pick = three_pick | 1 << d | 1 << e
                        search.fives[HIGH, fives] = strength[HIGH, state] << _PICK_BITS | pick
                        fives += 1
                        if engine.kinds[MIDDLE] == LOW and strength[LOW, state]:
                            search.fives[LOW, lows] = strength[LOW, state] << _PICK_BITS | pick
                            lows += 1
    _sort_strongest_first(search, search.threes[:], threes)
    _sort_strongest_first(search, search.fives[HIGH], fives)
    _sort_strongest_first(search, search.fives[LOW], lows)
    return threes, fives, lows


@kernel
def setting_worth(
    engine: Engine, search: Search, table: Seating, player: int, top: int, middle: int, bottom: int
) -> float:
    """Exact against finished boards. Against others, row points are judged from the boards that the policy makes."""
    trial, worth = search.trial, 0.0
    reward(engine, trial, top, middle, bottom, search.held)
    if has_stakes(table) and others_finished(table, player):
        return staked_net(engine, table, player, trial)
    for rival in range(table.players):
        if rival == player:
            continue
        if table.seats[rival].placed == FULL_BOARD:
            worth += pair_net(engine, trial, table.seats[rival].finish, pair_stack(table, player, rival))
            continue
        if trial.fouled:
            worth -= engine.legal_share * (r.ROWS + engine.scoop)
            continue
        a, b, c = engine.beats[TOP, top], engine.beats[MIDDLE, middle], engine.beats[BOTTOM, bottom]
        rows = 2 * (a + b + c) - r.ROWS + engine.scoop * (a * b * c - (1 - a) * (1 - b) * (1 - c))
        worth += bonus(trial) + engine.legal_share * rows + (1 - engine.legal_share) * (r.ROWS + engine.scoop)
    return worth


@inline
def _best_top(engine: Engine, search: Search, left: int, limit: int) -> tuple[int, int]:
    """The strength and pick of the strongest three cards of `left` that do not beat `limit`."""
    best = best_pick = 0
    firsts = left
    while firsts:
        first = firsts & -firsts
        seconds = firsts = firsts ^ first
        while seconds:
            second = seconds & -seconds
            thirds = seconds = seconds ^ second
            while thirds:
                pick = first | second | thirds & -thirds
                thirds &= thirds - 1
                strength = strongest_within(engine, search.three_states[pick], limit)
                if strength > best:
                    best, best_pick = strength, pick
    return best, best_pick


@inline
def _cards_picked(search: Search, pick: int) -> int:
    cards = 0
    while pick:
        cards |= search.cards[lowest_bit(pick)]
        pick &= pick - 1
    return cards


@inline
def _outshines(engine: Engine, search: Search, one: r.Finish, other: r.Finish) -> bool:
    """Whether `other`, being worth no more, adds nothing: it is stronger in no row, but for kickers."""
    for which in range(r.ROWS):
        plain = engine.shapes.plain_strength[engine.kinds[which]]
        ours, theirs = plain[one.strengths[which]] >> KICKER_BITS, plain[other.strengths[which]] >> KICKER_BITS
        if theirs > ours or (search.weaker_too and theirs < ours):
            return False
    return True


@step
def _offer(engine: Engine, search: Search, worth: float, top: int, middle: int, bottom: int) -> None:
    """Lists the setting in `search.trial`, whose rows are these picks, unless a better one outshines it."""
    found, place = search.found, 0
    while place < search.count and found[place].worth >= worth:
        if _outshines(engine, search, found[place].finish, search.trial):
            return
        place += 1
    kept = place
    for at in range(place, search.count):
        if not _outshines(engine, search, search.trial, found[at].finish):
            if kept != at:
                copy_record(found[kept], found[at])
            kept += 1
    for at in range(kept, place, -1):
        copy_record(found[at], found[at - 1])
    setting = found[place]
    setting.rows[TOP], setting.rows[MIDDLE] = _cards_picked(search, top), _cards_picked(search, middle)
    setting.rows[BOTTOM], setting.worth = _cards_picked(search, bottom), worth
    copy_record(setting.finish, search.trial)
    search.count = min(kept + 1, search.wanted)
    search.bar = max(search.bar, found[0].worth - search.window)
    if search.count == search.wanted:
        search.bar = max(search.bar, found[search.count - 1].worth)


@kernel
def find_settings(
    engine: Engine, search: Search, table: Seating, player: int, hand: int, wanted: int, window: float, weaker_too: bool
) -> int:
    """Fills `search.found` with up to `wanted` settings within `window` points of the best, and returns how many."""
    search.weaker_too = weaker_too
    search.count, search.held, search.wanted, search.window, search.bar = 0, 0, wanted, window, -np.inf
    while hand:
        search.cards[search.held] = hand & -hand
        search.held += 1
        hand &= hand - 1
    threes, fives, lows = _list_rows(engine, search)
    low, whole_hand, cap = engine.kinds[MIDDLE] == LOW, (1 << search.held) - 1, engine.shapes.best_top_within
    middles, middle_count = search.fives[engine.kinds[MIDDLE]], lows if low else fives
    for first in range(fives if middle_count else 0):
        bottom, bottom_pick = search.fives[HIGH, first] >> _PICK_BITS, search.fives[HIGH, first] & _PICK
        best_top = min(search.threes[0] >> _PICK_BITS, cap[bottom])
        if (
            setting_worth(engine, search, table, player, best_top, middles[0] >> _PICK_BITS if low else bottom, bottom)
            <= search.bar
        ):
            break
        at = 0
        while at < threes - 1 and search.threes[at] & bottom_pick:
            at += 1
        best_top = search.threes[at] >> _PICK_BITS
        for second in range(0 if low else first + 1, middle_count):
            if middles[second] & bottom_pick:
                continue
            middle, middle_pick = middles[second] >> _PICK_BITS, middles[second] & _PICK
            limit = bottom if low else middle
            if setting_worth(engine, search, table, player, min(best_top, cap[limit]), middle, bottom) <= search.bar:
                break
            top, top_pick = _best_top(engine, search, whole_hand & ~(bottom_pick | middle_pick), limit)
            worth = setting_worth(engine, search, table, player, top, middle, bottom)
            if top and worth > search.bar:
                _offer(engine, search, worth, top_pick, middle_pick, bottom_pick)
    if search.count == 0:  # a 2-7 hand with no low fouls however it is set
        reward(engine, search.trial, 0, 0, 0, search.held)
        _offer(engine, search, -1.0 * (r.ROWS + engine.scoop), whole_hand & 0x7, whole_hand & 0xF8, whole_hand & 0x1F00)
    return search.count
