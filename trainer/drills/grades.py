"""From points lost to a grade."""

from collections.abc import Mapping
from typing import Any

from django.db import models


class Grade(models.TextChoices):
    BEST = "best"
    GOOD = "good"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


# A set earns the first grade whose limit its loss is under.
LIMITS = {Grade.BEST: 0.05, Grade.GOOD: 0.25, Grade.INACCURACY: 0.75, Grade.MISTAKE: 2.0}
MISSES = (Grade.INACCURACY, Grade.MISTAKE, Grade.BLUNDER)


def grade_of(candidate: Mapping[str, Any]) -> Grade:
    if candidate.get("tied"):
        return Grade.BEST
    return next((grade for grade, limit in LIMITS.items() if candidate["loss"] < limit), Grade.BLUNDER)
