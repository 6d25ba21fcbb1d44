"""Messages only wake workers; what to do, and in which order, is read from the database.

So a message may be lost, late or doubled without harm.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction

from trainer.celery import app
from trainer.core import cache
from trainer.solves import registry
from trainer.solves.models import Chunk, Queue

logger = logging.getLogger(__name__)

WORK_TASK = "solves.work"
MAX_WAITING_MESSAGES = 32


@contextmanager
def _connect() -> Iterator[Any]:
    """Callers are requests and sweeps, so a Redis that hangs gets a moment, and is then left alone for a while."""
    url = settings.REDIS_URL
    if cache.is_resting(url):
        raise ConnectionError("Redis failed a moment ago")
    try:
        with app.connection_for_write(transport_options=cache.REDIS_TIMEOUTS if url else None) as connection:
            connection.ensure_connection(max_retries=0)
            yield connection
    except Exception:
        if url:
            cache.rest(url)
        raise


def _depth(connection: Any, queue: str) -> int:
    return int(connection.default_channel.queue_declare(queue).message_count)


def declare_queues() -> None:
    with _connect() as connection:
        for queue in Queue.values:
            _depth(connection, queue)


def is_reachable() -> bool:
    try:
        declare_queues()
    except Exception:  # Each transport has errors of its own.
        return False
    return True


def wake(queue: str, workers: int = 1) -> None:
    """See that enough messages are waiting to wake this many idle worker processes."""
    try:
        with _connect() as connection:
            for _ in range(min(workers, MAX_WAITING_MESSAGES) - _depth(connection, queue)):
                app.send_task(WORK_TASK, [queue], queue=queue, connection=connection, retry=False)
    except Exception as error:
        logger.warning("The broker is unreachable, so work waits for the sweeper: %s", error)


def wake_for_waiting_chunks() -> None:
    for queue in Queue.values:
        errands = [each.waiting() for each in registry.errands if queue == Queue.BULK]
        if waiting := sum(rows[:MAX_WAITING_MESSAGES].count() for rows in (Chunk.objects.waiting_in(queue), *errands)):
            wake(queue, waiting)


def wake_after_commit(queue: str, workers: int = 1) -> None:
    if workers > 0:
        transaction.on_commit(partial(wake, str(queue), workers))
