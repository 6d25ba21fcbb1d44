"""`setwise start`: everything that an embedded install needs, in one process tree."""

import logging
import signal
import socket
from contextlib import suppress

from django.conf import settings
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from waitress import create_server

import solver
from trainer.celery import EMBEDDED_BROKER_FILE
from trainer.libraries.services import load_starter_libraries
from trainer.ops import data_folder, listener, schema
from trainer.ops.serving import warmed_application
from trainer.ops.supervisor import SupervisedWorker
from trainer.ops.turns import taking_turns
from trainer.plans.services import owner_sign_in_link
from trainer.solves import broker, chunks
from trainer.solves.models import Worker

WEB_THREADS = 4
MAX_CONNECTIONS = 500
MAX_REQUEST_BYTES = 64 * 1024 * 1024

console = Console(highlight=False, markup=False, soft_wrap=True)


def run(*, bound: socket.socket, host: str, processes: int) -> None:
    """Serve on a bound socket until interrupted."""
    # Set SIGINT too: a shell starts background jobs with it ignored.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), data_folder.exclusive_use():
        prepare_database()
        _prepare_solver()
        _prepare_queues()
        with SupervisedWorker(processes=processes):
            try:
                _serve(bound, host)
            finally:
                console.print("Stopping…")
    console.print("Setwise has stopped.")


def prepare_database() -> None:
    console.print(f"Data folder: {settings.DATA_DIR}")
    with console.status("Preparing the database"):
        if saved := schema.upgrade():
            console.print(f"Upgraded the database. The old one is saved in {saved}")
    with console.status("Loading the starter libraries"):
        if loaded := load_starter_libraries():
            console.print(f"Loaded {sum(library.size for library in loaded):,} solved openings.")


def _prepare_solver() -> None:
    console.print("Preparing the solver. The first start compiles it, which takes a minute or two.")
    columns = SpinnerColumn(), TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Loading", total=None)

        def show(done: int, total: int, label: str) -> None:
            progress.update(bar, completed=done, total=total, description=label)
            if not console.is_terminal:
                console.print(f"  [{done}/{total}] {label}")

        solver.warm_up(show)


def _prepare_queues() -> None:
    if settings.REDIS_URL:
        return
    # The database knows all that waits, so old messages are worth nothing, and a crash may have damaged their file.
    for suffix in ("", "-wal", "-shm"):
        (settings.DATA_DIR / f"{EMBEDDED_BROKER_FILE}{suffix}").unlink(missing_ok=True)
    broker.declare_queues()
    # This process holds the folder, so whoever held claims is gone: resume now, not when their leases lapse.
    chunks.release_all()
    Worker.objects.update(processes=0)


def _serve(bound: socket.socket, host: str) -> None:
    application = taking_turns(warmed_application())
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever a request waits for a thread.
    port = bound.getsockname()[1]
    link = owner_sign_in_link()
    try:
        server = create_server(
            application,
            sockets=[bound],
            ident="Setwise",
            threads=WEB_THREADS,
            connection_limit=MAX_CONNECTIONS,
            asyncore_use_poll=True,
            max_request_body_size=MAX_REQUEST_BYTES,
            clear_untrusted_proxy_headers=False,  # SETWISE_PROXIES decides which to believe.
        )
    except OSError as error:
        raise listener.refusal(error, host, port) from None
    url = settings.SITE_URL or listener.url_of(host, port)
    console.print(f"\nSetwise is running at {url}/", style="bold")
    console.print(f"Sign in as the owner (this link works once): {url}{link}")
    console.print("Press Ctrl-C to stop.")
    server.run()
