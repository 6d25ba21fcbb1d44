"""What Celery loads in a worker."""

import os
from typing import Any

from celery import signals

import solver

NICENESS = 10  # pages stay quick while every core is solving, and a chunk still ends well within its lease


@signals.worker_process_init.connect
def load_kernels(**_: Any) -> None:
    """Give way to pages, and pay for start-up before the first claim, not out of its lease."""
    os.nice(NICENESS)
    solver.warm_up()
