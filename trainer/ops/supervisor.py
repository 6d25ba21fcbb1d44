"""Keeps one worker running beside the web server, and leaves nothing behind."""

import logging
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Self

logger = logging.getLogger(__name__)

WATCH_SECONDS = 1.0
# Claims survive a kill, so a worker that is busy is not worth a long wait.
GRACE_SECONDS = 5.0


class SupervisedWorker:
    def __init__(self, *, processes: int) -> None:
        self._processes = processes
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def start(self) -> None:
        self._watcher.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        if self._watcher.is_alive():
            self._watcher.join()

    def _watch(self) -> None:
        while not self._stopping.is_set():
            with self._launch() as worker:
                while not self._stopping.wait(WATCH_SECONDS) and worker.poll() is None:
                    pass
                if worker.poll() is not None:
                    logger.warning("The worker ended (%s); starting another", worker.returncode)
                _stop(worker)

    def _launch(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            # -P: a folder named "trainer" or "solver" where the user stands must not be imported.
            [sys.executable, "-P", "-m", "trainer.ops.embedded_worker", str(self._processes)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            # Its own group: Ctrl-C reaches only the supervisor, which stops things in order.
            process_group=0,
            # Celery's warning to root is about pickle, unused here.
            env={**os.environ, "PYTHONWARNINGS": "ignore:You're running"},
        )


def _stop(worker: subprocess.Popen[bytes]) -> None:
    worker.terminate()
    with suppress(subprocess.TimeoutExpired):
        worker.wait(GRACE_SECONDS)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(worker.pid, signal.SIGKILL)
