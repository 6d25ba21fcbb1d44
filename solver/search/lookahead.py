"""Looking one street ahead, which mends most of the network's mistakes for a few milliseconds' work.

The plausible placements are played on through the player's next turn and valued there; near the end of the hand they
are simply rolled out. A first round looks at many, and a second at the few that are still close.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray

from solver.game.board import Board
from solver.game.position import Position
from solver.search.efforts import look_ahead_work, point_scale, rollout_work
from solver.search.judges import StreetJudge
from solver.search.rollouts import FOULS_SEEN, PARTS

Floats = NDArray[np.float64]

LOOK_WORK: Final = {"opening": 7_000, "street": 11_000}  # an opening has 232 sets to write up too
_LAST_STREET_WORK: Final = 3_000
_MARGIN: Final = 4.0  # points behind the network's favourite, times the game's scale
_MOST: Final = 12
FINALISTS: Final = 4
_FIRST_ROUND_SHARE: Final = 0.45
_FEWEST_SAMPLES: Final = 3
_USUAL_MISTAKE: Final = 0.35  # of the network, times the game's scale; a noisier correction than this is shrunk
_USUAL_NEXT_STREET_MISTAKE: Final = 0.18  # the part of it that one more street brings to light
_TURNS_ROLLED_OUT: Final = 2


def _turns_left(position: Position) -> int:
    return len(position.rules.format.street_counts) - position.street - 2


def _samples_afforded(position: Position, boards: int, share: float) -> int:
    turns = _turns_left(position)
    work = LOOK_WORK[position.kind] if turns else _LAST_STREET_WORK
    return int(work * share / (rollout_work if turns <= _TURNS_ROLLED_OUT else look_ahead_work)(position, boards))


def worth_a_look(position: Position, values: Sequence[float]) -> int:
    """How many placements get a look, given the network's values, best first."""
    most = min(_samples_afforded(position, 1, _FIRST_ROUND_SHARE) // _FEWEST_SAMPLES, _MOST)
    least = values[0] - _MARGIN * point_scale(position)
    return max(sum(value >= least for value in values[:most]), min(len(values), FINALISTS))


def corrections(judge: StreetJudge, boards: Sequence[Board], opinions: Floats, seed: int) -> Floats:
    """What to add to the network's `opinions` (boards, parts and rates). A last row is for the boards not given."""
    position = judge.position
    to_the_end = _turns_left(position) <= _TURNS_ROLLED_OUT
    sample = judge.samples if to_the_end else judge.next_street
    doubt = (_USUAL_MISTAKE if to_the_end else _USUAL_NEXT_STREET_MISTAKE) * point_scale(position)

    def errors_of(field: list[int], share: float, first: int) -> Floats:
        count = max(_samples_afforded(position, len(field), share), _FEWEST_SAMPLES)
        return sample([boards[at] for at in field], seed, first, count)[..., :FOULS_SEEN] - opinions[field]

    def apart(errors: Floats, field: list[int]) -> Floats:
        """Shared cards move all placements alike, so gaps are known far better than the level."""
        return _shrunk(errors - errors[:, field].mean(axis=1, keepdims=True), doubt, blunders=to_the_end)

    field = list(range(len(boards)))
    errors = errors_of(field, _FIRST_ROUND_SHARE if len(boards) > FINALISTS else 1, 0)
    found = apart(errors, field)
    if len(boards) > FINALISTS:
        field = np.argsort(-(opinions + found)[:, :PARTS].sum(axis=1), kind="stable")[:FINALISTS].tolist()
        found = apart(errors, field)
        errors = np.concatenate([errors[:, field], errors_of(field, 1 - _FIRST_ROUND_SHARE, len(errors))])
        found[field] = apart(errors, list(range(FINALISTS)))
    usual = found[np.argsort(found[:, :PARTS].sum(axis=1), kind="stable")[(len(found) - 1) // 2]]
    level = _shrunk(errors.mean(axis=1, keepdims=True) + usual, doubt, blunders=False) - usual
    return np.asarray(np.vstack([found, usual]) + level)


def _shrunk(errors: Floats, doubt: float, blunders: bool = True) -> Floats:
    """The means of (samples, boards, columns), shrunk for their noise, but for `blunders` that stand out from it."""
    points = errors[..., :PARTS].sum(axis=2)
    noise = points.var(axis=0, ddof=1) / len(points)
    trust = 1 / (1 + noise / np.maximum(doubt**2, blunders * points.mean(axis=0) ** 2 - noise))
    return np.asarray(errors.mean(axis=0) * trust[:, None])
