"""Timings and limits of background work, each overridable from the environment."""

import environ

env = environ.Env()

LEASE_SECONDS: float = env.float("SETWISE_LEASE_SECONDS", default=30.0)
SWEEP_SECONDS: float = env.float("SETWISE_SWEEP_SECONDS", default=3.0)
MAX_ATTEMPTS: int = env.int("SETWISE_MAX_ATTEMPTS", default=4)
MAX_SOLVE_SECONDS: float = env.float("SETWISE_MAX_SOLVE_SECONDS", default=120.0)
ENGINE_WAIT_SECONDS: float = env.float("SETWISE_ENGINE_WAIT_SECONDS", default=300.0)

# Derived, so that shift + one chunk < hard limit < lease < visibility timeout always holds.
SHIFT_SECONDS = LEASE_SECONDS / 10
HARD_LIMIT_SECONDS = LEASE_SECONDS * 0.9
VISIBILITY_SECONDS = LEASE_SECONDS * 4

# A worker that has missed this much of its heartbeat is taken for dead.
SILENCE_SECONDS = max(SWEEP_SECONDS * 5, 10.0)
KEEP_BACKGROUND_SOLVES_DAYS = 7
