"""Positions in which a given fault is an easy one to make."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Final

from solver.api import estimate
from solver.game.position import Position
from solver.game.reachable import hidden_discards
from solver.result import Result
from solver.study.grading import LIMITS, Grade, Verdict, grade, judge
from solver.study.why.diagnosis import diagnose, suspected
from solver.study.why.faults import Fault

NEAREST_MISSES: Final = 5
_NEAREST_OPENINGS: Final = 20  # as the first few differ from the best only in their side cards


def tempting_misses(result: Result, most: int = NEAREST_MISSES) -> Iterator[Verdict]:
    """The sets nearest to the best that are graded as misses."""
    verdicts = (grade(result, each.board) for each in result.distinct)
    return islice((verdict for verdict in verdicts if verdict.is_miss), most)


def _unread(position: Position) -> Iterator[Verdict]:
    """The best set for one who takes no notice of the discards, if it is a miss."""
    if any(hidden_discards(position)):
        read, board = estimate(position), estimate(replace(position, reads=False)).best.board
        if grade(read, board).loss >= LIMITS[Grade.GOOD] and (verdict := judge(read, board)).is_miss:
            yield verdict


def tempts(result: Result, fault: Fault) -> bool:
    position, misses = result.position, tempting_misses(result)
    if position.in_fantasy and fault == Fault.FOUL:
        return True  # no set that the search lists fouls, and any Fantasyland can be set so that it does
    if fault == Fault.MISREAD:
        misses = _unread(position)
    elif position.kind == "opening":
        misses = (each for each in tempting_misses(result, _NEAREST_OPENINGS) if fault in suspected(position, each))
    return any(diagnose(position, verdict).fault == fault for verdict in misses)
