"""Fouls and Fantasyland."""

from collections.abc import Iterator
from typing import Final

from solver.game.board import MIDDLE, ROW_NAMES, TOP, Board
from solver.game.cards import ACE, JOKERS, NATURALS, QUEEN, SEVEN, TEN
from solver.game.errors import counted
from solver.game.royalties import entry_cards, royalty
from solver.game.strength import describe_low, rank_at
from solver.study.why import rows, words
from solver.study.why.case import Case, Suspect
from solver.study.why.faults import Fault
from solver.study.why.trials import Trial, at_ranks

FAR_MORE_FOULS: Final = 0.08


def certain_fouls(case: Case) -> Iterator[Suspect]:
    """All fouled boards score alike, so the foul is the whole of the gap."""
    if rows.must_foul(case.game, case.better, case.live):
        return
    yours, whole = case.yours, float("inf")
    if case.game.low_middle and not rows.is_low(yours.middle):
        card, why = _spoilt_low(case)
        lead = f"{words.doing(card, MIDDLE, 'foul')} your board"
        yield Suspect(Fault.FOUL, MIDDLE, card, words.sentences(lead, why), worth=whole)
    elif race := rows.lost_race(case.game, yours, case.live):
        upper, lower = race
        blamed = case.only_yours(upper) or case.only_yours(lower) or yours[upper]
        above, below = _both_named(yours[upper], yours[lower])
        why = f"your {ROW_NAMES[upper]}, with {above}, beats your {ROW_NAMES[lower]}, with {below}"
        if case.room(yours, lower):
            why = f"no live cards lift your {ROW_NAMES[lower]} past {above} {words.WHERE[upper]}"
        lead = f"your board {'must foul' if case.cards_to_see else 'fouls'}: {why}"
        yield Suspect(Fault.FOUL, upper, blamed, words.sentences(lead, _way_out(case, upper, lower)), worth=whole)


def _both_named(upper: int, lower: int) -> tuple[str, str]:
    """By their cards too, where only kickers part them."""
    above, below = words.hand(rows.weakest(upper)), words.made(lower)
    if above == below:
        return f"{above} ({words.cards(upper)})", f"{below} ({words.cards(lower)})"
    return above, below


def _spoilt_low(case: Case) -> tuple[int, str]:
    middle, added = case.yours.middle, case.only_yours(MIDDLE)
    if high := sum(card for card in rows.each(added) if rows.rank(card) > TEN):
        return high, "a 2-7 middle must be ten-high or lower"
    if pairs := sum(rows.groups(middle)):
        return pairs & added or pairs, f"that pairs your {words.rank_names(pairs)}, and a 2-7 middle must have no pair"
    return added or middle, f"the row is {describe_low(middle)}"


def _way_out(case: Case, upper: int, lower: int) -> str:
    better = case.better
    if case.position.in_fantasy:
        return f"{case.name} has {words.made(better[upper])} over {words.made(better[lower])}"
    ends = "is legal" if not case.cards_to_see else "can still be legal"
    return f"with {placed(case, better)}, it {ends}"


def placed(case: Case, board: Board) -> str:
    """As in "K♠ on top and 7♦ on the bottom"."""
    added = (board[row] & case.position.hand for row in rows.ROWS)
    return words.listed(f"{words.cards(cards)} {words.WHERE[row]}" for row, cards in enumerate(added) if cards)


def danger(case: Case, upper: int) -> str:
    """What the rows beneath must do to keep one of the player's rows from fouling, and how often they fail."""
    race = next((race for race in rows.out_of_order(case.game, case.yours) if race[0] == upper), None)
    if not race:
        return ""
    fouls = case.more_fouls()
    return _chase(case, *race) + (f", and {fouls}" if fouls else "")


def _chase(case: Case, upper: int, lower: int) -> str:
    cards, target = case.yours[lower], rows.weakest(case.yours[upper])
    name, beaten = ROW_NAMES[lower], f"{words.hand(target)} {words.WHERE[upper]}"
    if not cards:
        return f"your empty {name} must beat {beaten}"
    if case.room(case.yours, lower) > 2:  # with so many to come, single outs are the least of its chances
        return f"your {name}, with only {words.made(cards)}, must beat {beaten}"
    if passing := rows.outs(cards, case.live, target - 1):
        return f"your {name} has {words.outs(passing)} to beat {beaten}"
    return f"your {name} needs at least two more cards to beat {beaten}"


