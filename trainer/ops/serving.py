"""The web application, ready for its first request."""

import gc

from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

import solver

# Python's own would stop every request several times. Higher ones would stop a few for long.
COLLECTING_THRESHOLDS = (5_000, 1, 200)


def warmed_application() -> WSGIHandler:
    """Load every kernel too, compiling it if need be."""
    solver.warm_up()
    return loaded_application()


def loaded_application() -> WSGIHandler:
    """Load every view now, so that no player waits for one."""
    from trainer.wsgi import application

    reverse("ops:healthz")
    # A full collection of all that is now loaded would stall every request for a tenth of a second.
    gc.collect()
    gc.freeze()
    gc.set_threshold(*COLLECTING_THRESHOLDS)
    return application
