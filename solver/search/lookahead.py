"""Looking one street ahead, which mends most of the network's mistakes for a few milliseconds' work.

The plausible placements are played on through the player's next turn and valued there, or simply rolled out. A first
round looks at many and a second at the best few. Further rounds go only to those that the noise could still put first.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray

from solver.game.board import Board
from solver.game.position import Position
from solver.policy.room import is_familiar
from solver.search.efforts import look_ahead_work, point_scale, rollout_work
from solver.search.judges import StreetJudge
from solver.search.rollouts import FOULS_SEEN, PARTS

Floats = NDArray[np.float64]

ROUND_WORK: Final = {"opening": 3_500, "street": 5_000}  # an opening has 232 sets to write up too
_LAST_STREET_WORK: Final = 1_200
_MOST_ROUNDS: Final = 6
_TURNS_ROLLED_OUT: Final = {3: 1, 1: 4}  # by the cards drawn
_MARGIN: Final = 4.0  # points behind the network's favourite, times the game's scale
_MOST: Final = 12
FINALISTS: Final = 4
_FEWEST_SAMPLES: Final = 3
_CLEARLY_BEHIND: Final = 1.5  # standard errors
_NOT_WORTH_SPLITTING: Final = 0.05  # points, times the game's scale
# The network's usual mistake that a look brings to light, over the game's scale. A noisier correction is shrunk.
_USUAL_MISTAKES: Final = {"opening": 0.14, "street": 0.3}
_MULTIWAY: Final = 1.4  # times the mistakes, as each of fewer live cards matters more; and so times the work
_POOLED_SAMPLES: Final = 4  # a few samples say little of their own spread, so the field's counts as so many more
_STANDS_OUT: Final = 2  # standard errors


def _is_rolled_out(position: Position) -> bool:
    """Until late in a hand, the network one street on is a steadier judge than a few rollouts.

    It has blind spots, though, in a room unlike any that it learnt, and where it does not count endings. Heads-up,
    rollouts are cheap enough to take over from it a turn sooner.
    """
    well_judged = is_familiar(position.rules) and position.rules.format.place_cards > 1
    sooner = len(position.opponents) == 1 and not well_judged
    return position.turns_left <= _TURNS_ROLLED_OUT[position.rules.format.draw_cards] + sooner


def _difficulty(position: Position) -> float:
    return _MULTIWAY if len(position.opponents) > 1 else 1


def _samples_afforded(position: Position, boards: int) -> int:
    work = (ROUND_WORK[position.kind] if position.turns_left else _LAST_STREET_WORK) * _difficulty(position)
    return int(work / (rollout_work if _is_rolled_out(position) else look_ahead_work)(position, boards))


def worth_a_look(position: Position, values: Sequence[float]) -> int:
    """How many placements get a look, given the network's values, best first."""
    most = min(_samples_afforded(position, 1) // _FEWEST_SAMPLES, _MOST)
    least = values[0] - _MARGIN * point_scale(position)
    return max(sum(value >= least for value in values[:most]), min(len(values), FINALISTS))


def corrections(judge: StreetJudge, boards: Sequence[Board], opinions: Floats, seed: int) -> Floats:
    """What to add to the network's `opinions` (boards, parts and rates). A last row is for the boards not given."""
    position, scale = judge.position, point_scale(judge.position)
    sample = judge.samples if _is_rolled_out(position) else judge.next_street
    doubt = _USUAL_MISTAKES[position.kind] * scale * _difficulty(position)
    field, found = np.arange(len(boards)), np.zeros_like(opinions)
    errors = np.zeros((0, *opinions.shape))
    for number in range(_MOST_ROUNDS):
        count = max(_samples_afforded(position, len(field)), _FEWEST_SAMPLES)
        samples = sample([boards[at] for at in field.tolist()], seed, len(errors), count)[..., :FOULS_SEEN]
        errors = np.concatenate([errors, samples - opinions[field]])
        # Shared cards move all placements alike, so gaps are known far better than the level.
        found[field] = found[field].mean(axis=0) + _shrunk(errors - errors.mean(axis=1, keepdims=True), doubt)
        level = errors.mean(axis=1, keepdims=True) - found[field].mean(axis=0)
        worth = _points(opinions + found)[field]
        kept = np.argsort(-worth, kind="stable")[:FINALISTS]
        if number:
            kept = _contenders(kept, worth, _points(errors), _NOT_WORTH_SPLITTING * scale)
        if len(kept) < 2:
            break
        field, errors = field[kept], errors[:, kept]
    usual = found[np.argsort(_points(found), kind="stable")[(len(found) - 1) // 2]]
    return np.asarray(np.vstack([found, usual]) + _shrunk(level + usual, doubt) - usual)


def _points(columns: Floats) -> Floats:
    return np.asarray(columns[..., :PARTS].sum(axis=-1))


def _contenders(ranking: NDArray[np.intp], worth: Floats, points: Floats, slack: float) -> NDArray[np.intp]:
    """The leader, and those that the noise in `points` (samples, boards) could put more than `slack` ahead of it."""
    leader = ranking[0]
    noise = (points[:, ranking] - points[:, [leader]]).std(axis=0, ddof=1) / len(points) ** 0.5
    return ranking[(ranking == leader) | (worth[ranking] + _CLEARLY_BEHIND * noise > worth[leader] + slack)]


def _shrunk(errors: Floats, doubt: float) -> Floats:
    """The means of (samples, boards, columns), shrunk for their noise, but for blunders that stand out from it."""
    points = _points(errors)
    spread = points.var(axis=0, ddof=1)
    noise = (spread + (spread.mean() - spread) * _POOLED_SAMPLES / (_POOLED_SAMPLES + len(points))) / len(points)
    trust = 1 / (1 + noise / np.maximum(doubt**2, points.mean(axis=0) ** 2 - _STANDS_OUT**2 * noise))
    return np.asarray(errors.mean(axis=0) * trust[:, None])
