"""Plans that only the better set has, and cards in the wrong row. Each is tested by changing a card."""

from collections.abc import Callable, Iterator
from typing import Final

from solver.game.board import BOTTOM, MIDDLE, ROW_NAMES, TOP, Board
from solver.game.cards import EIGHT, EVERY_SUIT, JOKERS, NATURALS, SEVEN, TEN
from solver.game.strength import FULL_HOUSE, PAIR, strength_of_ranks
from solver.study.why import fouls, gambles, lines, rows, words
from solver.study.why.case import Case, Suspect, place_of
from solver.study.why.faults import Fault
from solver.study.why.lines import Aim, Plan
from solver.study.why.trials import Trial, at_ranks, near_ranks, other_suits

_MIDDLING: Final = (5, 4, 6, 3, 7, 2, 1, 0)  # ranks that stand in for a joker
_PAIRED: Final = {Aim.GROUP, Aim.HOUSE}
_WITH_ITS_ROW: Final = 1.4  # a hand that pays a royalty also wins its row more often
_PAIR_USES: Final = (
    "there they win the row",
    "there they start the two pair that would free the top",
    "the bottom has to stay ahead, so it needs them first",
)
_FAULTS: Final = {
    Aim.STRAIGHT_FLUSH: Fault.STRAIGHT_DRAW,
    Aim.FLUSH: Fault.FLUSH_DRAW,
    Aim.STRAIGHT: Fault.STRAIGHT_DRAW,
    Aim.GROUP: Fault.SPLIT_PAIR,
    Aim.HOUSE: Fault.LOST_OUTS,
    Aim.COVER: Fault.UNCOVERED_TOP,
    Aim.LOW: Fault.LOW_DRAW,
}


def missed_plans(case: Case) -> Iterator[Suspect]:
    gains, losses = lines.gained(case, case.better, case.yours), lines.gained(case, case.yours, case.better)
    top, royalties = lines.top_of(case, case.better), case.gain("royalty_net")
    for_top = _worth_of_cover(case)
    paying = next((plan for plan in gains if lines.royalty_in(case, plan)), None)
    for plan in gains:
        twin = next((each for each in gains if each.row == plan.row and {each.aim, plan.aim} == _PAIRED), None)
        if twin and plan.aim == Aim.HOUSE:
            continue  # the pair that leads to it speaks for both
        covers = lines.covered(case, case.better, plan, case.yours)
        is_for_top = bool(covers) and plan.row == (BOTTOM if case.game.low_middle else MIDDLE)
        is_for_top = is_for_top and plan.needs < 2 and for_top >= case.loss / (3 if top.entry else 2)
        if plan.needs and not is_for_top and case.rate_gain("foul_rate") >= 0:
            covers = ""
        if plan.aim != Aim.LOW and lines.is_idle(case, plan) and not covers:
            continue
        # The weightiest plan that pays is where the royalties come from, and the top's cover its Fantasylands.
        worth = min(_WITH_ITS_ROW * royalties, royalties + max(case.gain("row_points"), 0))
        worth = max(worth * bool(paying and paying in (plan, twin)), for_top * is_for_top)
        fault, text = _choice(case, plan, losses, _use(case, plan, gains, covers, is_for_top))
        if is_for_top and top.keys and fault not in (Fault.PAIR_ROW, Fault.JOKER) and not _is_parted(case, plan):
            fault = Fault.UNCOVERED_TOP
        yield Suspect(
            fault,
            plan.row,
            plan.cards,
            words.sentences(case.to_keep(plan.cards), text),
            _without(case, plan),
            worth=worth,
            weight=plan.weight + (twin.weight if twin else 0) + 2 * bool(covers and not plan.needs),
        )


def _is_parted(case: Case, plan: Plan) -> bool:
    """Whether the player was dealt the pair whole, and set its cards in different rows."""
    places = {place_of(case.yours, card) for card in rows.each(plan.cards)}
    return plan.aim == Aim.GROUP and not plan.cards & ~case.position.hand and len(places - {words.DISCARD}) > 1


def _worth_of_cover(case: Case) -> float:
    """The Fantasylands that are gained and the fouls that are saved. Under a made pair, those are the same hands."""
    top, gains = lines.top_of(case, case.better), (gambles.fantasy_gain(case), max(fouls.cost_of_more(case), 0))
    return max(gains) if top.entry else sum(gains) if top.keys else gains[0]


