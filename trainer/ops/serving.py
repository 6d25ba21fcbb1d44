"""The web application, ready for its first request."""

import gc

from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

import solver

OBJECTS_BETWEEN_COLLECTIONS = 20_000  # Python's 700 would stop every request several times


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
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    return application
