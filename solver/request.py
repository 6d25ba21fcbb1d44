"""The `solve` request."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Final

from solver.game.board import Board
from solver.game.errors import MalformedInputError
from solver.game.fields import read_choice, read_list, read_object, read_whole
from solver.game.position import POSITION_FIELDS, Position, parse_position
from solver.game.suits import SuitMap, relabel_board

EFFORTS: Final = ("instant", "quick", "standard", "deep")
DEFAULT_EFFORT: Final = "standard"
DEFAULT_SEED: Final = 1
MOST_ROLLOUTS: Final = 1_000_000
MOST_ONLY: Final = 232
MOST_TOP: Final = 1_000_000
MOST_SEED: Final = 2**63 - 1
_FIELDS = ("op", *POSITION_FIELDS, "effort", "only", "rollouts", "top", "seed")


@dataclass(frozen=True)
class SolveRequest:
    position: Position
    effort: str = DEFAULT_EFFORT
    only: tuple[Board, ...] | None = None
    rollouts: int | None = None
    top: int | None = None
    seed: int = DEFAULT_SEED

    def to_json(self) -> dict[str, Any]:
        return self.position.to_json() | {
            "effort": self.effort,
            "only": None if self.only is None else [str(board) for board in self.only],
            "rollouts": self.rollouts,
            "top": self.top,
            "seed": self.seed,
        }

    def canonical(self) -> tuple["SolveRequest", SuitMap]:
        position, suits = self.position.canonical()
        only = self.only and tuple(relabel_board(board, suits) for board in self.only)
        return replace(self, position=position, only=only), suits


def parse_request(request: Mapping[str, Any]) -> SolveRequest:
    """Reads and checks a solve request, without solving it. Raises InputError for a bad one."""
    given = read_object(request, _FIELDS, "A solve request")
    read_choice(given.get("op", "solve"), ["solve"], "op")
    position = parse_position(given)
    effort = read_choice(given.get("effort", DEFAULT_EFFORT), EFFORTS, "effort")
    if effort == "instant" and "rollouts" in given:
        raise MalformedInputError(
            "invalid_field", "effort instant runs no rollouts; leave one of them out.", "rollouts"
        )
    return SolveRequest(
        position,
        effort,
        only=_read_only(given["only"], position) if "only" in given else None,
        rollouts=read_whole(given["rollouts"], "rollouts", 1, MOST_ROLLOUTS) if "rollouts" in given else None,
        top=read_whole(given["top"], "top", 1, MOST_TOP) if "top" in given else None,
        seed=read_whole(given.get("seed", DEFAULT_SEED), "seed", -MOST_SEED, MOST_SEED),
    )


def _read_only(value: object, position: Position) -> tuple[Board, ...]:
    texts = read_list(value, "only", MOST_ONLY)
    if not texts:
        raise MalformedInputError("invalid_field", "only lists no boards; leave it out to judge them all.", "only")
    return tuple(dict.fromkeys(position.parse_placement(text, "only") for text in texts))
