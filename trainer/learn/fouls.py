"""The warning before a set that is certain to foul."""

from solver.game.board import Board
from solver.game.position import Position
from solver.game.prospects import must_foul
from solver.study.why.fouls import why_it_must


def foul_warning(position: Position, board: Board) -> str:
    """Empty unless the set must foul and another need not."""
    game, live = position.rules.format, position.unseen
    if game.is_taiwanese or not must_foul(game, board, live):
        return ""
    if not position.in_fantasy and all(must_foul(game, other, live) for other in position.placements()):
        return ""
    return f"This set is certain to foul: {why_it_must(game, board, live)}."
