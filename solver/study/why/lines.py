"""What a set plays for: its top's aim, the plans of its rows, and those in a few words."""

from enum import Enum, auto
from typing import Final, NamedTuple

from solver.game.board import BOTTOM, MIDDLE, TOP, Board
from solver.game.cards import EVERY_SUIT, JOKER_RANK, JOKERS, NATURALS, QUEEN, SEVEN
from solver.game.errors import counted
from solver.game.prospects import must_foul
from solver.game.royalties import entry_cards
from solver.game.showdown import finish_board
from solver.game.strength import (
    FLUSH,
    FULL_HOUSE,
    KICKER_BITS,
    PAIR,
    STRAIGHT,
    STRAIGHT_FLUSH,
    TRIPS,
    category_of,
    describe_low,
    rank_at,
    strength_of_ranks,
)
from solver.study.why import rows, words
from solver.study.why.case import Case, once_for_each_set

BIG_PLAN: Final = 4  # the weight of a hand that pays, or of a good draw that is one card from it
_FEWEST_STRAIGHT_CARDS: Final = 8  # live, for a draw that needs two or more to be worth speaking of
_ROW_WON: Final = 2  # roughly what a big hand adds in row points


class Top(NamedTuple):
    """How a top stands for Fantasyland."""

    entry: int  # the cards that it earns as it stands
    keys: int  # those that earn it, or wait to be paired for it
    outs: int
    prize: int  # the cards that it earns, or that its highest key would
    room: int

    @property
    def name(self) -> str:
        """As in "kings" or "a queen"."""
        if self.entry:
            return ("trip " if self.keys.bit_count() == 3 else "") + words.rank_names(self.keys)
        return words.listed(
            [*(words.with_article(words.rank_name(key)) for key in rows.each(self.keys & NATURALS))]
            + ["the joker"] * bool(self.keys & JOKERS)
        )


@once_for_each_set
def top_of(case: Case, board: Board) -> Top:
    rules, top, room = case.position.rules, board.top, case.room(board, TOP)

    def entry(cards: int) -> int:
        return entry_cards(rules, TOP, rows.strength(cards)) if cards & NATURALS else 0

    if earned := entry(top):
        return Top(earned, top & (JOKERS | rows.of_rank(rank_at(rows.strength(top)))), 0, earned, room)
    ladder = rules.format.fantasy_entry
    high = [card for card in rows.each(top & NATURALS) if rows.rank(card) >= QUEEN and ladder[rows.rank(card) - QUEEN]]
    keys = sum(high) | top & JOKERS if room else 0
    ranks = filter(None, (case.live & rows.of_rank(rank) for rank in range(JOKER_RANK + 1))) if keys else ()
    earns = {cards: entry(top | cards & -cards) for cards in ranks}
    return Top(0, keys, sum(filter(earns.get, earns)), max(earns.values(), default=0), room)


class Aim(Enum):
    STRAIGHT_FLUSH = auto()
    FLUSH = auto()
    STRAIGHT = auto()
    GROUP = auto()  # a pair or better, of cards of one rank
    HOUSE = auto()  # room left for a full house
    COVER = auto()  # an unpaired card in the middle, whose pair would beat the top's
    LOW = auto()


class Plan(NamedTuple):
    """Something that a row has, or draws to."""

    aim: Aim
    row: int
    cards: int
    name: str
    size: int  # the larger is the further along, of two with one aim
    weight: float  # roughly in points, and only for choosing which to speak of
    wanted: int = 0
    needs: int = 0

    @property
    def placed(self) -> str:
        return f"{self.name} {words.WHERE[self.row]}"


@once_for_each_set
def plans_of(case: Case, board: Board) -> list[Plan]:
    """The weightiest first. A top's Fantasyland is none of them."""
    plans = []
    for row in (row for row in rows.ROWS if board[row] & NATURALS):
        if case.game.low_middle and row == MIDDLE:
            plans += _low(case, board)
            continue
        if row != TOP or not top_of(case, board).entry:
            plans += _groups(case, board, row)
        if row != TOP:
            plans += _draws(case, board, row)
    return sorted(plans + _cover(case, board), key=lambda plan: -plan.weight)


def gained(case: Case, board: Board, other: Board) -> list[Plan]:
    """The plans of one set that the other does not match in the same row."""
    plans, others = plans_of(case, board), plans_of(case, other)

    def is_matched(plan: Plan, other: Plan) -> bool:
        if (plan.aim, plan.row) != (other.aim, other.row):
            return plan.aim == Aim.HOUSE and plan.row == other.row and other.size >> 4 >= FULL_HOUSE
        if plan.aim in (Aim.FLUSH, Aim.STRAIGHT) and plan.size == other.size:
            return plan.wanted.bit_count() <= other.wanted.bit_count()
        return plan.size <= other.size

    return [plan for plan in plans if not any(is_matched(plan, other) for other in others)]


