"""Sending a player to Stripe's own pages, to buy a plan or manage one. Nothing here grants anything."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import stripe
from django.conf import settings
from django.utils import dateformat, timezone

from trainer.accounts import mail
from trainer.accounts.models import User
from trainer.billing import catalogue, customers, gateway
from trainer.billing.models import Customer
from trainer.core import ratelimit
from trainer.core.errors import Conflict, Refusal, Unavailable
from trainer.plans.access import access_for
from trainer.plans.services import paid_plan

logger = logging.getLogger(__name__)

VISITS = ratelimit.Limit("visits to Stripe", 20, ratelimit.HOUR)
# Billing starts at once, so a purchase long before a granted plan ends would pay for the same days twice.
MOST_OVERLAP = timedelta(days=7)


@contextmanager
def _visit(user: User) -> Iterator[stripe.StripeClient]:
    if not settings.TAKES_CARDS:
        raise Conflict("no_card_payments", "This site takes no cards. Request a plan on the Plans page.")
    VISITS.check(user)
    try:
        with gateway.connect() as client:
            yield client
    except (stripe.APIConnectionError, stripe.APIError, stripe.RateLimitError) as error:
        logger.warning("Stripe did not answer: %s", gateway.describe(error))
        message = "Stripe, which takes our payments, is not answering. Nothing was charged. Try again in a minute."
        raise Unavailable("stripe_unavailable", message, retry_after=60) from error
    except stripe.StripeError as error:
        logger.error("Stripe refused: %s", gateway.describe(error))
        message = "Stripe refused this site’s request. Nothing was charged. Please tell whoever runs the site."
        raise Unavailable("stripe_refused", message) from error


def checkout_url(*, user: User, plan: str, interval: str, account_url: str) -> str:
    """The page on which to pay. A player who pays already gets the portal, so that nobody is billed twice."""
    chosen = paid_plan(plan)
    if interval not in chosen.prices:
        raise Refusal("not_for_sale", f"{chosen} has no {interval} price.", "interval")
    access = access_for(user)
    if access.plan.is_paid and not access.is_billed and access.plan.rank >= chosen.rank:
        if access.ends_at is None:
            raise Conflict("plan_not_needed", f"Your {access.plan} plan covers that already, with no end.", "plan")
        if access.ends_at - timezone.now() > MOST_OVERLAP:
            day = dateformat.format(access.ends_at.astimezone(user.zone), "j F Y")
            message = f"Your {access.plan} plan covers that until {day}. You can buy it in the week before then."
            raise Conflict("plan_not_needed", message, "plan")
    with _visit(user) as client:
        customer = _customer_for(client, user)
        # In this order: a page that is paid before it can be expired shows as a subscription.
        gateway.expire_checkouts(client, customer.stripe_id)
        for subscription in gateway.subscriptions_of(client, customer.stripe_id):
            if subscription.status not in (*gateway.ENDED, "incomplete") and subscription.id not in customer.stopped:
                return _portal(client, customer, account_url)
        session = client.v1.checkout.sessions.create(
            {
                "mode": "subscription",
                "customer": customer.stripe_id,
                "line_items": [{"price": catalogue.price_for(client, chosen, interval), "quantity": 1}],
                "success_url": f"{account_url}?paid=1",
                "cancel_url": account_url,
            }
        )
    return str(session.url)


def portal_url(*, user: User, account_url: str) -> str:
    if not Customer.objects.filter(user=user).exists():
        raise Conflict("nothing_billed", "You have never paid by card here, so there is no billing to manage.")
    with _visit(user) as client:
        return _portal(client, _customer_for(client, user), account_url)


def _portal(client: stripe.StripeClient, customer: Customer, account_url: str) -> str:
    configuration = catalogue.portal_configuration(client)
    return client.v1.billing_portal.sessions.create(
        {"customer": customer.stripe_id, "configuration": configuration, "return_url": f"{account_url}?managed=1"}
    ).url


def _customer_for(client: stripe.StripeClient, user: User) -> Customer:
    if known := Customer.objects.filter(user=user).first():
        try:
            if not getattr(client.v1.customers.retrieve(known.stripe_id), "deleted", False):
                return known
        except stripe.InvalidRequestError as error:
            if not gateway.is_missing(error):
                raise
        customers.let_run_out(known)
        Customer.objects.filter(pk=known.pk).update(user=None)
    details: stripe.params.CustomerCreateParams = {"metadata": {"setwise_username": user.username}}
    if mail.is_confirmed(user):
        details["email"] = user.email
    made = client.v1.customers.create(details)
    # Of two requests at once, the second leaves an empty customer behind and goes on with the first's.
    return Customer.objects.get_or_create(user=user, defaults={"stripe_id": made.id})[0]
