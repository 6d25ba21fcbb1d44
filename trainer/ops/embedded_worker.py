"""The Celery worker that `setwise start` runs: `python -m trainer.ops.embedded_worker N`."""

import os
import signal
import sys
import threading
import time

from celery.worker.autoscale import Autoscaler

# A solving process holds about 240 MB and takes two seconds to start, so they run only while the site is in use.
IDLE_SECONDS = 15 * 60
LOOK_SECONDS = 0.1


class OnDemand(Autoscaler):
    def __init__(self, *args: object, **options: object) -> None:
        super().__init__(*args, **options | {"keepalive": IDLE_SECONDS})
        self._is_scaling = True

    def body(self) -> None:
        """Celery's own looks once a second."""
        with self.mutex:
            if self._is_scaling:
                self.maybe_scale()
        time.sleep(LOOK_SECONDS)

    def stop(self) -> None:
        """The thread stays: Celery has Linux kill a process, even in the middle of a job, when its starter ends."""
        with self.mutex:
            self._is_scaling = False


def _stop_with_supervisor() -> None:
    """Standard input is a pipe from the supervisor, so it closes even if that is killed."""
    os.read(sys.stdin.fileno(), 1)
    signal.raise_signal(signal.SIGTERM)


def main(processes: str) -> None:
    from trainer.celery import app, give_way

    give_way()  # here already, as its solving processes start just when the site gets busy
    threading.Thread(target=_stop_with_supervisor, daemon=True).start()
    app.conf.worker_autoscaler = OnDemand
    app.worker_main(
        [
            *("--quiet", "worker", "--hostname", "embedded@%h", "--loglevel", "WARNING"),
            *("--concurrency", processes, "--autoscale", f"{processes},0"),
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
    )


if __name__ == "__main__":
    main(sys.argv[1])
