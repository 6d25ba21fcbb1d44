"""Included in a test's worker: any chunk of a solve with this seed kills its process, as a crashing kernel would."""

import os
import signal

from celery import signals

FATAL_SEED = 666
LAST_WORDS = "This chunk is poisoned"


@signals.worker_process_init.connect
def poison_the_solver(**_):
    from solver import jobs

    run_chunk = jobs.run_chunk

    def run_or_die(request, chunk):
        if request.seed == FATAL_SEED:
            os.write(2, f"{LAST_WORDS}\n".encode())
            os.kill(os.getpid(), signal.SIGKILL)
        return run_chunk(request, chunk)

    jobs.run_chunk = run_or_die
