"""What a customer has paid for, worked out from Stripe's records as they stand. No event's contents or order count."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import stripe

from trainer.billing import catalogue, gateway
from trainer.plans.models import BilledPlan, Interval

# Stripe charges a renewal about an hour after it falls due, and retries a failed one for days.
GRACE = timedelta(days=3)


def moment(timestamp: int) -> datetime:
    return datetime.fromtimestamp(timestamp, UTC)


@dataclass(frozen=True)
class Payment:
    """A paid invoice for a plan."""

    invoice: str
    subscription: str
    plan: str
    paid_at: datetime
    paid_until: datetime
    amount: int
    currency: str
    charges: list[stripe.Charge]

    @property
    def is_refunded(self) -> bool:
        """In full. A part refund is goodwill, and leaves the plan alone."""
        return bool(self.charges) and all(charge.refunded for charge in self.charges)


@dataclass(frozen=True)
class Standing:
    """What one subscription gives."""

    subscription: str
    plan: str
    interval: str
    state: str
    starts_at: datetime
    paid_until: datetime
    ends_at: datetime


@dataclass(frozen=True)
class Statement:
    subscriptions: list[stripe.Subscription]
    payments: list[Payment]  # newest first

    def _payments_for(self, subscription: stripe.Subscription) -> list[Payment]:
        return [payment for payment in self.payments if payment.subscription == subscription.id]

    def is_refunded(self, subscription: stripe.Subscription, now: datetime) -> bool:
        """Whether its newest payment went back, and no earlier one pays for today."""
        payments = self._payments_for(subscription)
        kept = [payment for payment in payments if not payment.is_refunded]
        return bool(payments) and payments[0].is_refunded and not (kept and now < kept[0].paid_until)

    def standing(self, subscription: stripe.Subscription, now: datetime) -> Standing | None:
        """The plan is the one that was last paid for, so an upgrade whose payment fails gives nothing more."""
        payments = self._payments_for(subscription)
        if not payments:
            return None
        last = next((payment for payment in payments if not payment.is_refunded), payments[0])
        starts_at, item = moment(subscription.start_date), subscription.items.data[0]
        paid_until = starts_at if last.is_refunded else last.paid_until
        stops = subscription.cancel_at or (item.current_period_end if subscription.cancel_at_period_end else None)
        if self.is_refunded(subscription, now):
            state, ends_at = BilledPlan.State.ENDED, paid_until
        elif subscription.status in gateway.ENDED:
            state, ends_at = BilledPlan.State.ENDED, min(paid_until, moment(subscription.ended_at or 0))
        elif subscription.status not in ("active", "trialing"):
            state, ends_at = BilledPlan.State.OVERDUE, paid_until + GRACE
        elif stops:
            state, ends_at = BilledPlan.State.ENDING, min(paid_until + GRACE, moment(stops))
        else:
            state, ends_at = BilledPlan.State.RENEWING, paid_until + GRACE
        is_yearly = item.price.recurring and item.price.recurring.interval == "year"
        interval = Interval.YEARLY if is_yearly else Interval.MONTHLY
        return Standing(subscription.id, last.plan, interval, state, starts_at, paid_until, ends_at)


def fetch(client: stripe.StripeClient, customer: str) -> Statement:
    subscriptions = gateway.subscriptions_of(client, customer)
    invoices = client.v1.invoices.list(
        {"customer": customer, "status": "paid", "limit": gateway.PAGE, "expand": ["data.payments"]}
    )
    listed = client.v1.charges.list({"customer": customer, "limit": gateway.PAGE})
    charges = [charge for charge in listed.auto_paging_iter() if charge.paid]
    payments = [_payment(invoice, charges) for invoice in invoices.auto_paging_iter()]
    return Statement(subscriptions, [payment for payment in payments if payment])


def _is_credit(line: stripe.InvoiceLineItem) -> bool:
    """A change of plan has a line that gives the old one's unused time back. Under a full discount it is for zero."""
    item = line.parent and line.parent.subscription_item_details
    return line.amount < 0 or bool(item and item.proration_details and item.proration_details.credited_items)


def _payment(invoice: stripe.Invoice, charges: list[stripe.Charge]) -> Payment | None:
    billed = invoice.parent and invoice.parent.subscription_details
    bought = [
        (line.period.end, line.period.start, slug)
        for line in invoice.lines.auto_paging_iter()
        if not _is_credit(line) and line.pricing and line.pricing.price_details
        if (slug := catalogue.slug_of(line.pricing.price_details.product))
    ]
    if not (billed and bought):
        return None
    paid_until, _, plan = max(bought)
    # A charge does not name its invoice; the two meet at the payment intent.
    sources = {
        getattr(each.payment, "payment_intent", None) or getattr(each.payment, "charge", None)
        for each in (invoice.payments.data if invoice.payments else [])
    } - {None}
    return Payment(
        invoice=invoice.id,
        subscription=str(billed.subscription),
        plan=plan,
        paid_at=moment(invoice.status_transitions.paid_at or invoice.created),
        paid_until=moment(paid_until),
        amount=invoice.amount_paid,
        currency=invoice.currency,
        charges=[charge for charge in charges if sources & {charge.id, charge.payment_intent}],
    )
