"""Opening a table, dealing, and taking the player's sets."""

import secrets
from typing import Any, Final

from django.db import transaction
from django.utils import timezone

import solver
from solver.game.board import FULL_BOARD, Board
from solver.game.cards import card_name, format_cards
from solver.game.fields import plain_number, read_whole
from solver.game.formats import DEFAULT_FORMAT
from solver.game.position import Position
from solver.game.reachable import MOST_LISTED_PLAYERS, require_player_count
from solver.game.record import HandRecord, Turn, next_position, play_out, shuffled_deck
from solver.game.rules import parse_rules, parse_stack
from solver.study.grading import Verdict, grade
from trainer.accounts.models import User
from trainer.core.errors import Conflict
from trainer.core.ratelimit import TRAINER_MOVES
from trainer.plans.access import access_for
from trainer.plans.models import Feature
from trainer.tables.models import PLAYER, Decision, Hand, Table

LAST_STREET_ROLLOUTS: Final = 64


def open_table(
    *, user: User, format: object = DEFAULT_FORMAT, bots: object = 1, house: object = None, stack: object = None
) -> Table:
    """Seats the player and deals, with the button on their right so that they act first."""
    rules = parse_rules(format, house)
    count = read_whole(bots, "bots", 1, MOST_LISTED_PLAYERS)
    require_player_count(rules.format, count + 1, "bots")
    table = Table(
        owner=user,
        format=rules.format.key,
        house=rules.house(),
        stack=parse_stack(stack),
        bots=count,
        score=[0] * (count + 1),
    )
    _admit(table)
    hand = _dealt(table, number=1, button=count, fantasy=[0] * (count + 1))
    with transaction.atomic():
        table.save()
        hand.save()
    return table


def deal_next(*, table: Table) -> tuple[Hand, bool]:
    """The hand in play, and whether it had to be dealt. Asking twice deals once."""
    _admit(table)
    last = table.latest_hand()
    if last.showdown is None:
        return last, False
    fantasy = [player["next_fantasy"] for player in last.showdown["players"]]
    hand = _dealt(table, number=last.number + 1, button=(last.button + 1) % len(fantasy), fantasy=fantasy)
    with transaction.atomic():
        _lock(table)
        if (latest := table.latest_hand()).number != last.number:
            return latest, False
        hand.save()
    return hand, True


def place(*, table: Table, board: str, turn: str | None = None) -> Hand:
    """Takes the player's set, judges it, and lets the bots answer. `turn` is the one the player was looking at."""
    _admit(table)
    hand = table.latest_hand()
    if turn not in (None, hand.turn):
        raise _stale()
    if hand.showdown:
        raise Conflict("hand_over", "This hand is over. Deal the next one.")
    record = hand.record()
    position = next_position(record, hand.cards)
    chosen = position.parse_placement(board)
    decision = Decision(
        hand=hand, street=position.street, request=position.to_json(), key=position.key(), board=str(chosen)
    )
    # The solver runs before the lock is taken, as on SQLite a writer holds up every other.
    decision.take_figures(first_verdict(position, chosen))
    record = _play_bots(record.after(Turn(PLAYER, chosen, position.hand & ~chosen.cards)), hand.cards)
    with transaction.atomic():
        _lock(table)
        if table.latest_hand().turn != hand.turn:
            raise _stale()
        decision.save()
        hand.placed = [str(each.board) for each in record.turns]
        if record.to_act is None:
            hand.showdown = _showdown(record)
            won = zip(table.score, hand.showdown["points"], strict=True)
            table.score = [plain_number(round(before + points, 6)) for before, points in won]
            table.hands_played = hand.number
        hand.save()
        table.played_at = timezone.now()
        table.save()
    return hand


def first_verdict(position: Position, board: Board) -> Verdict:
    # The network blurs finished boards enough to prefer a worse kicker, and a few rollouts take milliseconds.
    if position.board.cards and position.board.count + position.cards_to_place == FULL_BOARD:
        return grade(solver.analyse(solver.SolveRequest(position, rollouts=LAST_STREET_ROLLOUTS)), board)
    return grade(solver.estimate(position), board)


def _play_bots(record: HandRecord, cards: list[int]) -> HandRecord:
    """Until it is the player's turn, or the hand is over. A bot is given its position and nothing else."""

    def choose(seat: int, position: Position) -> Board | None:
        return None if seat == PLAYER else solver.estimate(position, top=1).best.board

    return play_out(record, cards, choose)


def _showdown(record: HandRecord) -> dict[str, Any]:
    shown = {"boards": list(map(str, record.boards)), "in_fantasy": list(record.fantasy)}
    community = {"community": list(map(format_cards, record.community))} if record.community else {}
    return shown | community | {"players": record.showdown(), "points": record.points()}


def _admit(table: Table) -> None:
    access_for(table.owner).require(Feature.TRAINER, table.rules.plan_format)
    TRAINER_MOVES.check(table.owner)


def _dealt(table: Table, *, number: int, button: int, fantasy: list[int]) -> Hand:
    """Unsaved, and played up to the player's first turn."""
    hand = Hand(table=table, number=number, button=button, fantasy=fantasy, prices=table.rules.prices())
    hand.deck = [card_name(card) for card in shuffled_deck(table.rules, secrets.SystemRandom())]
    hand.placed = [str(each.board) for each in _play_bots(hand.record(), hand.cards).turns]
    return hand


def _lock(table: Table) -> None:
    locked = Table.objects.select_for_update(no_key=True)
    table.refresh_from_db(from_queryset=locked, fields=["score", "hands_played"])


def _stale() -> Conflict:
    return Conflict("stale_turn", "That turn has already been played, perhaps in another tab.")
