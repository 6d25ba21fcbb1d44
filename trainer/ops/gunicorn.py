"""Settings for gunicorn: `gunicorn -c python:trainer.ops.gunicorn`. Command-line options override them."""

import os
import time
from typing import Any

from gunicorn.workers import base, gthread

wsgi_app = "trainer.ops.serving:warmed_application()"
# Load in the master: on a cold cache the kernels compile for longer than gunicorn lets a worker stay silent.
preload_app = True
bind = "0.0.0.0:8000"
workers = int(os.environ.get("WEB_CONCURRENCY") or 2)
worker_class = "trainer.ops.gunicorn.BufferingWorker"
threads = 6
control_socket_disable = True  # It would write to the home folder.


class BufferingWorker(base.Worker):
    """Runs Setwise's own server, as gunicorn's workers give a thread to each client that is slow to send or read."""

    def run(self) -> None:
        from trainer.ops.server import WebServer

        # Two at once, as one is often waiting for PostgreSQL.
        server = WebServer(self.wsgi, [each.sock for each in self.sockets], threads=self.cfg.threads, quick_at_once=2)
        server.serve_while(lambda: self._report_in() and self.alive)
        server.stop_accepting()
        deadline = time.monotonic() + self.cfg.graceful_timeout
        server.serve_while(lambda: self._report_in() and server.has_replies_to_send() and time.monotonic() < deadline)

    def _report_in(self) -> bool:
        self.notify()
        return self.ppid == os.getppid()


def on_starting(arbiter: Any) -> None:
    """These options are carried out by gunicorn's own workers, which then need a buffering proxy in front."""
    options = arbiter.cfg
    if arbiter.worker_class is BufferingWorker and (options.is_ssl or options.accesslog or options.max_requests):
        arbiter.log.warning("TLS, an access log or --max-requests needs gthread, which slow clients can stall")
        arbiter.worker_class = gthread.ThreadWorker
