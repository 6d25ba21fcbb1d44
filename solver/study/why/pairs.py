"""Cards of one rank, jokers and high cards. Each is tested by turning a card into one of another rank."""

from collections.abc import Iterator

from solver.game.board import BOTTOM, MIDDLE, ROW_NAMES, TOP, Board
from solver.game.cards import EIGHT, JOKERS, NATURALS
from solver.game.errors import counted
from solver.game.royalties import royalty
from solver.game.strength import FULL_HOUSE, PAIR, TRIPS, TWO_PAIR
from solver.study.why import risks, rows, words
from solver.study.why.case import Case, Suspect, place_of
from solver.study.why.faults import Fault
from solver.study.why.trials import Trial, at_ranks, near_ranks

_MIDDLING = (5, 4, 6, 3, 7, 2, 1, 0)  # ranks that stand in for a joker


def missed_groups(case: Case) -> Iterator[Suspect]:
    """Pairs and better that the better set makes, and the player splits or makes in another row."""
    for row in case.changed_rows:
        for group in rows.groups(case.better[row]):
            rank = rows.of_rank(rows.rank(group))
            if (case.yours[row] & rank).bit_count() >= group.bit_count():
                continue
            card = rows.each(group & ~case.yours[row])[0]
            place, trial = place_of(case.yours, card), unpaired(case, card)
            if row == TOP and case.entry(group) > case.entry(case.yours.top):
                yield Suspect(Fault.PASS_FANTASY, row, group, risks.passed_entry(case), trial)
            elif place != words.DISCARD and (case.yours[place] & rank).bit_count() >= group.bit_count():
                if not (place == TOP and case.entry(case.yours.top) > case.entry(case.better.top)):
                    yield _in_wrong_row(case, card, place, row, trial)
            else:
                yield _split(case, group, row, trial)


def unpaired(case: Case, card: int) -> Trial | None:
    return case.sets.with_stand_in(card, near_ranks(card))


def _split(case: Case, group: int, row: int, trial: Trial | None) -> Suspect:
    thrown = group & ~case.yours.cards
    lead = f"you split your {words.rank_names(group)}"
    subject = f"{words.cards(group)} together {words.WHERE[row]} make"
    if thrown:
        lead, subject = f"you throw away {words.cards(thrown)}", f"{words.WHERE[row]} it makes"
    if thrown.bit_count() > 1:
        subject = f"{words.WHERE[row]} they make"
    holding = _holding(case, row)
    if holding == words.made(case.better[row]) and (cost := case.cost()):
        holding += f"; without that, {cost}"
    made = rows.category(case.better[row]) >= FULL_HOUSE > rows.category(case.yours[row])
    return Suspect(Fault.SPLIT_PAIR, row, group, words.sentences(lead, f"{subject} {holding}"), trial, made=made)


def _holding(case: Case, row: int) -> str:
    """What the better set's row is, and what that is good for."""
    cards = case.better[row]
    made = rows.strength(cards)
    pays, own = (
        royalty(case.position.rules, row, rows.strength(each)) if each else 0 for each in (cards, case.yours[row])
    )
    if pays > own:
        return f"{words.made(cards)}, which pays {pays}"
    upper = case.better[row - 1 - (case.game.low_middle and row == BOTTOM)] if row != TOP else 0
    if upper and rows.category(upper) >= PAIR and rows.strength(case.yours[row]) < rows.weakest(upper) <= made:
        return f"{words.made(cards)}, which covers {words.hand(rows.weakest(upper))} above"
    is_drawing = case.room(case.better, row) and row != TOP and rows.category(cards) in (TWO_PAIR, TRIPS)
    if is_drawing and (improving := rows.outs(cards, case.live, rows.just_under(FULL_HOUSE))):
        goal = "a full house" if rows.category(cards) == TWO_PAIR else "a full house or quads"
        goal = goal if cards.bit_count() == rows.LONG_ROW - 1 else "quads"
        return f"{words.made(cards)}, with {counted(improving.bit_count(), 'out')} to {goal}"
    return words.made(cards)


def _in_wrong_row(case: Case, card: int, place: int, row: int, trial: Trial | None) -> Suspect:
    rank = rows.of_rank(rows.rank(card))
    group = case.better[row] & rank
    if group & ~case.position.hand:
        lead = f"{words.cards(card)} pairs the wrong row"
        then = f"{words.WHERE[row]} it makes {_holding(case, row)}"
    else:
        lead = f"your {words.rank_names(group)} belong {words.WHERE[row]}, not {words.WHERE[place]}"
        then = risks.danger(case, place) if place < row else ""
        then = then or _freed(case, place, row) or case.cost()
    return Suspect(Fault.PAIR_ROW, row, group, words.sentences(lead, then), trial)


def _freed(case: Case, place: int, row: int) -> str:
    """What the better set does with the row that the player's pair takes."""
    other = case.better[place]
    if case.is_high_row(place) and case.room(case.better, place):
        if rows.is_suited(other) and (wanted := rows.flush_cards(other, case.live)):
            draw = f"a flush draw with {words.live(wanted)}"
            return f"that frees the {ROW_NAMES[place]} for {words.cards(other)}, {draw}"
        if other.bit_count() > 2 and rows.is_connected(other) and (wanted := rows.straight_cards(other, case.live)):
            draw = f"a straight draw with {words.live(wanted)}"
            return f"that frees the {ROW_NAMES[place]} for {words.cards(other)}, {draw}"
    if (holding := _holding(case, row)) != words.made(case.better[row]) or rows.pairings(case.better[row]) > 1:
        return f"there they make {holding}"
    return ""


