"""Outs that are dead, tested by bringing them back, and outs that are given up, tested by killing them."""

from collections.abc import Iterator
from typing import Final

from solver.game.board import MIDDLE, ROW_NAMES, TOP
from solver.game.cards import EVERY_SUIT, NATURALS
from solver.game.errors import counted
from solver.game.strength import FULL_HOUSE, PAIR, QUADS, TRIPS, TWO_PAIR
from solver.study.why import lines, rows, words
from solver.study.why.case import Case, Suspect
from solver.study.why.faults import Fault
from solver.study.why.lines import Aim, Plan

DECISIVE: Final = 10  # the weight of dead outs without which the set would be right
_DEADER_THAN_USUAL: Final = 0.15  # of a draw's cards, beyond the share of the whole deck that is gone
_GOALS: Final = {PAIR: "a pair", TWO_PAIR: "two pair", TRIPS: "trips", FULL_HOUSE: "a full house", QUADS: "quads"}


def dead_draws(case: Case) -> Iterator[Suspect]:
    """A draw of the player's own that has lost more of its cards than the deck has."""
    unheld = case.live | case.gone
    untouched = Case(case.sets.with_nothing_gone(), case.verdict)
    usual = case.gone.bit_count() / unheld.bit_count()
    for plan in lines.gained(untouched, case.yours, case.better):
        if plan.aim == Aim.COVER or (plan.aim == Aim.HOUSE and plan.needs > 1):
            continue
        dead, live = plan.wanted & case.gone & NATURALS, plan.wanted & case.live
        if dead.bit_count() < 1 + bool(live) or dead.bit_count() / plan.wanted.bit_count() < usual + _DEADER_THAN_USUAL:
            continue
        lead = f"{plan.placed} is too thin: {_dead(plan, dead, live)}"
        text = words.sentences(lead, lines.instead(case, case.position.hand))
        yield from _revived(case, plan.row, plan.cards, text, dead, DECISIVE, by_suit=plan.aim == Aim.FLUSH)


def _dead(plan: Plan, dead: int, live: int) -> str:
    gone = f"{dead.bit_count()} {words.suit_name(plan.cards)}s" if plan.aim == Aim.FLUSH else words.cards(dead)
    left = words.cards(live) if live.bit_count() < 3 else str(live.bit_count())
    left = f"only {left} {words.verb(live, 'are')} live" if live else "none is live"
    return f"{gone} {words.verb(dead, 'are')} dead, so {left}"


def dead_cards(case: Case) -> Iterator[Suspect]:
    """A single card that is played to be paired, when the better set plays a livelier one."""
    for row in (row for row in case.changed_rows if case.is_high_row(row) and case.room(case.yours, row)):
        kept = case.only_better(row) & NATURALS
        for card in rows.each(case.only_yours(row) & NATURALS & ~sum(rows.groups(case.yours[row]))):
            dead, live = (cards & rows.of_rank(rows.rank(card)) for cards in (case.gone, case.live))
            other = max(rows.each(kept), key=lambda each: _mates(case, each).bit_count(), default=0)
            if not dead or (other and _mates(case, other).bit_count() <= live.bit_count()):
                continue
            left = f"only {words.live(live, f'live {words.rank_name(card)}')}" if live else "nothing left"
            lead = f"play live cards: {words.doing(card, row, 'have')} {left} to pair with"
            lead += f", where {words.cards(other)} has {_mates(case, other).bit_count()}" if other else ""
            # One dead card decides only between two sets that are otherwise alike.
            if dead.bit_count() > 1 or (other and case.sets.exchanged(card, other).yours == case.better):
                yield from _revived(case, row, card, words.sentences(lead), dead, 1 + 0.4 * dead.bit_count())


def _mates(case: Case, cards: int) -> int:
    return case.live & rows.rank_bits(cards) * EVERY_SUIT


def _revived(
    case: Case, row: int, cards: int, text: str, dead: int, weight: float, by_suit: bool = False
) -> Iterator[Suspect]:
    if freed := case.sets.with_outs_freed(dead, by_suit):
        trial = freed.with_dead(freed.position.dead & ~dead)
        yield Suspect(Fault.DEAD_OUTS, row, cards, text, trial, weight=weight, dead=dead, baseline=freed)


def lost_outs(case: Case) -> Iterator[Suspect]:
    """Cards that would improve a row of the better set, where the player's is closed or has fewer."""
    ahead = {upper for upper, _ in rows.out_of_order(case.game, case.better) if rows.pairings(case.better[upper])}
    for row in sorted(set(case.changed_rows) - ahead):
        cards, held, room = case.better[row], case.yours[row], case.room(case.yours, row)
        if not cards or not case.room(case.better, row) or (case.game.low_middle and row == MIDDLE):
            continue
        wanted = rows.outs(cards, case.live, rows.just_under(max(rows.category(cards), rows.category(held)) + 1))
        goals = sorted({rows.category(cards | card) for card in rows.each(wanted & NATURALS)})
        if not goals or not set(goals) <= _GOALS.keys() or room not in (0, case.room(case.better, row)):
            continue
        own = rows.outs(held, case.live, rows.just_under(goals[0])) if room else 0
        extra = sum(rows.each(wanted & ~own)[: max(wanted.bit_count() - own.bit_count(), 0)])
        is_idle = (
            goals[0] >= FULL_HOUSE and case.gain("royalty_net") < case.loss / 6 and not case.rate_gain("foul_rate")
        )
        if not extra or is_idle or (row == TOP and lines.top_of(case, case.better).entry):
            continue
        goal = words.listed((_GOALS[goal] for goal in goals), "or")
        name, added, missed = ROW_NAMES[row], case.only_yours(row), case.only_better(row)
        if room:
            lead = f"{words.cards(missed)} {words.verb(missed, 'give')} the {name} {words.outs(wanted)} to {goal}"
            lead += f", where {words.cards(added)} {words.verb(added, 'give')} it {counted(own.bit_count(), 'out')}"
        else:
            lead = f"leave the {name} open for its {words.outs(wanted)} to {goal}: "
            lead += f"{words.cards(added)} {words.verb(added, 'close')} it at {words.made(held)}"
        trial = case.sets.with_dead(case.position.dead | extra)
        text = words.sentences(case.to_keep(missed), lead.replace(" 0 ", " no "))
        yield Suspect(Fault.LOST_OUTS, row, added | missed, text, trial, weight=1.3)
