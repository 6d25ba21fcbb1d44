"""Flushes, straights and 2-7 lows that the better set has or draws to. Each is tested by changing one of its cards."""

from collections.abc import Callable, Iterator

from solver.game.board import MIDDLE
from solver.game.cards import EIGHT, NATURALS, SEVEN, TEN
from solver.game.errors import counted
from solver.game.royalties import royalty
from solver.game.strength import FLUSH, STRAIGHT, STRAIGHT_FLUSH, describe_low, low_strength
from solver.study.why import rows, words
from solver.study.why.case import Case, Suspect, place_of
from solver.study.why.faults import Fault
from solver.study.why.trials import Trial, at_ranks, near_ranks, other_suits

_FEWEST_STRAIGHT_CARDS = 8  # live, for a draw that needs two or more to be worth speaking of


def flushes(case: Case) -> Iterator[Suspect]:
    for row in filter(case.is_high_row, case.changed_rows):
        draw, held = case.better[row], case.yours[row]
        wanted = rows.flush_cards(draw, case.live) if rows.is_suited(draw) else None
        if wanted is None or (not wanted and case.room(case.better, row)):
            continue
        name = words.suit_name(draw)
        if rows.is_suited(held) and words.suit_name(held) == name and held.bit_count() >= draw.bit_count():
            continue
        suited = rows.of_suit(rows.suit(draw & NATURALS))
        spoilers = case.only_yours(row) & NATURALS & ~suited
        lead = _how_lost(case, row, spoilers, rows.is_suited, f"{name}s", f"{name} draw")
        trial = _broken(case, row, other_suits, rows.is_suited)
        yield _draw(case, Fault.FLUSH_DRAW, row, "flush", lead, wanted, trial)


def straights(case: Case, fewest: int = 3, most: int = rows.LONG_ROW) -> Iterator[Suspect]:
    """Of so many cards."""
    for row in filter(case.is_high_row, case.changed_rows):
        draw, held = case.better[row], case.yours[row]
        if not (fewest <= draw.bit_count() <= most and rows.is_connected(draw)):
            continue
        wanted = rows.straight_cards(draw, case.live)
        room = case.room(case.better, row)
        if room and wanted.bit_count() < (_FEWEST_STRAIGHT_CARDS if room > 1 else 1):
            continue
        trial = _broken(case, row, near_ranks, rows.is_connected)
        if rows.is_connected(held) and held.bit_count() >= draw.bit_count():
            fewer = rows.straight_cards(held, case.live)
            if held.bit_count() > draw.bit_count() or fewer.bit_count() >= wanted.bit_count():
                continue
            lead = f"your straight draw {words.WHERE[row]} has only {words.live(fewer)}"
        else:
            spoilers = sum(card for card in rows.each(case.only_yours(row)) if not rows.is_connected(draw | card))
            lead = _how_lost(case, row, spoilers, rows.is_connected, "connected cards", "straight draw")
        yield _draw(case, Fault.STRAIGHT_DRAW, row, "straight", lead, wanted, trial)


def connectors(case: Case) -> Iterator[Suspect]:
    """Two cards are a draw only at the opening, and only side by side."""
    if case.position.kind == "opening":
        ranks = [rows.rank_bits(row) for row in case.better]
        yield from (each for each in straights(case, 2, 2) if ranks[each.row] & ranks[each.row] >> 1)


def _how_lost(case: Case, row: int, spoilers: int, is_draw: Callable[[int], bool], cards: str, draw: str) -> str:
    kept, missing = case.better[row], case.only_better(row)
    if spoilers and (not missing or is_draw(case.position.board[row])):
        return f"{words.doing(spoilers, row, 'kill')} your {draw}"
    if not case.room(case.better, row):
        return f"you leave your {draw} unfinished"
    if any(not kept & ~other for other in case.yours):
        return f"your {cards} are in the wrong row"
    if thrown := missing & ~case.yours.cards:
        return f"you throw away {words.cards(thrown)}"
    return f"you split your {cards}"


