"""A player's misses, added up by their diagnosis."""

import logging
import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from statistics import fmean, variance
from typing import Any, NamedTuple

from django.db.models import QuerySet

from solver.study.why import Diagnosis, Fault, diagnose
from trainer.drills.models import AWAITS_DIAGNOSIS, Answer

FEWEST_DECISIONS = 20
FEWEST_HANDS = 3  # different ones: a hand that is missed at every review is no pattern
MOST_LEAKS = 6
MOST_EXAMPLES = 3
MOST_STRETCHES = 8
DIAGNOSED_AT_ONCE = 200
_Z_95 = 1.96

logger = logging.getLogger(__name__)


class _Try(NamedTuple):
    id: int
    spot_id: int
    day: date
    fault: str
    loss: float
    row_loss: float | None
    royalty_loss: float | None
    fantasy_loss: float | None


def leaks_in(first_tries: QuerySet[Answer], *, examples: bool = False) -> list[dict[str, Any]]:
    """The costliest first, from first tries that run from the newest. `examples` are for the player's own eyes."""
    tries = [_Try(*row) for row in first_tries.values_list(*_Try._fields)][::-1]
    misses = defaultdict(list)
    for tried in tries if len(tries) >= FEWEST_DECISIONS else ():
        if tried.fault not in ("", Fault.OTHER):
            misses[Fault(tried.fault)].append(tried)
    patterns = [fault for fault, found in misses.items() if len({each.spot_id for each in found}) >= FEWEST_HANDS]
    patterns = sorted(patterns, key=lambda fault: -sum(each.loss for each in misses[fault]))[:MOST_LEAKS]
    costliest = {fault: _costliest(misses[fault]) if examples else [] for fault in patterns}
    answers = Answer.objects.in_bulk([pk for chosen in costliest.values() for pk in chosen])
    return [
        _figures(fault, misses[fault], len(tries))
        | _trend(fault, tries)
        | {"examples": [_example(answers[pk]) for pk in costliest[fault] if pk in answers]}
        for fault in patterns
    ]


def _figures(fault: Fault, misses: Sequence[_Try], decisions: int) -> dict[str, Any]:
    return {
        "fault": fault.value,
        "habit": fault.value,
        "topic": "",
        "title": fault.habit,
        "misses": len(misses),
        "decisions": decisions,
        "cost": sum(each.loss for each in misses),
        "row_points": -sum(each.row_loss or 0 for each in misses),
        "royalty_net": -sum(each.royalty_loss or 0 for each in misses),
        "fantasy_net": -sum(each.fantasy_loss or 0 for each in misses),
    }


def _trend(fault: Fault, tries: Sequence[_Try]) -> dict[str, Any]:
    """Points lost to a fault per 100 decisions: over equal stretches, and in the later half against the earlier."""
    costs = [100 * each.loss * (each.fault == fault) for each in tries]
    count = min(len(tries) // FEWEST_DECISIONS, MOST_STRETCHES)
    ends = [len(tries) * (stretch + 1) // count for stretch in range(count)]
    earlier, later = costs[: len(costs) // 2], costs[len(costs) // 2 :]
    change = fmean(later) - fmean(earlier)
    noise = _Z_95 * math.sqrt(variance(earlier) / len(earlier) + variance(later) / len(later))
    return {
        "trend": [
            {"day": tries[end - 1].day, "rate": fmean(costs[start:end])}
            for start, end in zip([0, *ends], ends, strict=False)
        ],
        "rate": fmean(later),
        "change": change if abs(change) > noise else None,
    }


def _costliest(misses: Sequence[_Try]) -> list[int]:
    """One answer for each of the costliest hands."""
    worst = {each.spot_id: each for each in sorted(misses, key=lambda each: each.loss)}
    return [each.id for each in sorted(worst.values(), key=lambda each: -each.loss)[:MOST_EXAMPLES]]


def _example(answer: Answer) -> dict[str, Any]:
    return {"answer": answer.pk, "hand": answer.sorted_hand, "loss": answer.loss, "text": answer.diagnosis.text}


def diagnose_earlier() -> None:
    """Gives some of the misses that have no diagnosis theirs, the newest first. Nothing else of them changes."""
    for answer in Answer.objects.filter(AWAITS_DIAGNOSIS).order_by("-id")[:DIAGNOSED_AT_ONCE]:
        try:
            diagnosis = diagnose(answer.position, answer.verdict)
        except Exception:  # one unreadable answer must not hold up all that are older
            logger.exception("Answer %s could not be diagnosed", answer.pk)
            diagnosis = Diagnosis(fault=Fault.OTHER, text="")
        answer.diagnosis = diagnosis
        # Unless rollouts have graded it again meanwhile.
        unchanged = Answer.objects.filter(AWAITS_DIAGNOSIS, pk=answer.pk)
        unchanged.update(fault=answer.fault or Fault.OTHER, diagnosed=answer.diagnosed)
