"""Two sets that differ in how hard they go for Fantasyland: the prize, the risk, and the point at which it turns."""

from typing import Final

from solver.game.board import MIDDLE, ROW_NAMES, TOP
from solver.game.cards import JOKERS, NATURALS, QUEEN
from solver.game.prospects import must_foul
from solver.game.strength import strength_of_ranks
from solver.result import Candidate
from solver.study.why import fouls, lines, rows, words
from solver.study.why.case import Case, Suspect
from solver.study.why.faults import Fault
from solver.study.why.lines import Aim, Top

REAL_GAP: Final = 0.1  # in the share of hands that reach Fantasyland, or that foul


def gamble(case: Case) -> Suspect | None:
    """The choice of line, where the figures put most of the loss down to it."""
    if not case.figures or not case.cards_to_see or fouls.is_certain(case):
        return None
    yours, better = lines.top_of(case, case.yours), lines.top_of(case, case.better)
    entries, risk = case.rate_gain("fantasy_rate"), case.rate_gain("foul_rate")
    is_prize = entries >= REAL_GAP or fantasy_gain(case) >= 0.6 * case.loss
    is_bold = abs(entries) >= REAL_GAP / 2 and entries * risk > 0 and abs(risk) >= REAL_GAP
    if better.entry > yours.entry and not must_foul(case.game, case.better, case.live):
        return _taken(case, yours, better)
    if yours.entry > better.entry:
        return _declined(case, yours, better)
    is_reckless = risk < 0 and not (entries > 0 and is_prize) and fouls.cost_of_more(case) >= case.loss / 2
    is_reckless = is_reckless and (case.verdict.yours.fantasy_rate or 0) >= REAL_GAP / 3
    raised, own = better.keys & case.only_better(TOP), yours.keys & case.only_yours(TOP)
    if raised and better.outs and (is_prize or (own and entries >= 0 >= risk and entries - risk >= REAL_GAP)):
        return _taken(case, yours, better)
    is_cover = any(plan.aim == Aim.COVER and plan.cards & own for plan in lines.plans_of(case, case.better))
    if own and (entries <= -REAL_GAP or (is_reckless and not is_cover)):
        return _declined(case, yours, better)
    is_for_safety = risk < 0 and fouls.cost_of_more(case) > fantasy_gain(case)
    if not better.entry and better.room > yours.room and entries > 0 and is_prize and not is_for_safety:
        return _kept_open(case, yours, better)
    if is_bold and not better.entry and abs(entries) >= REAL_GAP:
        return _beneath(case, better if entries > 0 else yours)
    return None


def fantasy_gain(case: Case) -> float:
    """What the better set's Fantasylands add, with the royalty on top that comes with each."""
    top = lines.top_of(case, case.better)
    return case.part_gain("fantasy_net") + case.rate_gain("fantasy_rate") * _top_royalty(case, top) * case.rivals


def _top_royalty(case: Case, top: Top) -> int:
    rank = rows.rank(top.keys) if top.keys & NATURALS else rows.ALL_RANKS[-2]
    return case.pays(TOP, strength_of_ranks([rank] * max(top.keys.bit_count() * bool(top.entry), 2), False))


def _taken(case: Case, yours: Top, better: Top) -> Suspect:
    """The better set puts a pair on top, or a card to be paired there."""
    added, dead = better.keys & case.only_better(TOP), 0
    given_up = next((plan for plan in lines.gained(case, case.yours, case.better) if plan.cards & added), None)
    if better.entry:
        lead = f"{better.name} on top are worth {'the gamble' if case.rate_gain('foul_rate') > 0 else 'taking now'}"
        if yours.entry:
            lead = f"{better.name} belong on top, not {yours.name}: {better.entry} cards, not {yours.entry}"
        elif given_up and given_up.weight > lines.BIG_PLAN:
            lead += f", even if it means passing up {given_up.placed}"
    elif (rival := yours.keys & case.only_yours(TOP)) & NATURALS and added & NATURALS:
        why, dead = _rather(case, yours, better)
        lead = f"{words.cards(added)} {words.verb(added, 'belong')} on top, not {words.cards(rival)}{why}"
    else:
        lead = f"{words.cards(added)} {words.verb(added, 'belong')} on top, with {_mates(case, better, added)}"
        lead += _support(case, added)
        if given_up and given_up.aim == Aim.COVER and given_up.wanted.bit_count() < 2:
            lead = f"{words.cards(added)} does more on top: with only {_mates(case, better, added)}, it is poor cover"
    turn = _turning_point(case) * (case.rate_gain("foul_rate") > 0)
    text = words.sentences(lead, case.to_keep(added), _trade(case, _for(case, better, added)), turn)
    is_greedy = yours.prize > better.prize and not better.entry and case.rate_gain("fantasy_rate") < REAL_GAP
    fault = Fault.CHASE_FANTASY if is_greedy and case.rate_gain("foul_rate") < 0 else Fault.PASS_FANTASY
    return Suspect(fault, TOP, better.keys, text, dead=dead, has_figures=True)


