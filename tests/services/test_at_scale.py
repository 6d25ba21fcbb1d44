"""PostgreSQL, Redis, gunicorn and Celery workers, run by the Compose file's commands, through faults."""

import json
from contextlib import contextmanager

import pytest
import redis

from tests.servers import wait_until
from tests.services.client import Client
from tests.services.outcomes import (
    LONG_SOLVE,
    QUICK_RECOVERY,
    SHORT_SOLVE,
    TRIAL_SOLVES,
    assert_counted_once,
    ledger_of,
    wait_for_the_middle,
)
from tests.services.poison import FATAL_SEED
from tests.services.stack import AtScale
from tests.solves.helpers import TINY


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with AtScale(tmp_path_factory.mktemp("at-scale"), SETWISE_MAX_ATTEMPTS="2", **QUICK_RECOVERY) as app:
        app.worker = app.add_worker("--include", "tests.services.poison")
        yield app


@pytest.fixture(scope="module")
def players(app):
    return app.add_players(8)


@pytest.fixture
def player(players):
    return players.pop()


@contextmanager
def suspended(worker):
    family = worker.family()
    for process in family:
        process.suspend()
    try:
        yield
    finally:
        for process in family:
            process.resume()


def test_redis_down_at_submission_only_delays_the_solve(app, player):
    app.redis.stop()
    try:
        solve = player.submit(LONG_SOLVE)
        assert player.drill_once()["grade"]
        assert player.ok("libraries/pineapple/openings/")["results"]
        assert Client(app.url).call("/").status == 200
        health = Client(app.url).call("/healthz")
        assert (health.status, health.body["status"], health.body["broker"]) == (200, "degraded", False)
    finally:
        app.redis.start()
    assert_counted_once(app, player, solve)


def test_redis_flushed_in_the_middle_loses_nothing(app, player):
    solve = player.submit(LONG_SOLVE)
    wait_for_the_middle(app, solve)
    with redis.from_url(app.redis.url) as broker:
        broker.flushall()
    assert_counted_once(app, player, solve)


def test_postgresql_restarted_in_the_middle_loses_nothing(app, player):
    solve = player.submit(LONG_SOLVE)
    wait_for_the_middle(app, solve)
    app.postgres.stop()
    try:
        health = Client(app.url).call("/healthz")
        assert (health.status, health.body["database"]) == (503, False)
    finally:
        app.postgres.start()
    assert_counted_once(app, player, solve)


def test_a_worker_refuses_chunks_for_other_weights(app, players):
    ours, theirs = players.pop(), players.pop()
    with suspended(app.worker):
        foreign = theirs.submit(SHORT_SOLVE)
        app.query(f"UPDATE solves_solve SET engine = 'other weights' WHERE id = {foreign}")
    assert ours.finished(ours.submit(SHORT_SOLVE))["status"] == "done"
    assert theirs.ok(f"solves/{foreign}/")["status"] == "queued"
    assert theirs.ok(f"solves/{foreign}/cancel/", {})["refunded"]


def test_a_chunk_that_always_crashes_ends_in_one_refund(app, player):
    solve = player.finished(player.submit(TINY | {"seed": FATAL_SEED}))
    assert (solve["status"], solve["refunded"]) == ("failed", True)
    assert ledger_of(app, solve["id"]) == [("refund", 1), ("spend", 1)]
    assert player.solves_left() == TRIAL_SOLVES
    assert player.finished(player.submit(SHORT_SOLVE))["status"] == "done"


def test_messages_delivered_twice_to_two_workers_count_once(app, player):
    second = app.add_worker()
    solve = player.submit(LONG_SOLVE)
    with redis.from_url(app.redis.url) as broker:
        # Late acknowledgement keeps a copy of each message while its task runs.
        running = wait_until(lambda: broker.hvals("unacked"), "a message to be delivered")
        for record in running * 2:
            message, _, queue = json.loads(record)
            broker.lpush(queue, json.dumps(message))
    assert_counted_once(app, player, solve)
    assert "Task solves.work" in second.output
    second.process.terminate()
    assert second.process.wait(60) == 0


def test_a_killed_worker_is_taken_over_by_another(app, player):
    solve = player.submit(LONG_SOLVE)
    wait_for_the_middle(app, solve)
    app.worker.kill()
    assert player.drill_once()["grade"]
    app.worker = app.add_worker()
    assert_counted_once(app, player, solve)
