"""What the queue adds to a solve, and what a second worker takes off: `python -m benchmarks.workers`."""

import argparse
import statistics
import tempfile
import time
from datetime import datetime
from typing import Any

import solver
from tests.services.stack import AtScale, Embedded, Stack

HANDS = ["As Kd 9h 8h 3c", "Qs Qh 9d 5c 3h", "Kc Jd 7s 6s 2h"]


def timed(app: Stack, effort: str, seed: int) -> tuple[list[float], list[Any]]:
    """Seconds from acceptance to result for each hand, and the figures. A new player has no free results."""
    [player] = app.add_players(1, "pro")
    seconds, figures = [], []
    for hand in HANDS:
        solve_id = player.submit({"hand": hand, "effort": effort, "seed": seed})
        # Asking often would take a share of the cores that are being measured.
        while (solve := player.ok(f"solves/{solve_id}/"))["result"] is None:
            assert solve["status"] != "failed", solve
            time.sleep(1)
        accepted, finished = (datetime.fromisoformat(solve[when]) for when in ("created_at", "finished_at"))
        seconds.append((finished - accepted).total_seconds())
        figures.append(solve["result"]["candidates"])
    return seconds, figures


def warmed(app: Stack, effort: str) -> tuple[float, list[Any]]:
    timed(app, "quick", seed=2)
    seconds, figures = timed(app, effort, seed=7)
    return statistics.mean(seconds), figures


def queue_overhead() -> None:
    solver.warm_up()
    started = time.perf_counter()
    for hand in HANDS:
        solver.solve({"hand": hand, "seed": 7})
    direct = (time.perf_counter() - started) / len(HANDS)
    with tempfile.TemporaryDirectory() as folder, Embedded(folder) as app:
        queued, _ = warmed(app, "standard")
    print(f"standard solve: {direct:.2f} s called directly, {queued:.2f} s through the embedded queue and one process")


def second_worker(effort: str) -> None:
    with tempfile.TemporaryDirectory() as folder, AtScale(folder) as app:
        app.add_worker()
        one, figures_of_one = warmed(app, effort)
        app.add_worker()
        two, figures_of_two = warmed(app, effort)
    same = "the same" if figures_of_one == figures_of_two else "DIFFERENT"
    print(
        f"{effort} solve: {one:.1f} s on one worker, {two:.1f} s on two, {one / two:.2f} times as fast, {same} figures"
    )


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--effort", default="deep", help="for the comparison of one worker with two")
    effort = options.parse_args().effort
    queue_overhead()
    second_worker(effort)
