"""Every route of the project."""

import re
from contextlib import contextmanager

from django.core.cache import cache
from django.db import transaction
from django.urls import URLResolver, get_resolver

PARAMETER = re.compile(r"([\w-]+)/(?:\{(\w+)\}|<(?:\w+:)?(\w+)>)")


def routes(resolver=None, prefix=""):
    """(pattern, view) for each route."""
    for entry in (resolver or get_resolver()).url_patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern), entry.callback


def page_routes():
    ours = (route for route, view in routes() if view.__module__.startswith("trainer."))
    return sorted(f"/{route}" for route in ours if not route.startswith("api/"))


@contextmanager
def undone():
    """Leaves the database and the rate limits as they were, so that each request meets the same world."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    cache.clear()
