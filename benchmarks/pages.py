"""Every page's CPU time with the usual amount of data, and with ten times that: `python -m benchmarks.pages`.

A page whose time grows with the rows reads too many of them. It runs in one process on a new SQLite database.
"""

import argparse
import itertools
import statistics
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from benchmarks.drills import make_history
from benchmarks.scratch import empty_install

ANSWERS = 3_000  # the player's, over a month
SOLVES = 5_000  # the server's, of which a tenth are the player's
LANES = 1_000
QUERIES = ["/progress/history/?misses=1"]


def add_data(owner: Any, first_month: int, months: int) -> None:
    from django.forms import model_to_dict
    from django.utils import timezone

    from trainer.jobs.models import Lane
    from trainer.solves.models import Solve

    owner.drill_sessions.filter(kind="today").delete()
    for rows in (owner.reviews, owner.practice_days):
        rows.all().delete()
    make_history(owner, ANSWERS * (first_month + months))
    solve = Solve.objects.of(owner).filter(status="done").last()
    fields = model_to_dict(solve, exclude=["id", "owner", "analysis", "created_at"]) | {"analysis": solve.analysis}
    ages = range(first_month * SOLVES, (first_month + months) * SOLVES)
    Solve.objects.bulk_create(
        Solve(owner=None if age % 10 else owner, created_at=timezone.now() - timedelta(30 * age / SOLVES), **fields)
        for age in ages
    )
    Lane.objects.bulk_create(Lane(name=f"idle:{age}", queue="bulk") for age in ages[:: SOLVES // LANES])


def cpu_milliseconds(action: Callable[[], Any], repeats: int) -> float:
    times = []
    for _ in range(repeats + 1):
        started = time.thread_time()
        action()
        times.append(1000 * (time.thread_time() - started))
    return statistics.median(times[1:])


def run(repeats: int, only: list[str]) -> None:
    from django.conf import settings
    from django.test import Client
    from rest_framework.test import APIClient

    from tests.core.routes import page_routes
    from tests.core.world import build_world
    from trainer.accounts.services import create_token
    from trainer.jobs.worker import claim_next
    from trainer.plans.services import create_account

    settings.ALLOWED_HOSTS.append("testserver")
    settings.UNLIMITED, numbers = True, itertools.count()

    def api(user: Any = None) -> APIClient:
        return APIClient(headers={"Authorization": f"Token {create_token(user=user, name='x')[1]}"} if user else {})

    world = build_world(api, lambda plan: create_account(username=f"player{next(numbers)}", plan=plan, staff=True))
    browser = Client()
    browser.force_login(world.owner)
    paths = {route: world.path(route) for route in page_routes()} | {path: path for path in QUERIES}
    pages = {route: partial(browser.get, path) for route, path in paths.items() if not only or path in only}
    actions = {route: get for route, get in pages.items() if (page := get()).status_code == 200 and not page.streaming}
    actions["A worker's choice of the next job"] = partial(claim_next, kinds=["none"])
    rounds = []
    for first_month, months in ((0, 1), (1, 9)):
        add_data(world.owner, first_month, months)
        rounds.append({name: cpu_milliseconds(action, repeats) for name, action in actions.items()})
    usual, tenfold = rounds
    print(f"{'Milliseconds of CPU':<64}{'usual':>8}{'tenfold':>9}")
    for name in sorted(actions, key=lambda name: usual[name] - tenfold[name]):
        print(f"{name:<64}{usual[name]:>8.1f}{tenfold[name]:>9.1f}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--repeats", type=int, default=5)
    options.add_argument("--only", nargs="+", default=[], metavar="PATH", help="such as / and /progress/")
    arguments = options.parse_args()
    with empty_install():
        run(arguments.repeats, arguments.only)


if __name__ == "__main__":
    main()
