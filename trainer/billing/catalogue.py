"""Plans as Stripe's products and prices. Each is made when it is first needed, so the admin stays in charge."""

import hashlib
import json

import stripe

from trainer.billing import gateway
from trainer.plans.models import Interval, Plan

PRODUCT_PREFIX = "setwise-"


def slug_of(product: str) -> str | None:
    """None for something else that the same Stripe account sells."""
    return product.removeprefix(PRODUCT_PREFIX) if product.startswith(PRODUCT_PREFIX) else None


def price_for(client: stripe.StripeClient, plan: Plan, interval: str) -> str:
    """A new amount is a new price, so those who pay the old one keep it."""
    product, cents = PRODUCT_PREFIX + plan.slug, int(plan.prices[interval] * 100)
    key = f"{product}-{interval}-{cents}"
    if found := client.v1.prices.list({"lookup_keys": [key], "active": True}).data:
        return found[0].id
    try:
        client.v1.products.create({"id": product, "name": f"Setwise {plan.name}"})
    except stripe.InvalidRequestError as error:
        if error.code != "resource_already_exists":
            raise
    return client.v1.prices.create(
        {
            "product": product,
            "currency": "usd",
            "unit_amount": cents,
            "recurring": {"interval": "year" if interval == Interval.YEARLY else "month"},
            "lookup_key": key,
            "transfer_lookup_key": True,
        }
    ).id


def portal_configuration(client: stripe.StripeClient) -> str:
    """A billing portal that offers today's plans, bills a change at once, and cancels at the period's end."""
    plans = [plan for plan in Plan.objects.all() if plan.prices]
    offer = hashlib.sha256(json.dumps([[plan.slug, plan.prices] for plan in plans], default=str).encode()).hexdigest()
    configurations = client.v1.billing_portal.configurations
    for existing in configurations.list({"active": True, "limit": gateway.PAGE}).auto_paging_iter():
        if getattr(existing.metadata, "setwise_offer", None) == offer:
            return existing.id
    return configurations.create(
        {
            "metadata": {"setwise_offer": offer},
            "features": {
                "invoice_history": {"enabled": True},
                "payment_method_update": {"enabled": True},
                "subscription_cancel": {"enabled": True, "mode": "at_period_end"},
                "subscription_update": {
                    "enabled": bool(plans),
                    "default_allowed_updates": ["price"],
                    "proration_behavior": "always_invoice",
                    "products": [
                        {
                            "product": PRODUCT_PREFIX + plan.slug,
                            "prices": [price_for(client, plan, interval) for interval in plan.prices],
                        }
                        for plan in plans
                    ],
                },
            },
        }
    ).id