def needless_groups(case: Case) -> Iterator[Suspect]:
    """A pair that the player makes and the better set does without."""
    for row in case.changed_rows:
        for group in rows.groups(case.yours[row]):
            rank = rows.of_rank(rows.rank(group))
            if any((cards & rank).bit_count() >= group.bit_count() for cards in case.better):
                continue
            if row == TOP and case.entry(case.yours.top) > case.entry(case.better.top):
                continue
            card = rows.each(group & ~case.better[row])[0]
            if row != BOTTOM and (danger := risks.danger(case, row)):
                lead = f"{words.doing(group & ~case.better[row], row, 'make')} {words.made(case.yours[row])} too soon"
                yield Suspect(Fault.FOUL, row, group, words.sentences(lead, danger), unpaired(case, card))


def jokers(case: Case) -> Iterator[Suspect]:
    for row in case.changed_rows:
        if (case.better[row] & JOKERS).bit_count() <= (case.yours[row] & JOKERS).bit_count():
            continue
        joker = rows.each(case.only_better(row) & JOKERS)[0]
        place, cards = place_of(case.yours, joker), case.better[row]
        trial = case.sets.with_stand_in(joker, at_ranks(joker, _MIDDLING))
        if row == TOP and case.entry(cards) > case.entry(case.yours.top) and cards & NATURALS:
            yield Suspect(Fault.PASS_FANTASY, row, cards, risks.passed_entry(case), trial)
            continue
        lead = f"the joker belongs {words.WHERE[row]}, not {words.WHERE[place]}"
        if place == words.DISCARD:
            lead = "you throw away a joker"
        if cards & NATURALS and (row != TOP or not case.room(case.better, TOP)):
            then = f"beside {words.cards(cards & NATURALS)} it makes {_holding(case, row)}"
        elif row == TOP:
            then = "there it can pair any queen, king or ace for Fantasyland, and gives way rather than foul"
        else:
            then = case.cost()
        yield Suspect(Fault.JOKER, row, joker, words.sentences(lead, then), trial)


def high_cards(case: Case) -> Iterator[Suspect]:
    """An unpaired card that is too high for its row, or would lead another. Tested by making it a low one."""
    moved = case.position.hand & NATURALS & ~sum(yours & better for yours, better in zip(*case.sets[1:], strict=True))
    for card in rows.each(moved):
        place, row = place_of(case.yours, card), place_of(case.better, card)
        if rows.rank(card) < EIGHT or place == row or _is_paired(case.yours, card) or _is_paired(case.better, card):
            continue
        if row != words.DISCARD and _leads(case, case.better, row, card, case.yours[row]):
            text = _needed(case, card, place, row)
        elif place in (TOP, MIDDLE) and _leads(case, case.yours, place, card, case.better[place]):
            text = _too_high(case, card, place)
        else:
            continue
        trial = case.sets.with_stand_in(card, at_ranks(card, range(4)))
        if text:
            yield Suspect(Fault.HIGH_CARD, min(row, place), card, text, trial)


def _is_paired(board: Board, card: int) -> bool:
    return any(cards & card and (cards & rows.of_rank(rows.rank(card))) != card for cards in board)


def _leads(case: Case, board: Board, row: int, card: int, otherwise: int) -> bool:
    """Whether a card is higher than any that the other set adds to its row."""
    is_low = case.game.low_middle and row == MIDDLE
    return not is_low and rows.rank(card) > rows.rank(otherwise & ~board[row]) and card & board[row] != 0


def _needed(case: Case, card: int, place: int, row: int) -> str:
    lead = f"{words.cards(card)} belongs {words.WHERE[row]}, not {words.WHERE[place]}"
    if place == words.DISCARD:
        lead = f"you throw away {words.cards(card)}, which belongs {words.WHERE[row]}"
    cards, held = case.better[row], case.yours[row]
    mates = case.live & rows.of_rank(rows.rank(card))
    if place < row and (outranks := _outranks(case, card, place)):
        return words.sentences(lead, outranks)
    if not held or (rows.strength(cards) > rows.strength(held) and words.made(cards) != words.made(held)):
        then = f"there it makes {words.made(cards)}" + (f" where you have {words.made(held)}" if held else "")
        if mates and case.room(case.better, row):
            then += f", with {words.live(mates, f'live {words.rank_name(card)}')} to pair it"
    elif mates and case.room(case.better, row):
        then = f"there it has {words.live(mates, f'live {words.rank_name(card)}')} to pair with"
        then += ", in the row that must stay strongest" if row == BOTTOM else ""
    else:
        then = (
            f"there it is a better kicker for {words.made(cards)}" if rows.strength(cards) > rows.strength(held) else ""
        )
    return words.sentences(lead, then) if then else ""


def _too_high(case: Case, card: int, place: int) -> str:
    outranks = _outranks(case, card, place)
    return outranks and words.sentences(f"{words.cards(card)} is too high for your {ROW_NAMES[place]}", outranks)


def _outranks(case: Case, card: int, place: int) -> str:
    lower = BOTTOM if case.game.low_middle else place + 1
    below, paired = case.yours[lower], card | rows.each(rows.of_rank(rows.rank(card)) & ~card)[0]
    if rows.strength(below) < rows.strength(card):
        has = f"has only {words.made(below)}" if below else "is still empty"
        return f"as it is, your {ROW_NAMES[lower]} {has} and must beat {words.made(card)} above it"
    if (
        case.room(case.yours, place)
        and rows.strength(below) < rows.strength(paired)
        and rows.rank(below) < rows.rank(card)
    ):
        return f"if it pairs {words.WHERE[place]}, it beats the {words.made(below).removeprefix('a ')} below it"
    return ""
