"""Misses that would be right if opponents threw cards away at random."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean
from typing import Final

from solver.api import estimate
from solver.game.cards import JOKERS, NATURALS
from solver.study.why import fouls, rows, words
from solver.study.why.case import Case, Suspect
from solver.study.why.faults import Fault
from solver.study.why.trials import Trial

_MOST_UNREAD: Final = 0.75  # of the loss. It is over a half, as the network errs
_MILD_READ: Final = 2  # the shifts in all the cards' chances, added up
_SMALLEST_SHIFT: Final = 0.06  # in a card's chance of having been thrown away; less is more than a player could read


def misread(case: Case, network_gap: float) -> Suspect | None:
    """Tested by looking ahead with the read and without. `network_gap` is the bare network's, which reads nothing."""
    if not case.cards_to_see or not case.thrown:
        return None
    even = fmean(case.thrown.values())
    is_mild = sum(abs(chance - even) for chance in case.thrown.values()) < _MILD_READ
    if is_mild and network_gap > _MOST_UNREAD * case.loss:
        return None
    # A look-ahead reads only the next draw, so it need show only a part of the read's effect.
    blind = _gap(case.sets, reads=False)
    if blind >= case.loss / 3 or _gap(case.sets, reads=True) - blind < case.loss / 4:
        return None
    effect, cards, name, chance = max(_effects(case, even, blind), default=(0, 0, "", 0))
    if effect < case.loss / 6:
        return None
    seat = _most_telling(case, cards)
    who = "your opponent" if case.rivals == 1 else "your opponents" if seat is None else f"opponent {seat + 1}"
    each, card = words.cards(cards) if cards.bit_count() == 1 else f"each unseen {name}", words.with_article(name)
    lead = f"{who} would have kept {card}" if chance < even else f"{who} had no use for {card}"
    lead += f", so {each} is {words.percent(1 - chance)} likely to be live, not {words.percent(1 - even)}"
    text = words.sentences(lead, f"that makes {fouls.placed(case, case.better)} the better play")
    moved = (case.yours.cards | case.better.cards) & case.position.hand
    return Suspect(Fault.MISREAD, case.changed_rows[0], moved, text, seat=seat)


def _gap(sets: Trial, *, reads: bool) -> float:
    found = estimate(replace(sets.position, reads=reads), only=[sets.yours, sets.better])
    yours, better = (found.candidate_for(board) for board in (sets.yours, sets.better))
    assert yours and better
    return better.ev - yours.ev


def _effects(case: Case, even: float, blind: float) -> Iterator[tuple[float, int, str, float]]:
    """For each kind of card that the read moves: what that adds to the gap, the cards, their name and their chance.

    One of the kind is killed, to see what it is worth, and that is weighed by how far the read moves them all.
    """
    kinds = [(rows.of_rank(rank), words.rank_name(rows.of_rank(rank))) for rank in rows.ALL_RANKS]
    kinds += [
        (JOKERS, "joker"),
        *((rows.of_suit(suit), words.suit_name(rows.of_suit(suit))) for suit in _drawn_to(case)),
    ]
    for cards, name in ((cards & case.live, name) for cards, name in kinds if cards & case.live):
        chance = fmean(case.thrown[card] for card in rows.each(cards))
        if abs(chance - even) >= _SMALLEST_SHIFT:
            worth = _gap(case.sets.with_dead(case.position.dead | rows.each(cards)[-1]), reads=False) - blind
            yield worth * cards.bit_count() * (chance - even) / (1 - even), cards, name, chance


def _drawn_to(case: Case) -> set[int]:
    draws = (board[row] for board in (case.yours, case.better) for row in rows.ROWS if case.room(board, row) in (1, 2))
    return {rows.suit(cards & NATURALS) for cards in draws if cards.bit_count() > 2 and rows.is_suited(cards)}


def _most_telling(case: Case, cards: int) -> int | None:
    """The one opponent whose play says most of what is known about these cards, if there is one."""
    shifts = [
        abs(sum(chances[card] - sum(chances.values()) / len(chances) for card in rows.each(cards)))
        for chances in case.thrown_by
    ]
    return shifts.index(max(shifts)) if max(shifts) > 2 / 3 * sum(shifts) else None
