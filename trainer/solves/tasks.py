"""What Celery loads in a worker."""

from typing import Any

from celery import signals

import solver
from trainer.celery import give_way


@signals.worker_process_init.connect
def load_kernels(**_: Any) -> None:
    """Give way to pages, and pay for start-up before the first claim, not out of its lease."""
    give_way()
    solver.warm_up()
