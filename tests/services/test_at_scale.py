"""PostgreSQL, Redis, gunicorn and Celery workers, run by the Compose file's commands, through faults."""

import json

import pytest
import redis

from tests.servers import PATIENCE_SECONDS, wait_until
from tests.services.client import Client
from tests.services.outcomes import (
    SHORT_SOLVE,
    TIMINGS,
    TRIAL_SOLVES,
    assert_counted_once,
    frozen_in_the_middle,
    ledger_of,
    let_leases_lapse,
    long_solve,
)
from tests.services.poison import FATAL_SEED, LAST_WORDS
from tests.services.stack import AtScale
from tests.solves.helpers import TINY
from trainer.celery import NICENESS


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with AtScale(tmp_path_factory.mktemp("at-scale"), SETWISE_MAX_ATTEMPTS="2", **TIMINGS) as app:
        app.worker = app.add_worker("--include", "tests.services.poison")
        yield app


@pytest.fixture(scope="module")
def players(app):
    return app.add_players(12)


@pytest.fixture
def player(players):
    return players.pop()


def test_redis_down_at_submission_only_delays_the_solve(app, player):
    app.redis.stop()
    try:
        solve = player.submit(long_solve())
        assert player.drill_once()["grade"]
        assert player.ok("libraries/pineapple/openings/")["results"]
        assert Client(app.url).call("/").status == 200
        health = Client(app.url).call("/healthz")
        assert (health.status, health.body["status"], health.body["broker"]) == (200, "degraded", False)
    finally:
        app.redis.start()
    assert_counted_once(app, player, solve)


def test_redis_flushed_in_the_middle_loses_nothing(app, player):
    solve = player.submit(long_solve())
    with frozen_in_the_middle(app, app.worker, solve), redis.from_url(app.redis.url) as broker:
        broker.flushall()
    assert_counted_once(app, player, solve)
    assert player.finished(player.submit(SHORT_SOLVE))["status"] == "done"


def test_postgresql_restarted_in_the_middle_loses_nothing(app, player):
    solve = player.submit(long_solve())
    with frozen_in_the_middle(app, app.worker, solve):
        app.postgres.stop()
        try:
            health = Client(app.url).call("/healthz")
            assert (health.status, health.body["database"]) == (503, False)
        finally:
            app.postgres.start()
        let_leases_lapse(app, solve)
    assert_counted_once(app, player, solve)


def test_a_worker_refuses_chunks_for_other_weights(app, players):
    ours, theirs = players.pop(), players.pop()
    wait_until(lambda: not app.query("SELECT 1 FROM jobs_job WHERE needs <> ''"), "the worker to be idle")
    with app.worker.pool_frozen():
        foreign = theirs.submit(SHORT_SOLVE)
        app.query(f"UPDATE solves_solve SET engine = 'other weights' WHERE id = {foreign}")
        app.query(f"UPDATE jobs_job SET needs = 'other weights' WHERE subject = '{foreign}'")
    assert ours.finished(ours.submit(SHORT_SOLVE))["status"] == "done"
    assert theirs.ok(f"solves/{foreign}/")["status"] == "queued"
    assert theirs.ok(f"solves/{foreign}/cancel/", {})["refunded"]


def test_a_chunk_that_always_crashes_ends_in_one_refund(app, player):
    solve_id = player.submit(TINY | {"seed": FATAL_SEED})
    for attempt in (1, 2):
        wait_until(lambda: app.worker.output.count(LAST_WORDS) >= attempt, "the chunk to kill its process")  # noqa: B023
        let_leases_lapse(app, solve_id)
    solve = player.finished(solve_id)
    assert (solve["status"], solve["refunded"]) == ("failed", True)
    assert ledger_of(app, solve["id"]) == [("refund", 1), ("spend", 1)]
    assert player.solves_left() == TRIAL_SOLVES
    assert player.finished(player.submit(SHORT_SOLVE))["status"] == "done"


def test_a_library_is_cancelled_and_resumed_while_it_is_solved_and_each_opening_is_paid_once(app):
    owner = Client(app.url, app.add_user("librarian", "high-roller"))
    before = owner.solves_left()
    path = f"libraries/{owner.ok('libraries/', {'format': 'pineapple', 'size': 4, 'effort': 'quick'})['slug']}/"
    for _ in range(3):
        owner.ok(f"{path}cancel/", {})
        owner.ok(f"{path}resume/", {})
    wait_until(lambda: owner.ok(path)["size"] == 4, "the library to fill")
    assert owner.solves_left() == before - 4


def test_an_idle_solving_process_gives_way_and_holds_no_connection(app, player):
    player.finished(player.submit(TINY))
    [child] = app.worker.pool_children()
    assert child.nice() >= NICENESS
    wait_until(
        lambda: not any(each.raddr and each.raddr.port == app.postgres.port for each in child.net_connections("tcp")),
        "the connection to close",
    )


def test_one_players_backlog_does_not_hold_up_anothers_solve(app, players):
    greedy, other = players.pop(), players.pop()
    backlog = [greedy.submit(long_solve() | {"rollouts": 100_000}) for _ in range(3)]
    assert other.finished(other.submit(SHORT_SOLVE))["status"] == "done"
    assert [greedy.ok(f"solves/{solve}/cancel/", {})["status"] for solve in backlog] == ["cancelled"] * 3


def test_a_message_delivered_twice_to_two_workers_counts_once(app, player):
    solve = player.submit(long_solve())
    with frozen_in_the_middle(app, app.worker, solve), redis.from_url(app.redis.url) as broker:
        # Late acknowledgement keeps a copy of each message while its task runs.
        message, _, queue = json.loads(broker.hvals("unacked")[0])
        broker.lpush(queue, json.dumps(message))
        second = app.add_worker()
        second.wait_for(lambda: f"[{message['headers']['id']}] received" in second.output, "the copy to arrive")
    assert_counted_once(app, player, solve)
    second.process.terminate()
    assert second.process.wait(PATIENCE_SECONDS) == 0


def test_a_killed_worker_is_taken_over_by_another_while_practice_goes_on(app, player):
    solve = player.submit(long_solve())
    with frozen_in_the_middle(app, app.worker, solve):
        app.worker.kill()
    let_leases_lapse(app, solve)
    assert player.drill_once()["grade"]
    assert player.ok("libraries/pineapple/openings/")["results"]
    app.worker = app.add_worker()
    assert_counted_once(app, player, solve)
