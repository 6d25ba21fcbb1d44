"""What a worker process does when it is woken: run chunks through the solver."""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from django.db import DatabaseError, InterfaceError, OperationalError, connection
from django.db.models import Sum

import solver
from solver import jobs
from solver.game.formats import FORMATS
from trainer.analysis import store
from trainer.solves import broker, chunks, conf, registry, sweeper
from trainer.solves.models import Chunk, Queue, Worker

logger = logging.getLogger(__name__)

# Past this, a chunk's bookkeeping outweighs its work.
MOST_SHARERS = 16
PAUSE_SECONDS = 0.5


@cache
def own_engines() -> list[str]:
    """The engines of this installation. Chunks of any other are left for another worker."""
    return sorted({solver.engine_name(key) for key in FORMATS})


def work_a_shift(queue: str) -> None:
    """Run chunks for a few seconds, which saves a trip through the broker between rounds."""
    if not _work(queue, seconds=conf.SHIFT_SECONDS):
        broker.wake_for_waiting_chunks()


def work_until_idle() -> None:
    """Run everything that is queued in this process, with no broker."""
    for feeder in registry.feeders:
        feeder()
    _work(Queue.BULK, seconds=math.inf)


def _work(queue: str, *, seconds: float) -> bool:
    """Run chunks until the time is up or none is left; return whether none is left."""
    # Bulk work looks for interactive work before each chunk, so nobody waits behind a library.
    queues = [Queue.INTERACTIVE] if queue == Queue.INTERACTIVE else [Queue.INTERACTIVE, Queue.BULK]
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        chunk = chunks.claim_next(queues=queues, engines=own_engines())
        if chunk:
            _attempt(chunk)
        # Errands take turns with bulk chunks, so they too give way to interactive work.
        is_their_turn = Queue.BULK in queues and (chunk is None or chunk.solve.queue == Queue.BULK)
        ran = [each.run_next() for each in registry.errands if is_their_turn]
        if not (chunk or any(ran)):
            return True
    return False


def _attempt(chunk: Chunk) -> None:
    try:
        run_claimed(chunk)
    except (OperationalError, InterfaceError):
        raise  # Without a database there is nothing to record; the lease will lapse.
    except Exception:
        logger.exception("An attempt at %s failed", chunk)
        chunks.release(chunk=chunk)


def run_claimed(chunk: Chunk) -> None:
    solve = chunk.solve
    request = solve.work
    if chunk.work is not None:
        chunks.record_output(chunk=chunk, output=jobs.run_chunk(request, chunk.work))
    elif not solve.outputs and (known := store.find(request)):
        chunks.record_result(chunk=chunk, result=known.result)
    elif works := jobs.next_chunks(request, solve.outputs, _sharers(solve.queue)):
        chunks.record_round(chunk=chunk, works=works)
    else:
        chunks.record_result(chunk=chunk, result=jobs.result(request, solve.outputs))


def _sharers(queue: str) -> int:
    """How many processes to cut a round for. Bulk work has whole solves enough to go round."""
    if queue == Queue.BULK:
        return 1
    return min(Worker.objects.alive().aggregate(total=Sum("processes", default=1))["total"], MOST_SHARERS)


@contextmanager
def helping(threads: int) -> Iterator[None]:
    """Lets a command work the queue itself, beside any workers that are running."""
    finished = threading.Event()
    for _ in range(threads):
        # Daemons, so that Ctrl-C ends at once. The chunks they held are taken back when their leases lapse.
        threading.Thread(target=_work_until, args=[finished], daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _work_until(finished: threading.Event) -> None:
    while not finished.is_set():
        try:
            sweeper.sweep()
            work_until_idle()
        except DatabaseError:
            logger.exception("Lost the database; trying again")
        connection.close()
        finished.wait(PAUSE_SECONDS)
