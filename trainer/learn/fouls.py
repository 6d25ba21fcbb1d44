"""The warning before a set that is certain to foul."""

from solver.game.board import MIDDLE, ROW_NAMES, Board
from solver.game.cards import deck
from solver.game.position import Position
from solver.study.why.rows import lost_race, must_foul


def live_cards(position: Position) -> int:
    return deck(position.rules.format.jokers) & ~position.seen


def foul_warning(position: Position, board: Board) -> str:
    """Empty unless the set must foul and another need not."""
    game, live = position.rules.format, live_cards(position)
    if game.is_taiwanese or not must_foul(game, board, live):
        return ""
    if not position.in_fantasy and all(must_foul(game, other, live) for other in position.placements()):
        return ""
    if race := lost_race(game, board, live):
        upper, lower = (ROW_NAMES[row] for row in race)
        return f"This set is certain to foul: your {upper} will beat your {lower}."
    return (
        f"This set is certain to foul: your {ROW_NAMES[MIDDLE]} must be ten high or lower, with no pair, "
        "straight or flush."
    )
