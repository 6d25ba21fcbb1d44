"""What a worker process does when it is woken: run chunks through the solver."""

import logging
import math
import time
from functools import cache

from django.db import InterfaceError, OperationalError
from django.db.models import Sum

import solver
from solver import jobs
from solver.game.formats import FORMATS
from trainer.solves import broker, chunks, conf
from trainer.solves.models import Chunk, Queue, Worker

logger = logging.getLogger(__name__)

# Past this, a chunk's bookkeeping outweighs its work.
MOST_SHARERS = 16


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
    solve = chunk.solve
    request = solver.parse_request(solve.request)
    if chunk.work is not None:
        chunks.record_output(chunk=chunk, output=jobs.run_chunk(request, chunk.work))
    elif works := jobs.next_chunks(request, solve.outputs, _sharers(solve.queue)):
        chunks.record_round(chunk=chunk, works=works)
    else:
        chunks.record_result(chunk=chunk, result=jobs.result(request, solve.outputs).to_json())


def _sharers(queue: str) -> int:
    """How many processes to cut a round for. Bulk work has whole solves enough to go round."""
    if queue == Queue.BULK:
        return 1
    return min(Worker.objects.alive().aggregate(total=Sum("processes", default=1))["total"], MOST_SHARERS)
