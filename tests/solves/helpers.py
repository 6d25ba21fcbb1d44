from datetime import timedelta

from django.utils import timezone

from trainer.plans.access import access_for
from trainer.solves import chunks, worker
from trainer.solves.models import Chunk, Queue

SETS = ["As / Kd 3c / 9h 8h", "Kd / As 3c / 9h 8h"]
# A real solve that takes a few milliseconds.
TINY = {"hand": "As Kd 9h 8h 3c", "only": SETS, "rollouts": 20}
QUICK = {"hand": "As Kd 9h 8h 3c", "effort": "quick"}


def left(user):
    return access_for(user).solves_left


def claim(queues=Queue.values):
    return chunks.claim_next(queues=queues, engines=worker.own_engines())


def run_one():
    chunk = claim()
    worker.run_claimed(chunk)
    return chunk


def let_leases_lapse():
    Chunk.objects.filter(state="claimed").update(lease_ends_at=timezone.now() - timedelta(seconds=1))
