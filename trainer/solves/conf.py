"""Timings and limits of background work, each overridable from the environment."""

import math
import os

from trainer.core.errors import Refusal


def _positive(name: str, default: float) -> float:
    text = os.environ.get(name, "").strip()
    try:
        value = float(text or default)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise Refusal("bad_setting", f"{name} must be a number above zero, not {text!r}.")
    return value


LEASE_SECONDS = _positive("SETWISE_LEASE_SECONDS", 30)
SWEEP_SECONDS = _positive("SETWISE_SWEEP_SECONDS", 3)
MAX_ATTEMPTS = math.ceil(_positive("SETWISE_MAX_ATTEMPTS", 4))
MAX_SOLVE_SECONDS = _positive("SETWISE_MAX_SOLVE_SECONDS", 120)
ENGINE_WAIT_SECONDS = _positive("SETWISE_ENGINE_WAIT_SECONDS", 300)

# Derived, so that shift + one chunk < hard limit < lease < visibility timeout always holds.
SHIFT_SECONDS = LEASE_SECONDS / 10
HARD_LIMIT_SECONDS = LEASE_SECONDS * 0.9
VISIBILITY_SECONDS = LEASE_SECONDS * 4

# A worker that has missed this much of its heartbeat is taken for dead.
SILENCE_SECONDS = max(SWEEP_SECONDS * 5, 10.0)
KEEP_BACKGROUND_SOLVES_DAYS = 7
