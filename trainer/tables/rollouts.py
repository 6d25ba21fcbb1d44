"""Rolling out a finished hand: a job for each decision, and one solve for them all."""

from typing import Final

from django.db import transaction

from solver import SolveRequest
from trainer.plans import ledger
from trainer.plans.access import access_for
from trainer.plans.models import Feature
from trainer.solves import refining
from trainer.solves import services as solves
from trainer.solves.models import Queue, Refinement, Solve
from trainer.tables.models import Decision, Hand

PURPOSE: Final = "trainer-review"
EFFORT: Final = "standard"


@transaction.atomic
def roll_out(*, hand: Hand) -> bool:
    """Whether it started anything. A hand is paid for once, unless its rollout failed and was refunded."""
    owner = hand.table.owner
    hand.refresh_from_db(from_queryset=Hand.objects.select_for_update(no_key=True))
    if hand.rollout in (Hand.RolloutStatus.RUNNING, Hand.RolloutStatus.DONE):
        return False
    access_for(owner).require(Feature.TRAINER, hand.rules.plan_format)
    hand.rollout = Hand.RolloutStatus.RUNNING
    hand.rollout_attempts += 1
    hand.save()
    ledger.spend(user=owner, reference=hand.ledger_reference, description=f"Review of Trainer hand {hand.number}")
    context = {"hand": hand.pk, "attempt": hand.rollout_attempts}
    waiting = hand.decisions.filter(rolled_out=False)
    jobs = [(SolveRequest(decision.position, EFFORT), context | {"street": decision.street}) for decision in waiting]
    solves.enqueue_many(jobs=jobs, purpose=PURPOSE, owner=owner, queue=Queue.INTERACTIVE)
    return True


def take_solve(solve: Solve) -> None:
    """The finish hook."""
    hand = _running(solve.context["hand"])
    if hand is None or hand.rollout_attempts != solve.context["attempt"]:
        return
    if solve.analysis is None:
        _fail(hand)
        return
    decision = hand.decisions.get(street=solve.context["street"])
    decision.analysis = decision.analysis or solve.analysis
    _settle(hand, decision)


def follow_refinement(refinement: Refinement) -> None:
    for decision in Decision.objects.filter(analysis=refinement.base, rolled_out=False).order_by("hand"):
        name = refining.name_of(refinement.base, decision.position, decision.verdict.yours.board)
        if name == refinement.board and (hand := _running(decision.hand_id)):
            if refinement.analysis:
                _settle(hand, decision)
            else:
                _fail(hand)


def settle_stragglers() -> None:
    """Asks again for a set's rollout that was lost with the account that had asked for it first."""
    waiting = Decision.objects.filter(
        analysis__isnull=False, rolled_out=False, hand__rollout=Hand.RolloutStatus.RUNNING
    )
    for decision in waiting:
        with transaction.atomic():
            if hand := _running(decision.hand_id):
                _settle(hand, decision)


def _running(pk: int) -> Hand | None:
    return Hand.objects.select_for_update(no_key=True).filter(pk=pk, rollout=Hand.RolloutStatus.RUNNING).first()


def _settle(hand: Hand, decision: Decision) -> None:
    assert decision.analysis is not None
    position, board = decision.position, decision.verdict.yours.board
    verdict = refining.verdict(decision.analysis, position, board)
    if verdict.is_provisional:
        refining.refine(decision.analysis, position, board, owner=hand.table.owner, queue=Queue.INTERACTIVE)
    else:
        decision.take_figures(verdict)
        decision.rolled_out = True
    decision.save()
    if not hand.decisions.filter(rolled_out=False).exists():
        hand.rollout = Hand.RolloutStatus.DONE
        hand.save()


def _fail(hand: Hand) -> None:
    ledger.refund(reference=hand.ledger_reference, description=f"Failed: review of Trainer hand {hand.number}")
    hand.rollout = Hand.RolloutStatus.FAILED
    hand.save()
