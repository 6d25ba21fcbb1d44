"""Outs that are dead, tested by bringing them back, and outs that are given up, tested by killing them."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from solver.game.board import BOTTOM, MIDDLE, ROW_NAMES, TOP
from solver.game.cards import EVERY_SUIT, NATURALS, SEVEN
from solver.game.errors import counted
from solver.game.strength import FULL_HOUSE, PAIR, QUADS, TRIPS, TWO_PAIR
from solver.study.why import rows, words
from solver.study.why.case import Case, Suspect
from solver.study.why.faults import Fault

_DEADER_THAN_USUAL: Final = 0.15  # of a draw's cards, beyond the share of the whole deck that is gone
_GOALS = {PAIR: "a pair", TWO_PAIR: "two pair", TRIPS: "trips", FULL_HOUSE: "a full house", QUADS: "quads"}


class _Need(NamedTuple):
    row: int
    cards: int  # that need them
    outs: int  # dead or alive
    aim: str
    by_suit: bool = False


def dead_outs(case: Case, few: bool = False) -> Iterator[Suspect]:
    """Draws that have lost several cards or, with `few`, just one."""
    others = case.position.seen & ~(case.position.hand | case.position.board.cards)
    usual = others.bit_count() / (others | case.live).bit_count()
    for need in _needs(case) if others else ():
        dead, live = need.outs & others, need.outs & case.live
        if not dead or dead.bit_count() / (dead | live).bit_count() < usual + _DEADER_THAN_USUAL:
            continue
        if (dead.bit_count() < 2 + need.by_suit and bool(live)) != few:
            continue
        if freed := case.sets.with_outs_freed(dead, need.by_suit):
            lead = f"{words.doing(need.cards, need.row, 'play')} for {need.aim}"
            if not case.only_yours(need.row):
                lead = f"you keep your {ROW_NAMES[need.row]} open for {need.aim}"
            left = words.cards(live) if live.bit_count() < 3 else str(live.bit_count())
            left = f"only {left} {words.verb(live, 'are')} live" if live else "none is live"
            text = words.sentences(lead, f"{words.cards(dead)} {words.verb(dead, 'are')} dead, so {left}")
            trial = freed.with_dead(freed.position.dead & ~dead)
            yield Suspect(Fault.DEAD_OUTS, need.row, need.cards, text, trial, dead=dead, baseline=freed)


def _needs(case: Case) -> Iterator[_Need]:
    """What the player's rows are waiting for, and the better set's are not."""
    for row in case.changed_rows:
        cards, other = case.yours[row], case.better[row]
        if not cards & NATURALS or not case.room(case.yours, row):
            continue
        unheld = NATURALS & ~(case.position.hand | case.position.board.cards)
        if case.game.low_middle and row == MIDDLE:
            lows = rows.low_cards(cards, unheld) & ~rows.low_cards(other, unheld) if other else 0
            if wanted := sum(card for card in rows.each(lows) if rows.rank(card) <= SEVEN):
                yield _Need(row, cards, wanted, f"a low that needs {words.rank_names(wanted, 'or')}")
            continue
        if case.is_high_row(row):
            suit = rows.of_suit(rows.suit(cards & NATURALS))
            if rows.is_suited(cards) and not (
                rows.is_suited(other) and (other & suit).bit_count() >= cards.bit_count()
            ):
                yield _Need(row, cards, suit & unheld, f"a {words.suit_name(cards)} flush", by_suit=True)
            if cards.bit_count() > 2 and rows.is_connected(cards):
                wanted = rows.straight_cards(cards, unheld)
                yield _Need(row, cards, wanted, f"a straight that needs {words.rank_names(wanted, 'or')}")
        # A rank is no reason where the better set can pair it just as well.
        shared = (row,) if row == TOP else (MIDDLE, BOTTOM)
        waiting = sum(case.better[each] for each in shared if case.room(case.better, each))
        ranks = [rank for rank in rows.ranks_in(cards) if not waiting & rows.of_rank(rank)]
        is_aimed = case.only_yours(row) or case.room(case.yours, row) == 1
        for chosen in [[rank] for rank in ranks] + ([ranks] if len(ranks) > 1 else []) if is_aimed else []:
            mates = sum(map(rows.of_rank, chosen))
            if len(chosen) > 1 or row != TOP or chosen[0] == rows.rank(cards):
                aim = f"another {words.listed((words.rank_name(rows.of_rank(rank)) for rank in chosen), 'or')}"
                yield _Need(row, cards & mates, mates & unheld, aim)


def lost_outs(case: Case) -> Iterator[Suspect]:
    """Cards that would improve a row of the better set, where the player's is closed or has fewer."""
    ahead = {upper for upper, _ in rows.out_of_order(case.game, case.better) if rows.pairings(case.better[upper])}
    for row in set(case.changed_rows) - ahead:
        cards, held, room = case.better[row], case.yours[row], case.room(case.yours, row)
        if not cards or not case.room(case.better, row) or (case.game.low_middle and row == MIDDLE):
            continue
        wanted = rows.outs(cards, case.live, rows.just_under(max(rows.category(cards), rows.category(held)) + 1))
        goals = sorted({rows.category(cards | card) for card in rows.each(wanted & NATURALS)})
        if not goals or not set(goals) <= _GOALS.keys() or room not in (0, case.room(case.better, row)):
            continue
        own = rows.outs(held, case.live, rows.just_under(goals[0])) if room else 0
        extra = sum(rows.each(wanted & ~own)[: max(wanted.bit_count() - own.bit_count(), 0)])
        goal = words.listed((_GOALS[goal] for goal in goals), "or")
        name, added, missed = ROW_NAMES[row], case.only_yours(row), case.only_better(row)
        if room:
            lead = f"with {words.cards(added)} your {name} has {counted(own.bit_count(), 'out')} to {goal}"
            then = f"with {words.cards(missed)} it has {words.outs(wanted)}"
        else:
            lead = f"{words.cards(added)} {words.verb(added, 'close')} your {name} at {words.made(held)}"
            otherwise = f"with just {words.cards(missed)}" if missed else "left open"
            then = f"{otherwise}, it has {words.outs(wanted)} to {goal}"
        if extra:
            trial = case.sets.with_dead(case.position.dead | extra)
            yield Suspect(
                Fault.LOST_OUTS, row, added | missed, words.sentences(lead.replace(" 0 ", " no "), then), trial
            )


