"""Settings for gunicorn: `gunicorn -c python:trainer.ops.gunicorn`. Command-line options override them."""

import os

wsgi_app = "trainer.wsgi:application"
bind = "0.0.0.0:8000"
workers = int(os.environ.get("WEB_CONCURRENCY", "2"))
worker_class = "gthread"
threads = 4
control_socket_disable = True  # It would write to the home folder.


def post_worker_init(worker: object) -> None:
    """Load the kernels now, so that no player's instant verdict waits for them."""
    import solver

    solver.warm_up()
