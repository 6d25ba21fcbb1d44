"""The Celery worker that `setwise start` runs: `python -m trainer.ops.embedded_worker N`."""

import os
import signal
import sys
import threading


def _stop_with_supervisor() -> None:
    """Standard input is a pipe from the supervisor, so it closes even if that is killed."""
    os.read(sys.stdin.fileno(), 1)
    signal.raise_signal(signal.SIGTERM)


def main(processes: str) -> None:
    from trainer.celery import app

    threading.Thread(target=_stop_with_supervisor, daemon=True).start()
    app.worker_main(
        [
            *("--quiet", "worker", "--hostname", "embedded@%h", "--loglevel", "WARNING"),
            *("--concurrency", processes),
            *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
    )


if __name__ == "__main__":
    main(sys.argv[1])