def lost_houses(case: Case) -> Iterator[Suspect]:
    """A row of the better set is nearer to a full house, or can still make one where the player's cannot."""
    for row in filter(case.is_high_row, case.changed_rows):
        cards, held, room = case.better[row], case.yours[row], case.room(case.better, row)
        wanted = case.live & rows.rank_bits(cards) * EVERY_SUIT
        if not (room and rows.pairings(cards) and len(rows.ranks_in(cards)) <= 2 and wanted.bit_count() >= room):
            continue
        if not rows.can_reach(cards, room, case.live, rows.just_under(FULL_HOUSE)):
            continue
        if len(rows.ranks_in(held)) > 2:
            named = case.only_yours(row)
            lead = f"{words.doing(named, row, 'end')} the chance of a full house{case.pair_forgone(named)}"
            then = f"{words.cards(cards)} can still make one, with {words.live(wanted)} of those ranks"
        elif room == 1 and rows.pairings(cards) > rows.pairings(held):
            named = case.only_better(row)
            lead = f"{words.cards(named)} {words.verb(named, 'belong')} {words.WHERE[row]}"
            then = f"there you would have {words.made(cards)}, with {words.outs(wanted)} to improve"
        else:
            continue
        trial = case.sets.with_dead(case.position.dead | wanted)
        yield Suspect(Fault.LOST_OUTS, row, named, words.sentences(lead, then), trial)
