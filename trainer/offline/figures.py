"""Every legal set of a hand, graded and worded here, so that a device only looks its set up."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Final

from solver import Candidate
from solver.game.board import Board
from solver.game.suits import relabel_board
from solver.study import grading
from solver.study.grading import Verdict
from solver.study.why import settled
from trainer.accounts.models import User
from trainer.analysis.models import UNSURE, Analysis
from trainer.drills import reviews
from trainer.drills.models import Question
from trainer.offline.tickets import KEY_CHARACTERS
from trainer.solves import refining
from trainer.ui import numbers
from trainer.ui.parts import parts_of, rates_of

REMEMBERED_SHEETS: Final = 400  # an opening's takes 90 kB, and a later street's a tenth of that


def may_be_stored(user: User, questions: Sequence[Question]) -> list[bool]:
    """Not those of homework, a saved hand or Fantasyland: such a set is graded when it is uploaded."""
    keys = [question.spot.key for question in questions]
    saved = set(reviews.reviews_of(user, saved=True).filter(key__in=keys).values_list("key", flat=True))
    return [
        not (each.item is not None or each.spot.withheld or each.position.in_fantasy or each.spot.key in saved)
        for each in questions
    ]


def name_of(question: Question) -> str:
    """It changes when a solve replaces the hand's estimates, or a restore gives its id to other cards."""
    spot = question.spot
    return f"{spot.pk}-{spot.key[:KEY_CHARACTERS]}.{question.suit_map}.{spot.analysis_id}"


def sheet(question: Question) -> dict[str, Any]:
    """`lines` names the rows of the breakdown, and each set's `cells` and `gaps` follow it."""
    analysis = question.spot.analysis
    lines, boards, entries = _graded(analysis, analysis.identity, analysis.refinements.exclude(analysis=None).count())
    suits = analysis.position.suits_onto(question.spot.position)
    shown = [relabel_board(relabel_board(board, suits), question.suits) for board in boards]
    sets = dict(zip(map(key_of, shown), json.loads(entries), strict=True))
    return {"name": name_of(question), "lines": lines, "best": str(shown[0]), "sets": sets}


@lru_cache(maxsize=REMEMBERED_SHEETS)
def _graded(analysis: Analysis, identity: str, refinements: int) -> tuple[list[list[str]], list[Board], str]:
    """Best first, in the analysis's suits. The last two arguments name its figures, and text keeps them small."""
    result = grading.with_parts(refining.figures(analysis))
    parts, rates = parts_of(*result.candidates), rates_of(result.best, in_fantasy=False)

    def cells(figures: Candidate) -> list[str]:
        return [
            *(numbers.points(getattr(figures, part.key)) for part in parts),
            numbers.points(figures.ev) + _margin(figures.ci95),
            *(numbers.percent(getattr(figures, key)) for key, _ in rates),
        ]

    def entry(verdict: Verdict) -> dict[str, Any]:
        shown = settled(result.position, verdict)
        yours, best = shown.yours, shown.best
        gaps = [(getattr(yours, part.key) or 0) - (getattr(best, part.key) or 0) for part in parts]
        return {
            "grade": verdict.grade.value if verdict.sure else UNSURE,
            "loss": verdict.loss,
            "miss": verdict.is_miss,
            "provisional": not verdict.sure,
            "words": _in_words(verdict),
            "cells": cells(yours),
            "gaps": [] if yours.is_twin_of(best) else [numbers.points(gap) for gap in (*gaps, -verdict.loss)],
        }

    lines = [
        *([part.label, f"swatch nowrap series-{part.series}", ""] for part in parts),
        ["EV", "", "total"],
        *([label, "", "muted"] for _, label in rates),
    ]
    boards = [each.board for each in result.candidates]
    return lines, boards, json.dumps([entry(grading.judge(result, board, work=0)) for board in boards])


def key_of(board: Board) -> str:
    return "/".join("".join(sorted(row.split())) for row in str(board).split("/"))


def _margin(ci95: float | None) -> str:
    return f" ±{numbers.amount(ci95)}" if ci95 else ""


def _in_words(verdict: Verdict) -> str:
    yours = verdict.yours
    if not verdict.sure:
        return ""
    if yours.is_estimate:
        is_best = verdict.grade == grading.Grade.BEST
        return "By estimate" if is_best else f"About {numbers.amount(verdict.loss, 1)} points lost"
    if yours.board == verdict.best.board:
        return "No points lost"
    gap = numbers.amount(verdict.loss) + _margin(yours.loss_ci95)
    return f"Tied: {gap} behind" if yours.tied else f"{gap} points lost"