def thin_covers(case: Case) -> Iterator[Suspect]:
    """Under a top that goes for Fantasyland, a middle with more ranks has more outs."""
    top, middle, cards = lines.top_of(case, case.better), case.better.middle, case.only_better(MIDDLE)
    if case.game.low_middle or not top.keys & NATURALS or case.yours.top != case.better.top or not cards:
        return
    outs, fewer = (case.live & rows.rank_bits(board.middle) * EVERY_SUIT for board in (case.better, case.yours))
    is_short = rows.strength(middle) < strength_of_ranks([rows.rank(top.keys)] * 2, False)
    if is_short and not case.only_yours(MIDDLE) and case.room(case.better, MIDDLE) and outs & ~fewer:
        names = words.rank_names(top.keys & rows.of_rank(rows.rank(top.keys)))
        lead = f"{words.cards(cards)} {words.verb(cards, 'belong')} in the middle, which has to cover {names} on top: "
        lead += f"it then has {outs.bit_count()} live cards to pair, instead of {fewer.bit_count()}"
        text = words.sentences(case.to_keep(cards), lead)
        yield Suspect(Fault.UNCOVERED_TOP, MIDDLE, cards, text, worth=_worth_of_cover(case), weight=1.05)


def _choice(case: Case, plan: Plan, losses: list[Plan], use: str) -> tuple[Fault, str]:
    """The decision that the player faced: this plan against the one that their own set has in its place."""
    fault, where = _FAULTS[plan.aim], words.WHERE[plan.row]
    moved, cards = plan.cards & ~case.yours[plan.row], plan.cards if plan.needs else plan.cards & case.position.hand
    makes = f"{words.verb(cards, 'are' if plan.needs else 'make')} {plan.name}{use}"
    there = f"there {'they' if cards.bit_count() > 1 else 'it'} {makes}"
    if plan.aim == Aim.COVER:
        return fault, f"{words.cards(cards)} belongs {where}{use}"
    if moved & JOKERS:
        place = place_of(case.yours, rows.each(moved)[0])
        lead = f"the joker belongs {where}" + f", not {words.WHERE[place]}" * (place != words.DISCARD)
        return Fault.JOKER, f"{lead}, for {plan.name}{use}"
    same = next((each for each in losses if each.aim == plan.aim and each.cards & moved), None)
    if same and plan.aim == Aim.GROUP and not plan.cards & ~case.position.hand:
        lead = f"the {words.rank_names(moved)} belong {where}, not {words.WHERE[same.row]}"
        lead = f"break up {same.name}, as {lead}" if same.size >> 4 >= FULL_HOUSE else lead
        return Fault.PAIR_ROW, f"{lead}: {there if use else _PAIR_USES[plan.row]}"
    if same and same.cards == plan.cards:
        return fault, f"{words.cards(cards)} belong {where}, not {words.WHERE[same.row]}: {there}"
    thrown = case.yours.cards & ~case.better.cards
    rivals = (
        each
        for each in losses
        if each.row == plan.row or each.cards & (moved | thrown * (each.weight > lines.BIG_PLAN))
    )
    # Nobody parts a pair in order to hold two to a flush.
    rivals = (each for each in rivals if each.weight > 1 and not (each.needs > 2 and _is_parted(case, plan)))
    rival = next((each for each in rivals if each.aim != Aim.COVER and each.placed != plan.placed), None)
    if rival and not (rival.row == plan.row and rival.aim == plan.aim):
        better = plan.name if rival.row == plan.row else plan.placed
        fault = Fault.PAIR_ROW if same and plan.aim == Aim.GROUP else fault
        return fault, f"pass up {rival.placed} for {better}{use}"
    spoilers = case.only_yours(plan.row)
    if not moved and spoilers:
        lead = f"keep {words.cards(spoilers)} out of the {ROW_NAMES[plan.row]}"
        if plan.aim == Aim.HOUSE and plan.needs > 1:
            return fault, f"{lead}: a third rank there ends the chance of a full house"
        return fault, f"{lead}: {words.cards(cards)} there {makes}"
    if plan.needs and not moved and (blockers := case.only_yours(BOTTOM)):
        lead = (
            f"keep {words.cards(blockers)} out of the bottom: it could then never stay above the {ROW_NAMES[plan.row]}"
        )
        return fault, f"{lead}, where {words.cards(cards)} {makes}"
    if plan.aim == Aim.HOUSE and plan.needs > 1:
        return fault, f"{words.doing(cards, plan.row, 'leave')} room for a full house"
    if not plan.needs and plan.aim in (Aim.FLUSH, Aim.STRAIGHT, Aim.STRAIGHT_FLUSH) and case.position.board.cards:
        return fault, f"finish the draw now: {words.cards(cards)} {where} {makes}"
    together = {Aim.FLUSH: f"{words.suit_name(plan.cards)}s", Aim.GROUP: words.rank_names(moved)}.get(plan.aim)
    text = f"{words.cards(cards)} {where} {makes}"
    is_split = together and not case.to_keep(plan.cards)
    return fault, f"keep the {together} together: {text}" if is_split else text