def _can_hold(case: Case, board: Board, row: int, kind: int) -> bool:
    """Whether the bottom could stay above such a hand in this row."""
    return row == BOTTOM or rows.can_reach(board.bottom, case.room(board, BOTTOM), case.live, rows.just_under(kind))


def _pay(case: Case, row: int, kind: int) -> int:
    return case.pays(row, rows.just_under(kind) + 1)


def _groups(case: Case, board: Board, row: int) -> list[Plan]:
    cards, room = board[row], case.room(board, row)
    strength = rows.strength(cards)
    kind = category_of(strength)
    if kind < PAIR or kind in (STRAIGHT, FLUSH, STRAIGHT_FLUSH):
        return []
    makers = sum(rows.groups(cards)) | cards & JOKERS
    makers |= 0 if rows.groups(cards) else cards & rows.of_rank(rank_at(strength))
    weight = 1.5 + min(kind, TRIPS) * 0.7 + case.pays(row, strength)
    plans = [Plan(Aim.GROUP, row, makers, words.made(cards), strength >> KICKER_BITS, weight)]
    wanted = case.live & (rows.rank_bits(cards) * EVERY_SUIT | JOKERS)
    is_open = row != TOP and room and len(rows.ranks_in(cards)) <= 2 and kind < FULL_HOUSE
    full_house = rows.just_under(FULL_HOUSE)
    if is_open and rows.can_reach(cards, room, case.live, full_house) and _can_hold(case, board, row, FULL_HOUSE):
        chance = case.chance(wanted) if room == 1 else 0.5 if kind == TRIPS else 0.15
        weight = chance * (_pay(case, row, FULL_HOUSE) + _ROW_WON)
        plans.append(
            Plan(
                Aim.HOUSE, row, cards, f"{words.number(cards.bit_count())} to a full house", kind, weight, wanted, room
            )
        )
    return plans


def _draws(case: Case, board: Board, row: int) -> list[Plan]:
    cards, room = board[row], case.room(board, row)
    count = cards.bit_count()
    if not room:
        made = {STRAIGHT: [Aim.STRAIGHT], FLUSH: [Aim.FLUSH], STRAIGHT_FLUSH: [Aim.STRAIGHT_FLUSH, Aim.FLUSH]}
        weight: float = case.pays(row, rows.strength(cards)) + _ROW_WON + 1
        return [Plan(aim, row, cards, words.made(cards), count, weight) for aim in made.get(rows.category(cards), ())]
    draws = []
    if rows.is_suited(cards):
        draws.append((Aim.FLUSH, FLUSH, "flush", rows.flush_cards(cards, case.live)))
    if rows.is_connected(cards):
        wanted, ranks = rows.straight_cards(cards, case.live), rows.rank_bits(cards)
        is_near = count > 2 or (case.position.kind == "opening" and ranks & ranks >> 1)
        if is_near and (room == 1 or wanted.bit_count() >= _FEWEST_STRAIGHT_CARDS):
            draws.append((Aim.STRAIGHT, STRAIGHT, "straight", wanted))
        if room == 1 and rows.is_suited(cards):
            in_suit = case.live & (rows.of_suit(rows.suit(cards & NATURALS)) | JOKERS)
            draws.append((Aim.STRAIGHT_FLUSH, STRAIGHT_FLUSH, "straight flush", rows.straight_cards(cards, in_suit)))
    plans = []
    for aim, kind, name, wanted in draws:
        if wanted and _can_hold(case, board, row, kind):
            # A straight needs its cards to be of different ranks, and any draw needs them while there is room.
            chance = case.chance(wanted, room) * (0.35 if aim == Aim.STRAIGHT else 0.7) ** (room - 1)
            weight = chance * (_pay(case, row, kind) + _ROW_WON) * (1 if row == BOTTOM else 0.6)
            plans.append(Plan(aim, row, cards, f"{words.number(count)} to a {name}", count, weight, wanted, room))
    return plans


def _low(case: Case, board: Board) -> list[Plan]:
    cards, room = board.middle, case.room(board, MIDDLE)
    if not rows.is_low(cards):
        return []
    highest = max(rows.rank(cards), SEVEN)
    wanted = sum(card for card in rows.each(rows.low_cards(cards, case.live)) if rows.rank(card) <= highest)
    goal = words.with_article(f"{words.rank_name(rows.of_rank(highest))}-high low")
    name = f"{words.number(cards.bit_count())} to {goal}" if room else words.with_article(describe_low(cards))
    size = cards.bit_count() * len(rows.ALL_RANKS) - highest
    return [Plan(Aim.LOW, MIDDLE, cards, name, size, cards.bit_count(), wanted * bool(room), room)]


