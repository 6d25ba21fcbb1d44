"""Rolling out a finished hand: a job for each decision, and one solve for them all."""

from typing import Any, Final

from django.db import transaction

from trainer.plans import ledger
from trainer.plans.access import access_for
from trainer.plans.models import Feature
from trainer.solves import services as solves
from trainer.solves.models import Queue, Solve
from trainer.tables.models import Decision, Hand
from trainer.tables.policy import yours_and_best

PURPOSE: Final = "trainer-review"
EFFORT: Final = "standard"


@transaction.atomic
def roll_out(*, hand: Hand) -> bool:
    """Whether it started anything. A hand is paid for once, unless its rollout failed and was refunded."""
    owner = hand.table.owner
    hand.refresh_from_db(from_queryset=Hand.objects.select_for_update(no_key=True))
    if hand.rollout in (Hand.Rollout.RUNNING, Hand.Rollout.DONE):
        return False
    access_for(owner).require(Feature.TRAINER, hand.table.format)
    hand.rollout = Hand.Rollout.RUNNING
    hand.rollout_attempts += 1
    hand.save()
    ledger.spend(user=owner, reference=hand.ledger_reference, description=f"Review of Trainer hand {hand.number}")
    _queue(hand, [(decision, {}) for decision in hand.decisions.filter(rolled_out=False)])
    return True


def take_solve(solve: Solve) -> None:
    """The finish hook."""
    hand = Hand.objects.select_for_update(no_key=True).filter(pk=solve.context["hand"]).first()
    if hand is None or hand.rollout != Hand.Rollout.RUNNING or hand.rollout_attempts != solve.context["attempt"]:
        return
    if solve.result is None:
        ledger.refund(reference=hand.ledger_reference, description=f"Failed: review of Trainer hand {hand.number}")
        hand.rollout = Hand.Rollout.FAILED
    else:
        _take_result(hand, hand.decisions.get(street=solve.context["street"]), solve.result)
        if not hand.decisions.filter(rolled_out=False).exists():
            hand.rollout = Hand.Rollout.DONE
    hand.save()


def _take_result(hand: Hand, decision: Decision, result: dict[str, Any]) -> None:
    figures = yours_and_best(result, decision.board)
    is_whole = not result["request"].get("only")
    if is_whole:
        decision.result = result
    if figures and not (is_whole and figures["yours"]["method"] == "estimate"):
        decision.take_figures(figures)
        decision.rolled_out = True
    else:
        # The search passed over the player's set, so race it against the winner.
        _queue(hand, [(decision, {"only": [result["candidates"][0]["board"], decision.board]})])
    decision.save()


def _queue(hand: Hand, work: list[tuple[Decision, dict[str, Any]]]) -> None:
    jobs = [
        (
            decision.request | {"effort": EFFORT, **options},
            {"hand": hand.pk, "attempt": hand.rollout_attempts, "street": decision.street},
        )
        for decision, options in work
    ]
    solves.enqueue_many(jobs=jobs, purpose=PURPOSE, owner=hand.table.owner, queue=Queue.INTERACTIVE)
