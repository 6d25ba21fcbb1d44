"""Positions in which a given fault is an easy one to make."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Final

from solver.game.position import Position
from solver.result import Result
from solver.study.grading import Verdict, grade
from solver.study.why import draws, outs, pairs, risks
from solver.study.why.case import Case, Suspect
from solver.study.why.diagnosis import diagnose
from solver.study.why.faults import Fault
from solver.study.why.trials import Trial

NEAREST_MISSES: Final = 5
_NEAREST_OPENINGS: Final = 20  # as the first few differ from the best only in their side cards
_OPENING_SUSPECTS: Final[dict[Fault, list[Callable[[Case], Iterator[Suspect]]]]] = {
    Fault.FOUL: [risks.certain_fouls, risks.likely_fouls, pairs.needless_groups],
    Fault.FLUSH_DRAW: [draws.flushes],
    Fault.STRAIGHT_DRAW: [draws.straights, draws.connectors],
    Fault.LOW_DRAW: [draws.lows, draws.poor_lows],
    Fault.SPLIT_PAIR: [pairs.missed_groups],
    Fault.PAIR_ROW: [pairs.missed_groups],
    Fault.CHASE_FANTASY: [risks.chases],
    Fault.PASS_FANTASY: [risks.passes, pairs.missed_groups, pairs.jokers],
    Fault.DEAD_OUTS: [outs.dead_outs, partial(outs.dead_outs, few=True)],
    Fault.LOST_OUTS: [outs.lost_outs, outs.lost_houses],
    Fault.CROWDED_TOP: [risks.crowded_tops],
    Fault.JOKER: [pairs.jokers],
    Fault.HIGH_CARD: [pairs.high_cards],
}


def tempting_misses(result: Result, most: int = NEAREST_MISSES) -> Iterator[Verdict]:
    """The sets nearest to the best that are graded as misses."""
    verdicts = (grade(result, each.board) for each in result.distinct)
    return islice((verdict for verdict in verdicts if verdict.is_miss), most)


def tempts(result: Result, fault: Fault) -> bool:
    position, misses = result.position, tempting_misses(result)
    if position.kind == "opening":
        misses = (each for each in tempting_misses(result, _NEAREST_OPENINGS) if _is_suspected(position, each, fault))
    return any(diagnose(position, verdict).fault == fault for verdict in misses)


def _is_suspected(position: Position, verdict: Verdict, fault: Fault) -> bool:
    """Far quicker than a diagnosis, as it runs no test."""
    case = Case(Trial(position, verdict.yours.board, verdict.best.board), verdict)
    return any(suspect.fault == fault for kind in _OPENING_SUSPECTS.get(fault, ()) for suspect in kind(case))