def _use(case: Case, plan: Plan, gains: list[Plan], covers: str, is_for_top: bool) -> str:
    """What a plan is good for, to follow its name; failing that, what it leaves room for."""
    prospect = lines.prospect(case, plan)
    if plan.needs:
        return "".join(f", {each}" for each in (covers, prospect) if each).replace(", to cover", " to cover")
    house = next((each for each in gains if (each.aim, each.row, each.needs) == (Aim.HOUSE, plan.row, 1)), None)
    fills = f"with {words.outs(house.wanted)} to a full house" if house else ""
    is_for_royalties = case.gain("royalty_net") >= case.loss / 2 and not is_for_top
    uses = (fills, prospect, covers) if is_for_royalties else (covers, prospect, fills)
    if use := next(filter(None, uses), ""):
        return f", {use}"
    freed = next((each for each in gains if each.row != plan.row), None)
    return f", which leaves {lines.described(case, freed)}" if freed else ""


def _without(case: Case, plan: Plan) -> Trial | None:
    """The two sets with a card changed, so that neither has the plan."""
    sets, moved = case.sets, plan.cards & ~case.yours[plan.row]
    if moved & JOKERS:
        joker = rows.each(moved)[0]
        return sets.with_stand_in(joker, at_ranks(joker, _MIDDLING))
    if plan.aim == Aim.FLUSH:
        return _broken(case, plan, other_suits, rows.is_suited)
    if plan.aim == Aim.STRAIGHT:
        return _broken(case, plan, near_ranks, rows.is_connected)
    if plan.aim in (Aim.HOUSE, Aim.STRAIGHT_FLUSH) and plan.wanted:
        return sets.with_dead(case.position.dead | plan.wanted)
    if plan.aim == Aim.LOW:
        return _with_worse_low(case, moved)
    card = rows.each(moved or plan.cards)[0]
    return sets.with_stand_in(card, at_ranks(card, range(SEVEN)) if plan.aim == Aim.COVER else near_ranks(card))


def _broken(
    case: Case, plan: Plan, choices: Callable[[int], list[int]], is_draw: Callable[[int], bool]
) -> Trial | None:
    """A card that both sets have in the row comes first, so that neither is left with a draw there."""
    for card in sorted(rows.each(plan.cards & NATURALS), key=lambda card: not card & case.yours[plan.row]):
        rest = plan.cards ^ card
        if trial := case.sets.with_stand_in(card, choices(card), lambda other, rest=rest: not is_draw(rest | other)):  # type: ignore[misc]
            return trial
    return None


def _with_worse_low(case: Case, missed: int) -> Trial | None:
    """The good card that the player left out becomes a poor one, or the poor one that they took a good one."""
    added = case.only_yours(MIDDLE)
    if added and rows.rank(added) > max(rows.rank(case.better.middle), SEVEN):
        card = rows.each(added)[0]
        return case.sets.with_stand_in(card, at_ranks(card, reversed(range(SEVEN + 1))))
    card = rows.each(missed)[-1] if missed else 0
    return case.sets.with_stand_in(card, at_ranks(card, range(TEN, EIGHT, -1))) if card else None


def poor_lows(case: Case) -> Iterator[Suspect]:
    """A 2-7 middle that takes a high card which it could have waited out."""
    added, draw = case.only_yours(MIDDLE), case.better.middle
    if (
        case.game.low_middle
        and added
        and not case.only_better(MIDDLE)
        and rows.rank(added) > max(rows.rank(draw), SEVEN)
    ):
        card = rows.each(added)[0]
        lead = f"wait for a better low: {words.doing(card, MIDDLE, 'leave')} {words.rank_name(card)} high at best"
        yield Suspect(Fault.LOW_DRAW, MIDDLE, card, words.sentences(lead), _with_worse_low(case, 0), weight=2)


def jokers(case: Case) -> Iterator[Suspect]:
    """One that makes nothing yet where the better set has it."""
    for row in case.changed_rows:
        if (case.better[row] & JOKERS).bit_count() > (case.yours[row] & JOKERS).bit_count():
            joker = rows.each(case.only_better(row) & JOKERS)[0]
            lead = f"the joker belongs {words.WHERE[row]}, not {words.WHERE[place_of(case.yours, joker)]}"
            why = "there it can pair a queen, king or ace for Fantasyland, and gives way rather than foul" * (
                row == TOP
            )
            trial = case.sets.with_stand_in(joker, at_ranks(joker, _MIDDLING))
            yield Suspect(Fault.JOKER, row, joker, words.sentences(lead, why), trial, weight=1.5)


