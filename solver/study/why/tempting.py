"""Positions in which a given fault is an easy one to make."""

from collections.abc import Iterator
from itertools import islice
from typing import Final

from solver.result import Result
from solver.study.grading import Verdict, grade
from solver.study.why.diagnosis import diagnose
from solver.study.why.faults import Fault

TEMPTING_MISSES: Final = 5  # beyond the best few misses, a set is one that nobody would play


def tempting_misses(result: Result) -> Iterator[Verdict]:
    """The sets nearest to the best that are graded as misses."""
    verdicts = (grade(result, each.board) for each in result.distinct)
    return islice((verdict for verdict in verdicts if verdict.is_miss), TEMPTING_MISSES)


def tempts(result: Result, fault: Fault) -> bool:
    return any(diagnose(result.position, verdict).fault == fault for verdict in tempting_misses(result))
