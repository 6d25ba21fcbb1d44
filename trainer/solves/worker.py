"""What a worker process does when it is woken: run chunks through the solver."""

import logging
import math
import time
from functools import cache

from django.db import InterfaceError, OperationalError

import solver
from solver.game.formats import FORMATS
from trainer.solves import broker, chunks, conf
from trainer.solves.models import Chunk, Queue

logger = logging.getLogger(__name__)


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
    _work(Queue.BULK, seconds=math.inf)


def _work(queue: str, *, seconds: float) -> bool:
    """Run chunks until the time is up or none is left; return whether none is left."""
    # Bulk work looks for interactive work before each chunk, so nobody waits behind a library.
    queues = [Queue.INTERACTIVE] if queue == Queue.INTERACTIVE else [Queue.INTERACTIVE, Queue.BULK]
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        chunk = chunks.claim_next(queues=queues, engines=own_engines())
        if chunk is None:
            return True
        try:
            run_claimed(chunk)
        except (OperationalError, InterfaceError):
            raise  # Without a database there is nothing to record; the lease will lapse.
        except Exception:
            logger.exception("An attempt at %s failed", chunk)
            chunks.release(chunk=chunk)
    return False


def run_claimed(chunk: Chunk) -> None:
    from solver import jobs  # Loads Numba, which only a process that solves should pay for.

    request = solver.parse_request(chunk.solve.request)
    if chunk.work is not None:
        output = jobs.run_chunk(request, chunk.work)
        progress = jobs.progress(request, [*chunks.outputs_of(chunk.solve), output])
        chunks.record_output(chunk=chunk, output=output, progress=progress)
        return
    outputs = chunks.outputs_of(chunk.solve)
    if works := jobs.next_chunks(request, outputs):
        chunks.record_round(chunk=chunk, works=works)
    else:
        chunks.record_result(chunk=chunk, result=jobs.result(request, outputs))
