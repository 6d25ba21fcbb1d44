"""What the rest of Setwise does to a customer. It is apart from the SDK, which is too slow to load in every command."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Least
from django.utils import timezone

from trainer.accounts.models import User
from trainer.billing.models import Customer
from trainer.plans.models import BilledPlan


def mark_for_sync(customers: QuerySet[Customer], **changes: Any) -> None:
    customers.update(news=F("news") + 1, sync_at=timezone.now(), **changes)


def stop_for_good(user: User) -> None:
    """The account is being deleted. Whatever a customer with no account is billed for gets cancelled."""
    mark_for_sync(Customer.objects.filter(user=user), user=None)


def stop_subscription(user: User) -> None:
    if customer := Customer.objects.filter(user=user).exclude(subscription="").first():
        stopped = sorted({*customer.stopped, customer.subscription})
        mark_for_sync(Customer.objects.filter(pk=customer.pk), stopped=stopped)


@transaction.atomic
def let_run_out(customer: Customer) -> None:
    """Stripe does not know them: they were deleted in its dashboard, or made in test mode before the site went live."""
    billed = BilledPlan.objects.filter(user=customer.user_id)
    billed.update(state=BilledPlan.State.ENDED, ends_at=Least("ends_at", "paid_until"))


def sync_due() -> None:
    if settings.TAKES_CARDS:
        from trainer.billing import syncing

        syncing.sync_due()