def _for(case: Case, top: Top, added: int) -> Top:
    """With the prize that the added card plays for, which may be less than another's beside it."""
    if top.entry or not added & NATURALS:
        return top
    return top._replace(prize=case.game.fantasy_entry[rows.rank(added) - QUEEN])


def _mates(case: Case, top: Top, card: int) -> str:
    if card.bit_count() > 1 or card & JOKERS:
        return f"{words.outs(top.outs)} to Fantasyland"
    mates = case.live & (rows.of_rank(rows.rank(card)) | JOKERS)
    return f"{words.live(mates, f'live {words.rank_name(card)}')} to pair it"


def _rather(case: Case, yours: Top, better: Top) -> tuple[str, int]:
    """Why one high card goes on top rather than another, and any dead cards that are the reason."""
    rival, own = yours.keys & case.only_yours(TOP), better.keys & case.only_better(TOP)
    outs, fewer = (case.live & rows.of_rank(rows.rank(each)) for each in (own, rival))
    if outs.bit_count() > fewer.bit_count():
        live = [words.live(mates, f"live {words.rank_name(card)}") for mates, card in ((outs, own), (fewer, rival))]
        return f": it has {live[0]} to pair with, against {live[1]}", case.gone & rows.of_rank(rows.rank(rival))
    if better.prize > yours.prize:
        return f": {words.rank_names(own)} earn {better.prize} cards, not {yours.prize}", 0
    if rival & case.better.cards and rows.rank(rival) > rows.rank(own):
        return f": with the {words.rank_name(rival)} beneath it, {words.rank_names(own)} are easier to cover", 0
    return "", 0


def _support(case: Case, besides: int) -> str:
    """The better set's gain lower down, if it is what lets the top stand or is much of the gap."""
    beneath = case.gain("royalty_net") - (fantasy_gain(case) - case.part_gain("fantasy_net"))
    for plan in lines.gained(case, case.better, case.yours):
        if plan.cards & ~besides & case.position.hand:
            is_solid = plan.aim in (Aim.COVER, Aim.GROUP) and plan.row == MIDDLE
            if is_solid and lines.covered(case, case.better, plan, case.yours):
                return f", and {plan.placed} to cover it"
            if lines.royalty_in(case, plan) and beneath >= case.loss / 3:
                return f", and the rest should play for {plan.placed}"
    return ""


def _declined(case: Case, yours: Top, better: Top) -> Suspect:
    """The player's set does, and the better one does not."""
    added, dead = yours.keys & case.only_yours(TOP), 0
    subject = f"{yours.name} on top are" if yours.entry else f"{words.cards(added)} on top {words.verb(added, 'are')}"
    lead = f"{subject} not worth {'the gamble' if case.rate_gain('foul_rate') < 0 else 'the price'}"
    if yours.entry and case.rate_gain("fantasy_rate") > 0:
        lead = f"{yours.name} on top come too soon"
    if yours.entry:
        better_use = lines.instead(case, added, lines.BIG_PLAN if added & ~case.better.middle else 2)
        why = fouls.danger(case, case.yours) * (not yours.keys & JOKERS)  # a joker gives way
    else:
        better_use = lines.instead(case, added) or lines.instead(case, case.position.hand)
        why = "" if better_use else fouls.danger(case, case.yours)
    if not yours.entry and (dead := case.gone & rows.of_rank(rows.rank(added)) if added & NATURALS else 0):
        why = f"it has only {_mates(case, yours, added)}".replace("only no ", "no ")
    text = words.sentences(
        f"{lead}: {why}" if why else lead, better_use, _refused(case, _for(case, yours, added)), _turning_point(case)
    )
    return Suspect(Fault.CHASE_FANTASY, TOP, yours.keys, text, dead=dead, has_figures=True)


def _kept_open(case: Case, yours: Top, better: Top) -> Suspect | None:
    fillers, is_closed = case.only_yours(TOP), not yours.room
    is_needed = any(plan.cards & fillers and plan.weight > 2 for plan in lines.gained(case, case.better, case.yours))
    if is_needed and not is_closed:
        return None  # the lesson is what the card could have done, not where it went
    use = lines.instead(case, case.position.hand)
    text = words.sentences(lines.crowding(case), use, _trade(case, better), _turning_point(case))
    is_passed = is_closed or case.rate_gain("fantasy_rate") >= REAL_GAP
    return Suspect(Fault.PASS_FANTASY if is_passed else Fault.CROWDED_TOP, TOP, fillers, text, has_figures=True)


