"""The solver's instant effort, as the bots' play and as the verdict on the player's."""

from collections.abc import Mapping
from typing import Any, Final

import solver
from solver.game.board import FULL_BOARD
from solver.game.position import Position
from trainer.tables.deal import PLAYER, Deal

LAST_STREET_ROLLOUTS: Final = 64


def play_bots(deal: Deal) -> None:
    """Until it is the player's turn, or the hand is over."""
    while deal.to_act not in (PLAYER, None):
        deal.place(_instant(deal.position(), top=1)["candidates"][0]["board"])


def judge(position: Position, board: str) -> dict[str, Any]:
    """The candidates `yours` and `best`. `board` is in the solver's own notation."""
    if position.board.cards and position.board.count + position.cards_to_place == FULL_BOARD:
        # The network blurs finished boards enough to prefer a worse kicker, and these take a few milliseconds.
        result = solver.solve(position.to_json() | {"rollouts": LAST_STREET_ROLLOUTS})
    else:
        result = _instant(position)
    if figures := yours_and_best(result, board):
        return figures
    # Fantasyland lists only its best few settings.
    figures = yours_and_best(_instant(position, only=[result["candidates"][0]["board"], board]), board)
    assert figures is not None
    return figures


def yours_and_best(result: Mapping[str, Any], board: str) -> dict[str, Any] | None:
    yours = next((each for each in result["candidates"] if each["board"] == board), None)
    return {"yours": yours, "best": result["candidates"][0]} if yours else None


def _instant(position: Position, **options: Any) -> dict[str, Any]:
    return solver.solve(position.to_json() | {"effort": "instant", **options})
