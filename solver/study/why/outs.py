"""Outs that are dead, tested by bringing them back, and outs that are given up, tested by killing them."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from solver.game.board import MIDDLE, ROW_NAMES, TOP
from solver.game.cards import NATURALS, SEVEN
from solver.game.strength import FULL_HOUSE, KICKER_BITS, PAIR, QUADS, TRIPS, TWO_PAIR, category_of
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
    fault: Fault = Fault.DEAD_OUTS  # if it is a poor draw, and not merely a dead one


def dead_outs(case: Case, few: bool = False) -> Iterator[Suspect]:
    """Draws that have lost several cards or, with `few`, just one."""
    others = case.position.seen & ~(case.position.hand | case.position.board.cards)
    usual = others.bit_count() / (others | case.live).bit_count()
    for need in _needs(case) if others else ():
        dead, live = need.outs & others, need.outs & case.live
        if not dead or dead.bit_count() / (dead | live).bit_count() < usual + _DEADER_THAN_USUAL:
            continue
        by_suit = need.fault == Fault.FLUSH_DRAW
        if (dead.bit_count() < 2 + by_suit and bool(live)) != few:
            continue
        if freed := case.sets.with_outs_freed(dead, by_suit):
            left = f"only {words.live(live)}" if live else "none"
            text = words.sentences(
                f"{words.doing(need.cards, need.row, 'play')} for {need.aim}",
                f"{words.cards(dead)} {words.verb(dead, 'are')} dead, which leaves {left}",
            )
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
            if rows.is_suited(cards) and not (rows.is_suited(other) and other & suit):
                yield _Need(row, cards, suit & unheld, f"a {words.suit_name(cards)} flush", Fault.FLUSH_DRAW)
            if cards.bit_count() > 2 and rows.is_connected(cards):
                wanted = rows.straight_cards(cards, unheld)
                yield _Need(row, cards, wanted, f"a straight, with {words.rank_names(wanted, 'or')}")
        ranks = [rank for rank in rows.ranks_in(cards) if not other & rows.of_rank(rank)]
        if not case.room(case.better, row):
            ranks = rows.ranks_in(cards)
        for chosen in [[rank] for rank in ranks] + ([ranks] if len(ranks) > 1 else []):
            mates = sum(map(rows.of_rank, chosen))
            if len(chosen) > 1 or row != TOP or chosen[0] == rows.rank(cards):
                aim = f"another {words.listed((words.rank_name(rows.of_rank(rank)) for rank in chosen), 'or')}"
                yield _Need(row, cards & mates, mates & unheld, aim)


def lost_outs(case: Case) -> Iterator[Suspect]:
    """Cards that would improve a row of the better set, and not the player's."""
    for row in case.changed_rows:
        cards, held = case.better[row], case.yours[row]
        if not cards or not case.room(case.better, row) or (case.game.low_middle and row == MIDDLE):
            continue
        target = _next_category(max(rows.strength(cards), rows.strength(held)))
        wanted = rows.outs(cards, case.live, target)
        own = rows.outs(held, case.live, target) if held and case.room(case.yours, row) else 0
        if wanted.bit_count() <= own.bit_count():
            continue
        goals = sorted({rows.category(cards | card) for card in rows.each(wanted & NATURALS)})
        if not goals or not set(goals) <= _GOALS.keys():
            continue
        keeps = f"{words.outs(wanted)} to {words.listed((_GOALS[goal] for goal in goals), 'or')}"
        name, added, missed = ROW_NAMES[row], case.only_yours(row), case.only_better(row)
        if not case.room(case.yours, row):
            named, lead = added, f"{words.cards(added)} {words.verb(added, 'close')} your {name} at {words.made(held)}"
            then = f"left open, it has {keeps}"
        elif missed:
            named, lead = missed, f"{words.doing(missed, row, 'give')} you {keeps}"
            then = f"your {name} has {own.bit_count() or 'none'}"
        else:
            continue
        trial = case.sets.with_dead(case.position.dead | wanted & ~own)
        yield Suspect(Fault.LOST_OUTS, row, named, words.sentences(lead, then), trial)


def _next_category(strength: int) -> int:
    """Just under any hand of the next kind."""
    return (category_of(strength) + 1 << KICKER_BITS + 4) - 1
