"""Timings and limits of background work."""

from django.conf import settings

LEASE_SECONDS = settings.LEASE_SECONDS
SWEEP_SECONDS = settings.SWEEP_SECONDS
MAX_ATTEMPTS = settings.MAX_ATTEMPTS
MAX_SOLVE_SECONDS = settings.MAX_SOLVE_SECONDS
ENGINE_WAIT_SECONDS = settings.ENGINE_WAIT_SECONDS

# Derived, so that shift + one chunk < hard limit < lease < visibility timeout always holds.
SHIFT_SECONDS = LEASE_SECONDS / 10
HARD_LIMIT_SECONDS = LEASE_SECONDS * 0.9
VISIBILITY_SECONDS = LEASE_SECONDS * 4

# A worker that has missed this much of its heartbeat is taken for dead.
SILENCE_SECONDS = max(SWEEP_SECONDS * 5, 10.0)
KEEP_BACKGROUND_SOLVES_DAYS = 7
