"""Claiming chunks by token and lease, and recording what came of them.

Every change locks the solve's row first, so workers, the sweeper and a cancel cannot deadlock.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

import solver
from solver import jobs
from trainer.solves import broker, conf, endings
from trainer.solves.models import Chunk, Lane, Solve

GAVE_UP = "The solver could not finish this position."
NEARLY_DONE = 0.99


def claim_next(*, queues: Sequence[str], engines: Sequence[str]) -> Chunk | None:
    """Claim the chunk whose turn it is, among those that these engines may run."""
    while (chunk := _next_in_turn(queues, engines)) is not None:
        if _claim(chunk):
            return chunk
    return None


def _next_in_turn(queues: Sequence[str], engines: Sequence[str]) -> Chunk | None:
    """The first queue with work, its lane that has waited longest, that lane's oldest solve."""
    waiting = Chunk.objects.filter(state=Chunk.State.WAITING)
    for queue in queues:
        lanes = Lane.objects.filter(
            pk__in=waiting.values("lane"), queue=queue
        )  # from the work, as lanes are kept for ever
        for lane in lanes.order_by(F("served_at").asc(nulls_first=True), "pk"):
            runnable = waiting.filter(lane=lane, solve__engine__in=engines)
            if chunk := runnable.order_by("solve", "pk").first():
                return chunk
    return None


@transaction.atomic
def _claim(chunk: Chunk) -> bool:
    solve = endings.lock_unfinished(chunk.solve_id)
    if solve is None:
        Chunk.objects.filter(pk=chunk.pk).delete()
        return False
    now = timezone.now()
    chunk.solve, chunk.token = solve, uuid4()
    claimed = Chunk.objects.filter(pk=chunk.pk, state=Chunk.State.WAITING).update(
        state=Chunk.State.CLAIMED,
        token=chunk.token,
        lease_ends_at=now + timedelta(seconds=conf.LEASE_SECONDS),
        attempts=F("attempts") + 1,
    )
    if not claimed:
        return False
    Lane.objects.filter(pk=chunk.lane_id).update(served_at=now)
    if solve.status == Solve.Status.QUEUED:
        Solve.objects.filter(pk=solve.pk).update(status=Solve.Status.RUNNING, started_at=now)
    return True


def _as_claimed(chunk: Chunk) -> QuerySet[Chunk]:
    return Chunk.objects.filter(pk=chunk.pk, state=Chunk.State.CLAIMED, token=chunk.token)


@contextmanager
def _holding(chunk: Chunk) -> Iterator[Solve | None]:
    """Yield the chunk's solve, locked, or None if this claim no longer counts."""
    with transaction.atomic():
        solve = endings.lock_unfinished(chunk.solve_id)
        yield solve if solve and _as_claimed(chunk).exists() else None


def record_output(*, chunk: Chunk, output: dict[str, Any]) -> bool:
    """Count a chunk's output, once. The last of a round queues the planning of the next."""
    request = chunk.solve.work
    with _holding(chunk) as solve:
        if solve is None:
            return False
        _as_claimed(chunk).delete()
        solve.outputs = jobs.merged([*solve.outputs, output])
        solve.progress = min(jobs.progress(request, solve.outputs), NEARLY_DONE)
        solve.save(update_fields=["outputs", "progress"])
        if not solve.chunks.exists():
            Chunk.objects.create(solve=solve, lane_id=chunk.lane_id)
        return True


def record_round(*, chunk: Chunk, works: Sequence[dict[str, Any]]) -> None:
    """Replace a planning step with the round of chunks that it planned."""
    with _holding(chunk) as solve:
        if solve is None:
            return
        _as_claimed(chunk).delete()
        Chunk.objects.bulk_create(Chunk(solve=solve, lane_id=chunk.lane_id, work=work) for work in works)
        # The process that planned the round goes straight on to one of its chunks.
        broker.wake_after_commit(solve.queue, len(works) - 1)


def record_result(*, chunk: Chunk, result: solver.Result) -> None:
    with _holding(chunk) as solve:
        if solve is not None:
            endings.complete(solve=solve, result=result)


def release(*, chunk: Chunk) -> None:
    """Offer a chunk again after an error or a lapsed lease; at the cap, fail its solve."""
    with _holding(chunk) as solve:
        if solve is None:
            return
        if _as_claimed(chunk).filter(attempts__gte=conf.MAX_ATTEMPTS).exists():
            endings.fail(solve=solve, error=GAVE_UP)
        else:
            _as_claimed(chunk).update(state=Chunk.State.WAITING, token=None, lease_ends_at=None)


@transaction.atomic
def restart(pk: int) -> None:
    """Begin a solve again on today's engine, as rollouts of two engines cannot be added up. It is not charged again."""
    solve = endings.lock_unfinished(pk)
    if solve is None or solve.engine == (engine := solver.engine_name(solve.format)):
        return
    lane = solve.chunks.values_list("lane", flat=True)[0]
    solve.chunks.all().delete()
    solve.engine, solve.outputs, solve.progress = engine, [], 0
    solve.save(update_fields=["engine", "outputs", "progress"])
    Chunk.objects.create(solve=solve, lane_id=lane)


def release_all() -> int:
    """Free every claim without counting it as an attempt. Only for when no worker is running, of any engine."""
    for pk in list(Solve.objects.unfinished().values_list("pk", flat=True)):
        restart(pk)
    return Chunk.objects.filter(state=Chunk.State.CLAIMED).update(
        state=Chunk.State.WAITING, token=None, lease_ends_at=None, attempts=F("attempts") - 1
    )