def _cover(case: Case, board: Board) -> list[Plan]:
    keys, middle = top_of(case, board).keys & NATURALS, board.middle
    if case.game.low_middle or not keys or not case.room(board, MIDDLE) or rows.category(middle) > PAIR:
        return []
    card = middle & rows.of_rank(rows.rank(middle)) if middle & NATURALS else 0
    wanted = card and case.live & rows.of_rank(rows.rank(card))
    if card.bit_count() != 1 or rows.rank(card) <= rows.rank(keys) or not wanted:
        return []
    return [Plan(Aim.COVER, MIDDLE, card, words.with_article(words.rank_name(card)), 1, 2.5, wanted, 1)]


def prospect(case: Case, plan: Plan) -> str:
    """What a plan is good for, to follow its name: "with 9 outs, an 88% chance to draw one". It may be empty."""
    wanted, needs = plan.wanted, plan.needs
    if not needs:
        pays = case.pays(plan.row, rows.strength(plan.cards)) if plan.aim != Aim.LOW else 0
        return f"which pays {pays}" if pays else ""
    if plan.aim == Aim.COVER:
        return f"with {words.live(wanted, f'live {words.rank_name(plan.cards)}')} to pair it"
    if needs == 1:
        outs = counted(wanted.bit_count(), "out") if plan.aim == Aim.FLUSH else words.outs(wanted)
        return (
            f"with {outs}, {case.odds(wanted)}" if case.verdict.is_miss else f"with {outs}"
        )  # a read needs the solver
    if plan.aim == Aim.FLUSH:
        return f"with {words.live(wanted, f'live {words.suit_name(plan.cards)}')}"
    return "" if plan.aim == Aim.HOUSE else f"with {words.live(wanted)}"


def described(case: Case, plan: Plan) -> str:
    return ", ".join(filter(None, (plan.placed, prospect(case, plan))))


def is_idle(case: Case, plan: Plan) -> bool:
    """Whether a plan of the better set is a distant draw that brings in too little to be its point."""
    if plan.aim == Aim.HOUSE and plan.row == BOTTOM and plan.needs == 2:
        on_top = case.gain("fantasy_rate") * case.pays(TOP, strength_of_ranks([QUEEN] * 2, False)) * case.rivals
        return case.gain("royalty_net") - max(on_top, 0) < case.loss / 4
    if plan.needs <= (2 if plan.row == BOTTOM else 1):
        return False
    return (plan.row != BOTTOM and plan.needs > 2) or case.gain("royalty_net") < case.loss / 2


def instead(case: Case, cards: int, least: float = 1) -> str:
    """Advice to put these cards to the use that the better set has for them, if it has one."""
    plans = (plan for plan in gained(case, case.better, case.yours) if not is_idle(case, plan))
    plan = next((plan for plan in plans if plan.cards & cards and plan.weight > least), None)
    return f"{'play for' if plan.needs else 'make'} {described(case, plan)}" if plan else ""


def crowding(case: Case) -> str:
    """What is lost to side cards on top, where the better set keeps the room."""
    cards, room, top = case.only_yours(TOP), case.room(case.yours, TOP), top_of(case, case.better)
    lead = f"keep {words.cards(cards)} off the top: "
    if case.gain("fantasy_net") < case.loss / 4 and top.room < 2:
        top = top._replace(outs=0)
    if top.outs and not room:
        return f"{lead}closing it gives up {words.outs(top.outs)} to Fantasyland"
    if top.outs and room == 1 and (added := top_of(case, case.yours).outs & ~top.outs):
        return f"{lead}it adds only {words.outs(added)} to Fantasyland, and a useless card then has nowhere to go"
    if top.outs and room == 1:
        wait = f"its last slot must then wait for {words.outs(top.outs)} to Fantasyland"
        return f"{lead}{wait}, and a useless card has nowhere to go"
    if top.room > 1 and not top.entry:
        return f"{lead}it needs the room for a queen, king or ace, and for the pair"
    return f"{lead}its last slot can take a useless card later, while the rows beneath wait for the ones they need"


def royalty_in(case: Case, plan: Plan) -> float:
    """Roughly, what it will pay."""
    if plan.aim in (Aim.COVER, Aim.LOW):
        return 0
    return plan.weight if plan.needs else case.pays(plan.row, rows.strength(plan.cards))


def prize(case: Case, cards: int) -> str:
    worth = words.about(case.position.rules.fantasy_value(cards))
    return f"{cards} cards are worth {worth} points" + " from each opponent" * (case.rivals > 1)


