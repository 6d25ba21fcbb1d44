"""The web application, ready for its first request."""

import gc

from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

import solver


def warmed_application() -> WSGIHandler:
    """Load every view and kernel now, so that no player waits for them."""
    from trainer.wsgi import application

    reverse("ops:healthz")
    solver.warm_up()
    # A full collection of all that is now loaded would stall every request for a tenth of a second.
    gc.collect()
    gc.freeze()
    return application
