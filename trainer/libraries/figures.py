"""A stored opening's figures, in whichever suits it is shown."""

import struct
from typing import Any

from solver.game.suits import SAME_SUITS, SuitMap, invert, relabel_board
from solver.request import MOST_ROLLOUTS
from trainer.libraries.models import Opening
from trainer.libraries.records import Figures, SolvedOpening, figure_names

_ESTIMATE = struct.Struct("<i")


def pack_estimates(estimates: list[int]) -> bytes:
    return struct.pack(f"<{len(estimates)}i", *estimates)


def solved(opening: Opening) -> SolvedOpening:
    """Costs one query, or none where `candidates` were prefetched."""
    position = opening.position
    names = figure_names(position.rules)  # PostgreSQL reorders a JSON object's keys
    return SolvedOpening(
        position,
        {
            position.parse_placement(candidate.board): {name: candidate.figures[name] for name in names}
            for candidate in opening.candidates.all()
        },
        [estimate for (estimate,) in _ESTIMATE.iter_unpack(opening.estimates)],
        opening.engine,
        opening.effort,
        opening.seed,
        opening.notes,
    )


def result_of(opening: Opening, suits: SuitMap | None = None, *, estimates: bool = True) -> dict[str, Any]:
    """A solver's reply for the opening. `suits` maps the stored suits onto those shown."""
    result = solved(opening).to_result(suits or SAME_SUITS, estimates=estimates)
    return result | {"imported": opening.library.is_imported}


def judge(opening: Opening, board_text: str, suits: SuitMap | None = None) -> tuple[Figures, Figures]:
    """The candidates for a player's set and for the best. Raises InputError for an illegal set."""
    suits = suits or SAME_SUITS
    record = solved(opening)
    board = relabel_board(record.position.relabel(suits).parse_placement(board_text), invert(suits))
    is_best = record.position.representative(board) == record.best_board
    return record.candidate(board, suits), record.candidate(board if is_best else record.best_board, suits)


def rollout_request(opening: Opening, board_text: str, suits: SuitMap | None = None) -> dict[str, Any]:
    """The solve that measures a set as well as the best was measured, on the same deals."""
    suits = suits or SAME_SUITS
    record = solved(opening)
    board = relabel_board(record.position.relabel(suits).parse_placement(board_text), invert(suits))
    only = [str(record.best_board), str(record.position.representative(board))]
    request = opening.request() | {"only": only, "seed": opening.seed}
    if opening.library.is_imported:  # a file must not decide how much free work is done
        return request | {"effort": "standard"}
    return request | {"effort": opening.effort, "rollouts": min(record.best["rollouts"], MOST_ROLLOUTS)}
