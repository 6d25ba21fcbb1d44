"""Lets the operator's command work the queue itself, beside any workers that are running."""

import logging
import threading
from collections.abc import Iterator

from django.db import DatabaseError, connection

from trainer.libraries.generation import State
from trainer.libraries.models import Library
from trainer.solves import sweeper
from trainer.solves.worker import work_until_idle

logger = logging.getLogger(__name__)

_PAUSE_SECONDS = 0.5


def work_on(library: Library, *, threads: int) -> Iterator[int]:
    """Yields how many openings are solved, until none is still to come."""
    finished = threading.Event()
    for _ in range(threads):
        # Daemons, so that Ctrl-C ends at once. The chunks they held are taken back when their leases lapse.
        threading.Thread(target=_work, args=[finished], daemon=True).start()
    try:
        while not finished.wait(_PAUSE_SECONDS):
            sweeper.sweep()
            to_come = library.planned.filter(state__in=[State.WAITING, State.SOLVING]).exists()
            library.refresh_from_db(fields=["size"])
            yield library.size
            if not to_come:
                return
    finally:
        finished.set()


def _work(finished: threading.Event) -> None:
    while not finished.is_set():
        try:
            work_until_idle()
        except DatabaseError:
            logger.exception("Lost the database; trying again")
        connection.close()
        finished.wait(_PAUSE_SECONDS)
