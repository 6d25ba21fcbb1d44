"""Many players drilling at once while a library generates: `python -m benchmarks.load`.

The players are threads of this process, so they share the machine with the server.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.services.client import Client, any_opening_set
from tests.services.stack import AtScale, Embedded, Program, Stack

CORES = os.cpu_count() or 1


def drill(player: Client, *, until: float, thought: float) -> list[tuple[float, str]]:
    """Each request's seconds, and its error if any."""
    samples = []
    session = question = None
    time.sleep(random.uniform(0, thought))
    while time.monotonic() < until:
        if question is None:
            path, body = "drills/", {"library": "pineapple"}
        else:
            path, body = f"drills/{session}/answers/", {"board": any_opening_set(question)}
        started = time.monotonic()
        try:
            status, reply = player.call(path, body)
            error = "" if status == 201 else f"HTTP {status}"
        except OSError as failure:
            error = type(failure).__name__
        samples.append((time.monotonic() - started, error))
        if not error and question is None:
            session = reply["id"]
        question = None if error else reply["question"]
        time.sleep(random.uniform(0.5, 1.5) * thought)
    return samples


def generated(app: Stack) -> int:
    rows = "SELECT count(*) FROM libraries_opening o JOIN libraries_library l ON l.id = o.library_id"
    return app.query(f"{rows} WHERE l.owner_id IS NOT NULL")[0][0]


def measure(name: str, app: Stack, arguments: argparse.Namespace) -> None:
    [generator] = app.add_players(1, "high-roller")
    players = app.add_players(arguments.players, "pro")
    generator.ok("libraries/", {"name": "Load", "format": "pineapple", "size": 1000, "effort": "standard"})
    until = time.monotonic() + arguments.seconds
    with ThreadPoolExecutor(len(players)) as pool:
        runs = list(pool.map(lambda player: drill(player, until=until, thought=arguments.thought), players))
    times = [1000 * seconds for run in runs for seconds, _ in run]
    errors = Counter(error for run in runs for _, error in run if error)
    print(
        f"{name}: {len(times) / arguments.seconds:.1f} requests a second, median {statistics.median(times):.0f} ms, "
        f"95th percentile {statistics.quantiles(times, n=20)[-1]:.0f} ms, errors {dict(errors) or 0}, "
        f"{generated(app)} openings generated"
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--players", type=int, default=50)
    options.add_argument("--seconds", type=float, default=60)
    options.add_argument("--thought", type=float, default=1.0, help="mean seconds between a player's answers")
    options.add_argument("--mode", choices=["embedded", "scale"], help="default: both")
    arguments = options.parse_args()
    Program.separation = {"process_group": 0}  # one session, as under one supervisor, where workers give way to pages
    print(f"{arguments.players} players for {arguments.seconds:.0f} seconds on {CORES} cores")
    if arguments.mode != "scale":
        with tempfile.TemporaryDirectory() as folder, Embedded(folder, processes=CORES) as embedded:
            measure("Embedded", embedded, arguments)
    if arguments.mode != "embedded":
        with tempfile.TemporaryDirectory() as folder, AtScale(folder, processes=CORES) as at_scale:
            at_scale.add_worker(processes=CORES)
            measure("At scale", at_scale, arguments)


if __name__ == "__main__":
    main()
