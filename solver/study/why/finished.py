"""Boards that this set finishes, whose royalties and Fantasyland are known. Taking one away is a subtraction."""

from collections.abc import Iterator

from solver.game.board import MIDDLE, Board
from solver.game.cards import JOKERS
from solver.game.royalties import entry_cards, keeps_fantasy, royalty
from solver.game.showdown import Finish, finish_board
from solver.game.strength import FLUSH, STRAIGHT, STRAIGHT_FLUSH, category_of, describe_low
from solver.study.why import rows, words
from solver.study.why.case import Case, Suspect
from solver.study.why.faults import Fault

_FAULTS = {STRAIGHT: Fault.STRAIGHT_DRAW, FLUSH: Fault.FLUSH_DRAW, STRAIGHT_FLUSH: Fault.FLUSH_DRAW}


def _finishes(case: Case) -> tuple[Finish, Finish]:
    rules, cards = case.position.rules, case.position.in_fantasy
    return finish_board(rules, case.yours, cards), finish_board(rules, case.better, cards)


def _name(case: Case, board: Board, finish: Finish, row: int) -> str:
    if case.game.low_middle and row == MIDDLE:
        return words.with_article(describe_low(board[row]))
    return words.hand(finish.strengths[row])


def _makers(case: Case, board: Board, finish: Finish, row: int) -> int:
    """The cards that make a row's hand, without its kickers."""
    whole = category_of(finish.strengths[row]) in _FAULTS or (case.game.low_middle and row == MIDDLE)
    return board[row] if whole or board[row] & JOKERS else sum(rows.groups(board[row]))


def fantasylands(case: Case) -> Iterator[Suspect]:
    rules, stays = case.position.rules, bool(case.position.in_fantasy)
    own, better = _finishes(case)
    gain = rules.fantasy_value(better.next_fantasy) - rules.fantasy_value(own.next_fantasy)
    if not gain:
        return
    board, finish = (case.better, better) if gain > 0 else (case.yours, own)
    earns = keeps_fantasy if stays else entry_cards
    row = next(row for row in rows.ROWS if earns(rules, row, finish.strengths[row]))
    named, value = _makers(case, board, finish, row), words.points(rules.fantasy_value(finish.next_fantasy))
    prize = "a stay" if stays else f"a {finish.next_fantasy}-card Fantasyland"
    earned = f"{words.doing(named, row, 'earn')} {prize}, worth {value} from each opponent"
    earned = earned.removesuffix(" from each opponent") if case.rivals == 1 else earned
    if gain > 0:
        lead = "you give up the stay in Fantasyland" if stays else "you pass up Fantasyland"
        lead = "you settle for a smaller Fantasyland" if own.next_fantasy else lead
        gain += max(royalty(rules, row, better.strengths[row]) - royalty(rules, row, own.strengths[row]), 0)
        yield Suspect(Fault.PASS_FANTASY, row, named, words.sentences(lead, earned), worth=gain * case.rivals)
    elif (price := better.royalties - own.royalties) > 0:
        then = f"that leaves you {own.royalties} in royalties, where {case.name} has {better.royalties}"
        yield Suspect(Fault.CHASE_FANTASY, row, named, words.sentences(earned, then), worth=price * case.rivals)


def royalties(case: Case) -> Iterator[Suspect]:
    rules, (own, better) = case.position.rules, _finishes(case)
    if better.royalties <= own.royalties:
        return
    for row in case.changed_rows:
        pays, own_pays = (royalty(rules, row, finish.strengths[row]) for finish in (better, own))
        if pays <= own_pays:
            continue
        kind, named = category_of(better.strengths[row]), _makers(case, case.better, better, row)
        name, own_name = _name(case, case.better, better, row), _name(case, case.yours, own, row)
        fault = _FAULTS.get(kind, Fault.SPLIT_PAIR)
        lead, shown = f"you miss {name} {words.WHERE[row]}", named
        if not case.position.in_fantasy:
            shown = case.only_better(row)
        then = f"with {words.cards(shown)} the row pays {pays}"
        if case.game.low_middle and row == MIDDLE:
            fault = Fault.LOW_DRAW
        elif fault == Fault.SPLIT_PAIR and (other := _together_in(case, named, row)) is not None:
            fault, then = Fault.PAIR_ROW, f"there they pay {pays}"
            lead = f"{words.cards(named)} belong {words.WHERE[row]}, not {words.WHERE[other]}"
        elif fault == Fault.SPLIT_PAIR and named & JOKERS and not case.yours[row] & JOKERS:
            fault = Fault.JOKER
        then += (
            f", where {own_name} {'pay' if own_name.startswith(('trip', 'quad')) else 'pays'} {own_pays or 'nothing'}"
        )
        yield Suspect(fault, row, shown, words.sentences(lead, then), worth=(pays - own_pays) * case.rivals)


def _together_in(case: Case, cards: int, row: int) -> int | None:
    return next((other for other in rows.ROWS if other != row and not cards & ~case.yours[other]), None)