def _beneath(case: Case, bolder: Top) -> Suspect:
    """The tops are alike, and the gamble lies in the rows beneath."""
    is_worth = case.rate_gain("fantasy_rate") > 0
    board, other = (case.better, case.yours) if is_worth else (case.yours, case.better)
    plan = next((plan for plan in lines.gained(case, board, other) if plan.row != TOP), None)
    row = plan.row if plan else case.changed_rows[0]
    how = plan.placed if plan else f"room in the {ROW_NAMES[row]}"
    lead = f"playing for {how} is {'' if is_worth else 'not '}worth the gamble, for the Fantasyland that it would allow"
    trade = [_trade(case, bolder)] if is_worth else [lines.instead(case, case.position.hand), _refused(case, bolder)]
    text = words.sentences(lead, *trade, _turning_point(case))
    cards = (board[row] ^ other[row]) & case.position.hand
    return Suspect(Fault.PASS_FANTASY if is_worth else Fault.CHASE_FANTASY, row, cards, text, has_figures=True)


def _trade(case: Case, top: Top) -> str:
    trade = case.trade()
    return ", and ".join(filter(None, (trade, top.prize and lines.prize(case, top.prize))))  # type: ignore[arg-type]


def _refused(case: Case, top: Top) -> str:
    """The same trade, from the side of the gamble that the better set declines."""
    if case.rate_gain("fantasy_rate") > 0:
        return case.trade()
    gets = f"the gamble reaches Fantasyland {case.rates('fantasy_rate', of_yours=True)}"
    if case.gain("fantasy_rate") > -0.01:
        gets = "the gamble reaches Fantasyland no more often"
    gets += f", and {lines.prize(case, top.prize)}" if top.prize else ""
    if case.rate_gain("foul_rate") < 0:
        return f"{gets}, but it fouls {case.rates('foul_rate', of_yours=True, first=False)}"
    royalties = case.part_gain("royalty_net")
    return f"{gets}, but it gives up {words.about(royalties)} in royalties" if royalties > 0 else gets


def break_even(case: Case) -> float | None:
    """The foul rate at which the set that fouls more would be worth the same as the other, if it plays for more."""
    risk = case.rate_gain("foul_rate")
    if not (case.figures and case.cards_to_see and risk):
        return None
    safe, bold = case.figures[:: 1 if risk > 0 else -1]
    if (bold.foul_rate or 0) >= 1:
        return None
    lead = case.loss if risk > 0 else -case.loss
    rate = min((bold.foul_rate or 0) + lead / stake(case, bold), 1.0)
    tops = [lines.top_of(case, each.board) for each in (bold, safe)]
    goes_for_it = tops[0].entry > tops[1].entry or (bold.fantasy_rate or 0) > (safe.fantasy_rate or 0) + REAL_GAP / 2
    if goes_for_it or (abs(risk) >= REAL_GAP and rate > (safe.foul_rate or 0) + REAL_GAP / 2):
        return round(max(rate, 0.0), 3)
    return None


def stake(case: Case, figures: Candidate) -> float:
    """How much more a set wins when it holds than when it fouls. `python -m benchmarks.why stakes` checks it."""
    board, top = figures.board, lines.top_of(case, figures.board)
    entries = min((figures.fantasy_rate or 0) / max(1 - (figures.foul_rate or 0), 0.01), 1)
    cards = top.prize or max(case.game.fantasy_entry[:2])
    earned = entries * (case.position.rules.fantasy_value(cards) + _top_royalty(case, top))
    plans = lines.plans_of(case, board)
    for row in rows.ROWS:
        earned += max((lines.royalty_in(case, plan) for plan in plans if plan.row == row), default=0)
    return fouls.at_stake(case, earned)


def _turning_point(case: Case) -> str:
    rate = break_even(case)
    if rate is None or not case.figures or case.rate_gain("foul_rate") * case.rate_gain("fantasy_rate") < 0:
        return ""
    is_taken = case.rate_gain("foul_rate") > 0
    actual, tenths = case.figures[is_taken].foul_rate or 0, round(10 * rate)
    if rate <= (case.figures[not is_taken].foul_rate or 0) or rate > 0.97:
        return ""
    often = f"{tenths} time{'s' * (tenths != 1)} in 10"
    if not 0 < tenths < 10 or (tenths / 10 - actual) * (1 if is_taken else -1) < 0.02:
        often = f"{words.percent(rate)} of the time"
    return f"it pays until you foul {often}" if is_taken else f"it would pay only if you fouled less than {often}"