def line(case: Case, board: Board, other: Board) -> str:
    """What a set plays for, in a few words that tell it from the `other`."""
    if case.game.is_taiwanese:
        return f"{_holding(board.middle)} in the middle, {_holding(board.bottom)} on the bottom"
    if not case.cards_to_see:
        return _finished_line(case, board)
    if must_foul(case.game, board, case.live):
        return "a certain foul"
    aim = _aim(case, board)
    own = gained(case, board, other) or plans_of(case, board)
    is_telling = own and (aim == _aim(case, other) or own[0].weight > BIG_PLAN)
    return f"{aim}, with {own[0].placed}" if is_telling else aim


def _aim(case: Case, board: Board) -> str:
    top = top_of(case, board)
    if top.entry or top.outs:
        return f"{top.name} on top for Fantasyland"
    if top.room > 1:
        return "a top kept open"
    return "a top with no Fantasyland" if rows.out_of_order(case.game, board) else "a safe board"


def _holding(cards: int) -> str:
    if rows.groups(cards):
        return words.rank_names(sum(rows.groups(cards)))
    return f"{'suited ' * rows.is_suited(cards)}{words.rank_name(cards)} high"


def _finished_line(case: Case, board: Board) -> str:
    finish = finish_board(case.position.rules, board, case.position.in_fantasy)
    if finish.fouled:
        return "a foul"
    earned = "a stay in Fantasyland" if case.position.in_fantasy else f"a {finish.next_fantasy}-card Fantasyland"
    royalties = f"{finish.royalties} in royalties" * bool(finish.royalties)
    return words.listed([earned * bool(finish.next_fantasy), royalties]) or "a legal board"


def merit(case: Case) -> str:
    """Why a right answer is right, in a clause. It needs no solver."""
    board, hand = case.yours, case.position.hand
    if case.game.is_taiwanese:
        return f"it plays {line(case, board, board)}"
    if must_foul(case.game, board, case.live):
        return "nothing saves this board from a foul"
    if not case.cards_to_see:
        return f"it finishes with {line(case, board, board)}"
    top, figures = top_of(case, board), case.figures and case.figures[0]
    entries = f" {words.percent(figures.fantasy_rate or 0)} of the time" if figures else ""
    if top.keys & hand and (top.entry or top.outs):
        return f"{top.name} on top {words.verb(top.keys, 'get')} you to Fantasyland{entries}"
    if made := [plan for plan in plans_of(case, board) if plan.cards & hand and plan.weight > 1]:
        covers = covered(case, board, made[0])
        return f"it makes {f'{made[0].placed}, {covers}' if covers else described(case, made[0])}"
    if top.entry:
        return f"it gives your {top.name} their best chance, and they hold{entries}"
    if top.outs:
        return f"it keeps the top open, with {words.outs(top.outs)} to Fantasyland"
    if figures and not figures.foul_rate:
        return "it is safe, and gives the rows their best chance"
    fouls = f", and fouls {words.percent(figures.foul_rate or 0)} of the time" if figures else ""
    return f"it {'keeps the top open' if top.room > 1 else 'keeps its rows workable'}{fouls}"


def covered(case: Case, board: Board, plan: Plan, other: Board | None = None) -> str:
    """A clause for a plan that lets the row above it stand, where the `other` set's row would not."""
    if plan.row == TOP or plan.aim == Aim.LOW:
        return ""
    upper = TOP if case.game.low_middle else plan.row - 1
    top, above = top_of(case, board), rows.weakest(board[upper])
    is_hoped = upper == TOP and not top.entry and bool(top.outs or top.room > 1)
    if is_hoped:
        above = strength_of_ranks([rows.rank(top.keys) if top.keys & NATURALS else QUEEN] * 2, False)
    if category_of(above) < PAIR or rows.strength((other or case.position.board)[plan.row]) >= above:
        return ""
    cards, goal = board[plan.row], words.rank_names(rows.of_rank(rank_at(above)))
    goal = words.hand(above) if upper == MIDDLE else "queens or better" if is_hoped and not top.keys else goal
    if plan.needs:
        return f"to cover {goal} {words.WHERE[upper]}" * bool(top.keys or not is_hoped)
    if rows.strength(cards) >= above:
        return f"so that {goal} can go on top" if is_hoped else f"which covers {goal} {words.WHERE[upper]}"
    outs = rows.outs(cards, case.live, above - 1) if case.room(board, plan.row) else 0
    is_telling = outs and (not is_hoped or case.gain("fantasy_net") > (0 if top.keys else case.loss / 3))
    if is_telling and upper == TOP and case.room(board, plan.row) > 1 and rows.category(cards) == PAIR:
        return f"which is half of the two pair that would cover {goal} on top"  # its outs are the least of its chances
    return f"with {words.outs(outs)} to cover {goal} {words.WHERE[upper]}" if is_telling else ""
