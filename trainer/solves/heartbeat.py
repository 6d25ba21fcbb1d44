"""Threads in a worker's main process that report it alive, sweep and run chores.

They stand in for Celery beat, which would be one more process to run and to lose.
"""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from django.db import Error, connection
from django.utils import timezone

from trainer.solves import conf, sweeper
from trainer.solves.models import Worker
from trainer.solves.worker import own_engines

logger = logging.getLogger(__name__)


class Heartbeat:
    def __init__(self, *, name: str, processes: int) -> None:
        self.name = name
        self.processes = processes
        self._stopping = threading.Event()

    def start(self) -> None:
        # Chores have their own thread, as a slow mail server must not make a worker look dead.
        for step in (self.beat, sweeper.run_due_chores):
            threading.Thread(target=self._repeat, args=[step], daemon=True).start()

    def beat(self) -> None:
        Worker.objects.update_or_create(
            name=self.name,
            defaults={
                "processes": self.processes,
                "engines": own_engines(),
                "seen_at": timezone.now(),
            },
        )
        sweeper.sweep()

    def stop(self) -> None:
        self._stopping.set()
        with suppress(Error):
            Worker.objects.filter(name=self.name).update(processes=0)

    def _repeat(self, step: Callable[[], None]) -> None:
        while not self._stopping.is_set():
            try:
                step()
            except Error as error:
                logger.warning("The database did not answer; trying again shortly: %s", error)
                connection.close()
            except Exception:
                logger.exception("A sweep failed")
            self._stopping.wait(conf.SWEEP_SECONDS)
