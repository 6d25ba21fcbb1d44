"""The clock is set 40 days ahead, and then back."""

import time
from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from tests.solves.helpers import TINY
from trainer.core.ratelimit import Limit
from trainer.solves import chunks, registry, services, sweeper
from trainer.solves.heartbeat import Heartbeat
from trainer.solves.models import Chunk, Lane, Queue, Worker
from trainer.solves.worker import own_engines

pytestmark = pytest.mark.django_db
AHEAD = timedelta(days=40)


@contextmanager
def clock_ahead():
    now = timezone.now() + AHEAD
    with patch("django.utils.timezone.now", lambda: now), patch.object(time, "time", now.timestamp):
        yield


def test_chores_go_on_at_their_usual_pace(monkeypatch):
    runs = []
    monkeypatch.setattr(registry, "chores", {"mail": registry.Periodic(60, lambda: runs.append(1))})
    with clock_ahead():
        sweeper.run_due_chores()
    sweeper.run_due_chores()
    sweeper.run_due_chores()
    assert len(runs) == 2


def test_a_worker_that_died_meanwhile_is_dead_and_its_chunk_is_free(trial_user):
    services.submit(user=trial_user, request=TINY)
    with clock_ahead():
        Heartbeat(name="one", processes=1).beat()
        assert chunks.claim_next(queues=[Queue.INTERACTIVE], engines=own_engines())
    sweeper.sweep()
    assert (Worker.objects.alive().count(), Chunk.objects.get().state) == (0, Chunk.State.WAITING)
    sweeper.prune()
    assert Lane.objects.get().served_at <= timezone.now()


def test_a_rate_that_was_used_up_meanwhile_is_not_closed_for_40_days(trial_user):
    limit = Limit("tries", 1)
    with clock_ahead():
        limit.check(trial_user)
    limit.check(trial_user)
    with pytest.raises(Exception, match="Too many tries"):
        limit.check(trial_user)