def free_slots(case: Case) -> Iterator[Suspect]:
    """Where side cards go. The top can take any, so a slot there lets the rows beneath wait for the cards they need."""
    yours, better = case.room(case.yours, TOP), case.room(case.better, TOP)
    top = lines.top_of(case, case.better)
    if better > yours and (cards := case.only_yours(TOP)):
        yield Suspect(Fault.CROWDED_TOP, TOP, cards, words.sentences(lines.crowding(case)), weight=1.1)
    elif better < yours and (cards := case.only_better(TOP)) and not cards & top.keys:
        row = next((row for row in (MIDDLE, BOTTOM) if case.room(case.better, row) > case.room(case.yours, row)), None)
        if row is not None:
            lead = f"park {words.cards(cards)} on top, and save the slot {words.WHERE[row]} for a card that improves it"
            yield Suspect(Fault.LOST_OUTS, TOP, cards, words.sentences(lead), weight=0.8)


def high_cards(case: Case) -> Iterator[Suspect]:
    """An unpaired card that is too high for its row, or that a lower row needs. Tested by making it a low one."""
    planned = lines.top_of(case, case.better).keys
    for plan in lines.gained(case, case.better, case.yours):
        planned |= plan.cards * (plan.aim in (Aim.FLUSH, Aim.STRAIGHT) and case.gain("royalty_net") > case.loss / 4)
    for card in rows.each(case.position.hand & NATURALS & ~planned):
        place, row = place_of(case.yours, card), place_of(case.better, card)
        if rows.rank(card) < EIGHT or place == row or _is_paired(case.yours, card) or _is_paired(case.better, card):
            continue
        worth = 0.0
        is_rival = row != words.DISCARD and (place != words.DISCARD or case.only_yours(row))
        if is_rival and not case.room(case.better, row) and not case.only_yours(row):
            continue  # it closes that row so as to leave another open, and not as a kicker
        if is_rival and rows.rank(card) > rows.rank(case.only_yours(row)) and _is_high(case, row):
            why = _outranks(case, card, place) if place < row else ""
            lead = f"{words.cards(card)} belongs {words.WHERE[row]}" + f", not {words.WHERE[place]}" * (place < row)
            lead += f": {why or _leads(case, card, row)}"
            worth = case.gain("row_points") * (not why and not case.rate_gain("foul_rate"))
        elif place < BOTTOM and (why := _outranks(case, card, place)):
            lead = f"{words.cards(card)} is too high for the {ROW_NAMES[place]}: {why}"
        else:
            continue
        trial = case.sets.with_stand_in(card, at_ranks(card, range(4)))
        yield Suspect(Fault.HIGH_CARD, min(row, place), card, words.sentences(case.to_keep(card), lead), trial, worth)


def _is_high(case: Case, row: int) -> bool:
    return row == TOP or case.is_high_row(row)


def _is_paired(board: Board, card: int) -> bool:
    return any(cards & card and (cards & rows.of_rank(rows.rank(card))) != card for cards in board)


def _leads(case: Case, card: int, row: int) -> str:
    if not case.room(case.better, row):
        return "it is the better kicker there, and kickers can decide the row"
    if row == TOP:
        pays = case.pays(TOP, strength_of_ranks([rows.rank(card)] * 2, False))
        is_for_pair = case.gain("royalty_net") > case.gain("row_points")
        return f"a pair of them there would pay {pays}" if is_for_pair else "a higher top wins that row more often"
    if row == BOTTOM:
        return "the higher the pair that the bottom can make, the more freely the rows above can grow"
    return "a higher middle wins the row more often, and lets the top grow further"


def _outranks(case: Case, card: int, place: int) -> str:
    if case.game.low_middle and place == MIDDLE:
        return ""
    lower = BOTTOM if case.game.low_middle else place + 1
    below, paired = case.yours[lower], card | rows.each(rows.of_rank(rows.rank(card)) & ~card)[0]
    if rows.strength(below) < rows.strength(card):
        has = f"has only {words.made(below)}" if below else "is still empty"
        return f"{words.WHERE[place]} it outranks the {ROW_NAMES[lower]}, which {has}"
    is_near = rows.category(below) == PAIR and rows.strength(below) < rows.strength(paired)
    if is_near and case.room(case.yours, place) and rows.pairings(case.better[lower]):
        return f"if it pairs {words.WHERE[place]}, it beats the {words.made(below).removeprefix('a ')} beneath"
    return ""
