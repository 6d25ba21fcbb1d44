"""Keeping billed plans in step with Stripe.

A signed event only says whose records to read again, and a worker reads them. So an event may come twice, late or out
of order without harm, and a slow Stripe never holds up the web server.
"""

import logging
import time
from dataclasses import asdict
from datetime import datetime, timedelta

import stripe
from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet, Sum
from django.utils import timezone

from trainer.accounts.locks import lock_player
from trainer.billing import customers, gateway, statement
from trainer.billing.models import Customer
from trainer.billing.statement import Payment, Statement
from trainer.core.errors import Refusal
from trainer.plans.models import BilledPlan, Plan, PlanRequest, Receipt

logger = logging.getLogger(__name__)

FIRST_WAIT = timedelta(seconds=10)
LONGEST_WAIT = timedelta(minutes=30)
LEASE = timedelta(minutes=2)
SECONDS_A_PASS = 5  # other chores wait for this one
BATCH = 50


def receive(payload: bytes, signature: str) -> None:
    """Take a webhook's body, if Stripe signed it in the last five minutes."""
    try:
        event = stripe.Webhook.construct_event(payload, signature, settings.STRIPE_WEBHOOK_SECRET)
    except (stripe.SignatureVerificationError, ValueError) as error:
        raise Refusal("bad_signature", "That is not an event signed with this site’s webhook secret.") from error
    if customer := getattr(event.data.object, "customer", None):
        customers.mark_for_sync(Customer.objects.filter(stripe_id=customer))


def sync_due() -> None:
    """A worker's chore. It never gives up, as a deleted account's billing must stop however long Stripe is away."""
    now, stop_at = timezone.now(), time.monotonic() + SECONDS_A_PASS
    # A time further off than any wait was set by a clock that has since gone back.
    due = Customer.objects.filter(Q(sync_at__lte=now) | Q(sync_at__gt=now + 2 * LONGEST_WAIT))
    for customer in due.order_by("failures", "sync_at")[:BATCH]:
        if time.monotonic() > stop_at:
            return
        # Newer news empties this, and whoever syncs for that news has the last word.
        current = Customer.objects.filter(pk=customer.pk, news=customer.news)
        if not current.filter(sync_at=customer.sync_at).update(sync_at=now + LEASE):
            continue
        try:
            _sync(customer, current)
        except Exception as error:
            is_stripes = isinstance(error, stripe.StripeError)
            reason = gateway.describe(error) if isinstance(error, stripe.StripeError) else repr(error)[:300]
            logger.warning("Could not sync %s, and will try again: %s", customer, reason, exc_info=not is_stripes)
            wait = min(FIRST_WAIT * 2 ** min(customer.failures, 10), LONGEST_WAIT)
            current.update(sync_at=timezone.now() + wait, failures=F("failures") + 1, error=reason)
        else:
            current.update(sync_at=None, failures=0, error="")


def _sync(customer: Customer, current: QuerySet[Customer]) -> None:
    with gateway.connect() as client:
        try:
            if customer.user_id is None:
                gateway.expire_checkouts(client, customer.stripe_id)
            records = statement.fetch(client, customer.stripe_id)
        except stripe.InvalidRequestError as error:
            if not gateway.is_missing(error):
                raise
            logger.warning("Stripe does not know %s, so what they paid for is left to run out", customer)
            customers.let_run_out(customer)
            return
        now = timezone.now()
        with transaction.atomic():
            lock_player(customer.user_id)
            if not current.select_for_update().exists():
                return
            for payment in reversed(records.payments):
                _record(payment, customer.user_id)
            if customer.user_id:
                _set_plan(customer, customer.user_id, records, now)
        for subscription in records.subscriptions:
            is_unwanted = customer.user_id is None or subscription.id in customer.stopped
            if subscription.status not in gateway.ENDED and (is_unwanted or records.is_refunded(subscription, now)):
                client.v1.subscriptions.cancel(subscription.id)


def _record(payment: Payment, user_id: int | None) -> None:
    receipts = Receipt.objects.filter(provider=Receipt.Provider.STRIPE)
    shared = {"provider": Receipt.Provider.STRIPE, "user_id": user_id, "plan": payment.plan}
    if not receipts.filter(reference=payment.invoice).exists():
        Receipt.objects.create(
            kind=Receipt.Kind.PAYMENT,
            reference=payment.invoice,
            amount=payment.amount,
            currency=payment.currency,
            ends_at=payment.paid_until,
            created_at=payment.paid_at,
            **shared,
        )
    for charge in payment.charges:
        if not charge.amount_refunded:
            continue
        # A charge holds the sum of its refunds, so each rise in that sum is one receipt.
        known = receipts.filter(reference__startswith=f"{charge.id}:").aggregate(sum=Sum("amount", default=0))["sum"]
        if charge.amount_refunded > known:
            Receipt.objects.create(
                kind=Receipt.Kind.REFUND,
                reference=f"{charge.id}:{charge.amount_refunded}",
                amount=charge.amount_refunded - known,
                currency=charge.currency,
                **shared,
            )


def _set_plan(customer: Customer, user_id: int, records: Statement, now: datetime) -> None:
    plans = Plan.objects.in_bulk()
    found = [records.standing(each, now) for each in records.subscriptions if each.id not in customer.stopped]
    standings = [each for each in found if each and each.plan in plans]
    if not standings:
        return
    best = max(
        standings,
        key=lambda each: (
            plans[each.plan].rank if now < each.ends_at else -1,
            each.state != BilledPlan.State.ENDED,
            each.ends_at,
        ),
    )
    fields = asdict(best) | {"plan": plans[best.plan]}
    Customer.objects.filter(pk=customer.pk).update(subscription=fields.pop("subscription"))
    BilledPlan.objects.update_or_create(user_id=user_id, defaults=fields)
    if now < best.ends_at:
        PlanRequest.objects.filter(user=user_id, plan__rank__lte=plans[best.plan].rank).delete()