def _broken(case: Case, row: int, choices: Callable[[int], list[int]], is_draw: Callable[[int], bool]) -> Trial | None:
    """A card that both sets have in the row comes first, so that neither is left with a draw there."""
    draw = case.better[row]
    for card in sorted(rows.each(draw & NATURALS), key=lambda card: not card & case.yours[row]):
        rest = draw ^ card
        if trial := case.sets.with_stand_in(card, choices(card), lambda other, rest=rest: not is_draw(rest | other)):  # type: ignore[misc]
            return trial
    return None


def _draw(case: Case, fault: Fault, row: int, kind: str, lead: str, wanted: int, trial: Trial | None) -> Suspect:
    draw, room = case.better[row], case.room(case.better, row)
    if not room:
        named = case.only_better(row)
        pays = royalty(case.position.rules, row, rows.strength(draw))
        made = words.made(draw) if rows.category(draw) in (STRAIGHT, FLUSH, STRAIGHT_FLUSH) else f"a {kind}"
        keeps = f"{words.doing(named, row, 'complete')} {made}" + (f", which pays {pays}" if pays else "")
    else:
        named = draw
        keeps = f"{words.cards(draw)} together {words.WHERE[row]} keep a {kind} draw with "
        if room == 1:
            outs = counted(wanted.bit_count(), "out") if kind == "flush" else words.outs(wanted)
            keeps += f"{outs}, {case.odds(wanted)}"
        else:
            keeps += words.live(wanted)
    return Suspect(fault, row, named, words.sentences(lead, keeps), trial, made=not room)


def poor_lows(case: Case) -> Iterator[Suspect]:
    """A 2-7 middle that takes a higher card than it need. Tested by making that card a good one."""
    draw, added = case.better.middle, case.only_yours(MIDDLE)
    if not (case.game.low_middle and added and rows.is_low(draw) and rows.is_low(case.yours.middle)):
        return
    if rows.rank(added) > max(rows.rank(draw), SEVEN):
        card = added & rows.of_rank(rows.rank(added))
        trial = case.sets.with_stand_in(card, at_ranks(card, reversed(range(SEVEN + 1))))
        lead = f"{words.doing(card, MIDDLE, 'leave')} you {words.with_article(words.rank_name(card))}-high low at best"
        yield Suspect(Fault.LOW_DRAW, MIDDLE, card, words.sentences(lead, _low_in_words(case, draw)), trial)


def lows(case: Case) -> Iterator[Suspect]:
    """A card that a 2-7 middle needs, played elsewhere. Tested by making it a poor one."""
    draw, missed = case.better.middle, case.only_better(MIDDLE)
    if not (case.game.low_middle and missed and rows.is_low(draw)):
        return
    card = missed & rows.of_rank(rows.ranks_in(missed)[-1])
    place = place_of(case.yours, card)
    lead = f"your low needs {words.cards(card)}, and you "
    lead += "throw it away" if place == words.DISCARD else f"play it {words.WHERE[place]}"
    text = words.sentences(lead, _low_in_words(case, draw))
    if rows.rank(card) < TEN:
        trial = case.sets.with_stand_in(card, at_ranks(card, range(TEN, max(rows.rank(card), EIGHT), -1)))
        yield Suspect(Fault.LOW_DRAW, MIDDLE, card, text, trial)


def _low_in_words(case: Case, draw: int) -> str:
    if not draw:
        return "left empty, the middle can still make any low"
    room = case.room(case.better, MIDDLE)
    if not room:
        pays = royalty(case.position.rules, MIDDLE, low_strength(draw))
        added = draw & case.position.hand
        return f"{words.doing(added, MIDDLE, 'complete')} {words.with_article(describe_low(draw))}" + (
            f", which pays {pays}" if pays else ""
        )
    highest = max(rows.rank(draw), SEVEN)
    wanted = sum(card for card in rows.each(rows.low_cards(draw, case.live)) if rows.rank(card) <= highest)
    goal = words.with_article(words.rank_name(rows.of_rank(highest)))
    if wanted.bit_count() < room:
        return f"{words.doing(draw, MIDDLE, 'leave')} {words.live(rows.low_cards(draw, case.live))} for a low"
    return f"{words.doing(draw, MIDDLE, 'draw')} to {goal}-high low, with {words.live(wanted)}"