def likely_fouls(case: Case) -> Iterator[Suspect]:
    """Taking the extra fouls away wins back the cost of each."""
    extra = case.rate_gap("foul_rate")
    if extra < FAR_MORE_FOULS:
        return
    worth = extra * _cost_of_a_foul(case)
    risks = [(_risk(case, case.yours, *race) - _risk(case, case.better, *race), race) for race in rows.races(case.game)]
    added, (upper, lower) = max(risks, key=lambda each: (each[0], -each[1][1]))
    if added > 0:
        blame: tuple[int, int, str] | None = (upper, *_race_at_risk(case, upper, lower))
    else:
        blame = _low_at_risk(case) or _cornered(case)
    if blame:
        row, cards, lead = blame
        yield Suspect(Fault.FOUL, row, cards, words.sentences(lead, case.more_fouls()), worth=worth)


def _race_at_risk(case: Case, upper: int, lower: int) -> tuple[int, str]:
    """The cards that make a race harder for the player than for the better set, and how."""
    yours, better, chase = case.yours, case.better, _chase(case, upper, lower)
    if case.only_yours(upper) and words.made(yours[upper]) != words.made(better[upper]):
        return case.only_yours(upper), f"after {words.cards(case.only_yours(upper))} {words.WHERE[upper]}, {chase}"
    if helps := case.only_better(lower):
        return helps, f"without {words.cards(helps)}, {chase}"
    if fills := case.only_yours(lower):
        room = counted(case.room(yours, lower), "slot")
        return fills, f"{words.doing(fills, lower, 'leave')} only {room}, and {chase}"
    return case.only_yours(upper), chase


def _cost_of_a_foul(case: Case) -> float:
    """At the least: the rows and the scoop, and what the board has earned so far."""
    rules, board = case.position.rules, case.yours
    high_rows = (row for row in rows.ROWS if board[row] and (row == TOP or case.is_high_row(row)))
    earned: float = sum(royalty(rules, row, rows.weakest(board[row])) for row in high_rows)
    earned += rules.fantasy_value(entry_cards(rules, TOP, rows.weakest(board.top))) if board.top else 0
    return min((len(rows.ROWS) + rules.scoop + earned) * case.rivals, case.position.most_at_stake)


def _risk(case: Case, board: Board, upper: int, lower: int) -> float:
    """Roughly, how likely a race that is being lost stays lost. It only picks the race to speak of."""
    target = rows.weakest(board[upper])
    if not board[upper] or target <= rows.strength(board[lower]):
        return 0.0
    passing = rows.outs(board[lower], case.live, target - 1) if case.room(board, lower) else 0
    return (1 - rows.chance(passing, case.live, case.cards_to_see)) / max(case.room(board, lower), 1) ** 0.5


def _low_at_risk(case: Case) -> tuple[int, int, str] | None:
    room, missed = case.room(case.yours, MIDDLE), case.only_better(MIDDLE)
    if not (case.game.low_middle and room and missed):
        return None
    wanted = words.live(rows.low_cards(case.yours.middle, case.live))
    needs = f"still needs {counted(room, 'low card')}, from {wanted}"
    return MIDDLE, missed, f"without {words.cards(missed)}, your middle {needs}"


def _cornered(case: Case) -> tuple[int, int, str] | None:
    """A lower row that is closed while the one above must still take whatever comes."""
    for upper, lower in rows.races(case.game):
        blamed = case.only_yours(lower)
        if blamed and not case.room(case.yours, lower) and case.room(case.yours, upper):
            lead = f"{words.cards(blamed)} {words.verb(blamed, 'close')} your {ROW_NAMES[lower]} at "
            lead += f"{words.made(case.yours[lower])}, which your {ROW_NAMES[upper]} can still overtake"
            return lower, blamed, lead
    return None


def chases(case: Case) -> Iterator[Suspect]:
    """A high card that only the player has on top. Tested by making it a low one."""
    top, added = case.yours.top, case.only_yours(TOP)
    if _prospect(case, top)[:2] <= _prospect(case, case.better.top)[:2] or case.rate_gap("fantasy_rate") < 0:
        return
    wanted = case.entry_outs(top)
    keys = rows.groups(top) if case.entry(top) and not top & JOKERS else [top & (_high(top) | JOKERS)]
    if not (card := next(iter(rows.each(sum(keys) & added)), 0)):
        return
    named = sum(keys)
    lead = f"{words.doing(named, TOP, 'go')} for Fantasyland"
    if not case.entry(top):
        lead += f", with {words.outs(wanted)}"
    if then := danger(case, TOP) or case.cost():
        trial = _lowered(case, card)
        yield Suspect(Fault.CHASE_FANTASY, TOP, named, words.sentences(lead, then), trial)


