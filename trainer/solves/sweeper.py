"""Recovery from every fault. Each worker sweeps every few seconds; two at once do no harm."""

import logging
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from trainer.solves import broker, chunks, conf, registry
from trainer.solves.models import Chore, Chunk, Lane, Solve, Worker

logger = logging.getLogger(__name__)

# Bounds one pass, so that the heartbeat that shares its thread is never long overdue.
BATCH = 200


def sweep() -> None:
    """Take back lapsed claims, queue what apps have left word of, and wake workers for whatever waits."""
    now = timezone.now()
    held = now, now + timedelta(seconds=conf.LEASE_SECONDS) + conf.CLOCK_SLACK
    lapsed = Chunk.objects.filter(state=Chunk.State.CLAIMED).exclude(lease_ends_at__range=held)
    for chunk in lapsed[:BATCH]:
        logger.warning("The lease on %s lapsed", chunk)
        chunks.release(chunk=chunk)
    for feeder in registry.feeders:
        feeder()
    broker.wake_for_waiting_chunks()


def restart_solves_without_an_engine() -> None:
    """Take over solves whose weights no worker has had for a while, as after an upgrade."""
    since = timezone.now() - timedelta(seconds=conf.ENGINE_WAIT_SECONDS)
    recent = Worker.objects.filter(seen_at__gte=since).values_list("engines", flat=True)
    engines = {engine for own in recent for engine in own}
    if not engines:
        return
    stranded = Solve.objects.unfinished().filter(created_at__lt=since).exclude(engine__in=engines)
    for pk in stranded.values_list("pk", flat=True)[:BATCH]:
        chunks.restart(pk)


def prune() -> None:
    """Forget long-dead workers, and background solves whose hooks took what they needed."""
    now = timezone.now()
    long_ago = now - timedelta(days=conf.KEEP_BACKGROUND_SOLVES_DAYS)
    Worker.objects.exclude(seen_at__range=(long_ago, now + conf.CLOCK_SLACK)).delete()
    Lane.objects.filter(served_at__gt=now + conf.CLOCK_SLACK).update(served_at=now)
    old = Solve.objects.exclude(purpose="").filter(finished_at__lt=long_ago)
    Solve.objects.filter(pk__in=list(old.values_list("pk", flat=True)[:BATCH])).delete()


def run_due_chores() -> None:
    now = timezone.now()
    due_at = dict(Chore.objects.values_list("name", "due_at"))
    for name, chore in registry.chores.items():
        next_time = now + timedelta(seconds=chore.seconds)
        if name not in due_at:
            Chore.objects.get_or_create(name=name, defaults={"due_at": now})
        elif now < due_at[name] <= next_time + conf.CLOCK_SLACK:
            continue
        due = Chore.objects.filter(Q(due_at__lte=now) | Q(due_at__gt=next_time + conf.CLOCK_SLACK), name=name)
        if due.update(due_at=next_time):
            try:
                chore.run()
            except Exception:
                logger.exception("The chore %s failed", name)
