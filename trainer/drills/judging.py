"""Finding the figures for a player's set, and having it rolled out when there are only estimates."""

from typing import Any

from django.db import transaction

import solver
from solver.game.board import Board
from solver.game.cards import format_cards
from solver.game.notation import parse_board
from trainer.drills.models import Rollout, Spot
from trainer.libraries import figures
from trainer.libraries import services as libraries
from trainer.solves import services as solves
from trainer.solves.models import Queue, Solve

Candidate = dict[str, Any]

PURPOSE = "drill-rollout"
# Free rollouts share the workers with paid solves; a player's further sets wait their turn.
MOST_QUEUED_ROLLOUTS = 3


def judge(spot: Spot, board_text: str) -> tuple[Candidate, Candidate]:
    """The player's set and the best one, in the spot's suits. Raises InputError for an illegal set."""
    board = spot.position.parse_placement(board_text)
    yours, best = figures.judge(spot.opening, str(board)) if spot.opening else _judge_alone(spot, board)
    is_best = _shape(spot, best) == spot.position.representative(board)
    discard = format_cards(spot.position.hand & ~board.cards)
    yours = yours | {"board": str(board), "discard": discard, "same_as": None, "loss": max(0.0, yours["loss"])}
    return yours, yours if is_best else best


def _judge_alone(spot: Spot, board: Board) -> tuple[Candidate, Candidate]:
    shape = spot.position.representative(board)
    best = spot.candidates[0]
    listed = _find(spot, spot.candidates, shape)
    if listed and listed["method"] != "estimate":
        return listed, best
    rolled_out = spot.rollouts.filter(board=str(shape)).first()
    if rolled_out and rolled_out.yours and rolled_out.best:
        return rolled_out.yours, rolled_out.best
    if listed:
        return listed, best
    return _pair(spot, solver.solve(_pair_request(spot, str(shape)) | {"effort": "instant"}), str(shape))


def is_waiting(spot: Spot, board: str) -> bool:
    """Whether a worker is already to bring figures for this set."""
    return bool(spot.solve_id) or spot.rollouts.filter(board=board, solve__isnull=False).exists()


@transaction.atomic(savepoint=False)
def ask_for_rollout(*, spot: Spot, board: str, owner: Any) -> None:
    """Queues a free rollout of this set beside the best, unless its figures are already on their way."""
    queued = Solve.objects.filter(owner=owner, purpose=PURPOSE).unfinished()
    if queued.count() >= MOST_QUEUED_ROLLOUTS or is_waiting(spot, board):
        return
    rollout, created = Rollout.objects.get_or_create(spot=spot, board=board)
    if created:
        request = figures.rollout_request(spot.opening, board) if spot.opening else _pair_request(spot, board)
        rollout.solve = solves.enqueue(request=request, purpose=PURPOSE, owner=owner, queue=Queue.BULK)
        rollout.save(update_fields=["solve"])


def keep_rollout(rollout: Rollout, result: dict[str, Any] | None) -> None:
    """Stores a finished rollout where `judge` finds it: in the library if there is one, so that everyone gains."""
    spot = rollout.spot
    if result and spot.opening:
        libraries.store_rollout(opening=spot.opening, result=result)
    if result and not spot.opening:
        rollout.yours, rollout.best = _pair(spot, result, rollout.board)
        rollout.solve = None
        rollout.save()
    else:
        rollout.delete()


def _pair_request(spot: Spot, board: str) -> dict[str, Any]:
    return dict(spot.request, only=[spot.candidates[0]["board"], board])


def _pair(spot: Spot, result: dict[str, Any], board: str) -> tuple[Candidate, Candidate]:
    listed = result["candidates"]
    yours = _find(spot, listed, spot.position.representative(spot.position.parse_placement(board)))
    if yours is None:
        raise LookupError(f"The solver's reply leaves out {board}.")
    return yours, listed[0]


def _find(spot: Spot, candidates: list[Candidate], shape: Board) -> Candidate | None:
    return next((candidate for candidate in candidates if _shape(spot, candidate) == shape), None)


def _shape(spot: Spot, candidate: Candidate) -> Board:
    return spot.position.representative(parse_board(candidate["board"], spot.position.rules.format))
