import os
from typing import Any

from celery import signals
from django.db import close_old_connections, connection

import solver
from trainer.celery import app
from trainer.solves import broker, worker
from trainer.solves.heartbeat import Heartbeat

NICENESS = 10  # pages stay quick while every core is solving, and a chunk still ends well within its lease


@app.task(name=broker.WORK_TASK)
def work(queue: str) -> None:
    try:
        worker.work_a_shift(queue)
    finally:
        if connection.vendor == "postgresql":
            connection.close()  # An idle process must not hold one of the server's few connections.


@signals.task_prerun.connect
def drop_broken_connections(**_: Any) -> None:
    """Celery does this only in forked children. Without it, a database restart would disable a process for good."""
    close_old_connections()


@signals.worker_process_init.connect
def load_kernels(**_: Any) -> None:
    """Pay for start-up before the first claim, not out of its lease, and then give way to other work."""
    solver.warm_up()
    os.nice(NICENESS)


@signals.worker_init.connect
def start_heartbeat(sender: Any, **_: Any) -> None:
    """Start before the broker connects, so that an outage does not stop the sweeping too."""
    heartbeat = Heartbeat(name=f"{sender.hostname}:{os.getpid()}", processes=sender.concurrency)
    heartbeat.start()
    signals.worker_shutdown.connect(lambda **_: heartbeat.stop(), weak=False)
