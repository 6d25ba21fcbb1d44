"""One player's wait while others flood or stall the server: `python -m benchmarks.fairness`."""

import argparse
import socket
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext

from tests.services.client import Client
from tests.services.stack import AtScale, Embedded, Stack

FLOODERS = 16
INSTANT = {"hand": "As Ah Kd 7c 2s", "effort": "instant"}


@contextmanager
def flood(clients: list[Client]) -> Iterator[None]:
    stopping = threading.Event()

    def ask(client: Client) -> None:
        while not stopping.is_set():
            client.call("solves/", INSTANT)

    threads = [threading.Thread(target=ask, args=[client]) for client in clients]
    for thread in threads:
        thread.start()
    try:
        time.sleep(1)
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join()


@contextmanager
def stalled(app: Stack, requests: list[str]) -> Iterator[None]:
    with ExitStack() as clients:
        for request in requests:
            clients.enter_context(socket.create_connection(("127.0.0.1", app.port))).sendall(request.encode())
        yield


def measure(app: Stack, seconds: float) -> None:
    player, *others = app.add_players(FLOODERS + 1, "high-roller")
    export = "GET /api/v1/libraries/pineapple/export/ HTTP/1.1\r\nHost: localhost\r\nAuthorization: {}\r\n\r\n"
    troubles = {
        "Alone": nullcontext(),
        "One account asks for 16 instant solves at once": flood(others[:1] * FLOODERS),
        "16 accounts ask for instant solves": flood(others),
        "510 half-sent requests": stalled(app, ["POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf"] * 510),
        "4 exports that are never read": stalled(app, [export.format(others[1].headers["Authorization"])] * 4),
    }
    print(f"{'Milliseconds for an instant solve':<50}{'median':>8}{'slowest':>9}")
    for name, trouble in troubles.items():
        waits = []
        with trouble:
            until = time.monotonic() + seconds
            while (started := time.monotonic()) < until:
                player.ok("solves/", INSTANT)
                waits.append(1000 * (time.monotonic() - started))
                time.sleep(0.3)
        print(f"{name:<50}{statistics.median(waits):>8.0f}{max(waits):>9.0f}", flush=True)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--seconds", type=float, default=10, help="of each kind of trouble")
    options.add_argument("--mode", choices=["embedded", "scale"], default="embedded")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as folder, (AtScale if arguments.mode == "scale" else Embedded)(folder) as app:
        measure(app, arguments.seconds)


if __name__ == "__main__":
    main()
