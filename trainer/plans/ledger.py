"""Spending and refunding solves. Call these inside the transaction that makes or ends the job."""

from django.db import transaction
from django.db.models import F, Sum
from django.utils.text import Truncator

from trainer.accounts.models import User
from trainer.plans.access import access_for
from trainer.plans.models import Allowance, LedgerEntry

MAX_AMOUNT = 2**30


def _fit(description: str) -> str:
    return Truncator(description).chars(200)[:200]


@transaction.atomic
def spend(*, user: User, reference: str, description: str, amount: int = 1) -> LedgerEntry:
    """Take solves for `reference`, such as "solve:12", or raise PlanRefusal. A reference is charged once."""
    if not 0 < amount < MAX_AMOUNT:
        raise ValueError(f"Cannot spend {amount} solves.")
    access = access_for(user)
    allowance, _ = Allowance.objects.get_or_create(user=user, starts_at=access.period_start)
    entry, is_new = LedgerEntry.objects.get_or_create(
        reference=reference,
        kind=LedgerEntry.Kind.SPEND,
        part="",
        defaults={"user": user, "allowance": allowance, "amount": amount, "description": _fit(description)},
    )
    if is_new:
        # The limit is in the UPDATE itself: counting first would let requests that arrive together all pass.
        with_room = Allowance.objects.filter(pk=allowance.pk)
        if not access.unlimited:
            with_room = with_room.filter(used__lte=access.plan.solves - amount)
        if not with_room.update(used=F("used") + amount):
            access.refuse_quota(amount)
    return entry


@transaction.atomic
def refund(*, reference: str, description: str, amount: int | None = None, part: str = "") -> int:
    """Give back what `reference` cost, or `amount` of it, to the period that paid. Return how many came back.

    Each `part` is refunded once, and all parts together never pass what was spent.
    """
    entries = LedgerEntry.objects.filter(reference=reference)
    spent = entries.select_for_update().filter(kind=LedgerEntry.Kind.SPEND).first()
    refunds = entries.filter(kind=LedgerEntry.Kind.REFUND)
    if spent is None or refunds.filter(part=part).exists():
        return 0
    outstanding = spent.amount - refunds.aggregate(total=Sum("amount", default=0))["total"]
    amount = outstanding if amount is None else min(amount, outstanding)
    if amount <= 0:
        return 0
    LedgerEntry.objects.create(
        user_id=spent.user_id,
        allowance_id=spent.allowance_id,
        kind=LedgerEntry.Kind.REFUND,
        amount=amount,
        reference=reference,
        part=part,
        description=_fit(description),
    )
    Allowance.objects.filter(pk=spent.allowance_id).update(used=F("used") - amount)
    return amount