def _lowered(case: Case, card: int) -> Trial | None:
    return case.sets.with_stand_in(card, at_ranks(card, range(SEVEN + 1)))


def _high(cards: int) -> int:
    return sum(card for card in rows.each(cards & NATURALS) if rows.rank(card) >= QUEEN)


def _prospect(case: Case, top: int) -> tuple[int, int, int]:
    """The better of two tops for Fantasyland has the larger."""
    return case.entry(top), case.entry_outs(top).bit_count(), -top.bit_count()


def passes(case: Case) -> Iterator[Suspect]:
    """Taking Fantasyland's value away takes that part off the gap."""
    top, better = case.yours.top, case.better.top
    worth = case.part_loss("fantasy_net")
    outs, own_outs = case.entry_outs(better), case.entry_outs(top)
    if case.entry(better) > case.entry(top):
        yield Suspect(Fault.PASS_FANTASY, TOP, better, passed_entry(case), worth=worth)
    if case.entry(top) or case.rate_gap("fantasy_rate") >= 0:
        return
    rates = f"you get there {case.rates('fantasy_rate')}"
    if outs & ~own_outs and (named := case.only_better(TOP) & (_high(better) | JOKERS | sum(rows.groups(better)))):
        lead = f"{words.cards(named)} {words.verb(named, 'belong')} on top, with {words.outs(outs)} to Fantasyland"
        suspect = Suspect(Fault.PASS_FANTASY, TOP, named, words.sentences(lead, rates), worth=worth)
        yield suspect
        yield suspect._replace(worth=0, trial=_lowered(case, rows.each(named)[0]))
    elif top.bit_count() > better.bit_count() and (named := case.only_yours(TOP)):
        takes = "fill your top" if not case.room(case.yours, TOP) else "take up room on top"
        lead = f"{words.cards(named)} {words.verb(named, takes.split()[0])} {takes.partition(' ')[2]}"
        lead += f", which had {words.outs(outs)} to Fantasyland" if outs & ~own_outs else " that Fantasyland needs"
        lead += case.pair_forgone(named)
        yield Suspect(Fault.PASS_FANTASY, TOP, named, words.sentences(lead, rates), worth=worth)


def crowded_tops(case: Case) -> Iterator[Suspect]:
    """A side card in a slot that the better set keeps open on top. Tested by making it a card that belongs there."""
    top, better = case.yours.top, case.better.top
    if not top & NATURALS:
        return
    fillers = case.only_yours(TOP) & NATURALS & ~_high(top & rows.of_rank(rows.rank(top))) & ~sum(rows.groups(top))
    if top.bit_count() <= better.bit_count() or not fillers:
        return
    card = rows.each(fillers)[-1]
    trial = case.sets.with_stand_in(card, at_ranks(card, range(max(QUEEN, rows.rank(card) + 1), ACE + 1)))
    lead = (
        f"{words.cards(fillers)} {words.verb(fillers, 'fill' if not case.room(case.yours, TOP) else 'crowd')} your top"
    )
    slots = counted(case.room(case.better, TOP), "slot")
    if wanted := case.entry_outs(better):
        then = f"with just {words.cards(better)} there it keeps {slots} and {words.outs(wanted)} to Fantasyland"
    else:
        high = _high(case.live) if case.room(case.better, TOP) > 1 else 0
        then = f"{f'with just {words.cards(better)} there' if better else 'left empty'} it keeps {slots} for "
        then += (
            f"{high.bit_count()} live {words.rank_names(high)}"
            if high.bit_count() > 1
            else "a card that helps nowhere else"
        )
    yield Suspect(Fault.CROWDED_TOP, TOP, fillers, words.sentences(lead + case.pair_forgone(fillers), then), trial)


def passed_entry(case: Case) -> str:
    top, own = case.better.top, case.entry(case.yours.top)
    named = top & (JOKERS | rows.of_rank(rank_at(rows.strength(top))))
    earns = f"{words.doing(named, TOP, 'earn')} {case.entry(top)} cards"
    if own:
        return words.sentences("you settle for a smaller Fantasyland", f"{earns}, where your top earns {own}")
    if case.rate_gap("fantasy_rate") < 0 and case.cards_to_see and case.verdict:
        earns += f", and {case.name} gets there {words.percent(case.verdict.best.fantasy_rate or 0)} of the time"
    elif case.cards_to_see:
        earns += " if the board holds"
    return words.sentences("you pass up Fantasyland", earns)
