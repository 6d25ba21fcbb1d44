from django.db import models

from trainer.accounts.models import User


class Customer(models.Model):
    """A player as Stripe knows them. It outlives the account, so that whatever Stripe still bills gets cancelled."""

    user = models.OneToOneField(User, models.SET_NULL, null=True, related_name="customer")
    stripe_id = models.CharField(max_length=255, unique=True)
    subscription = models.CharField(max_length=255, blank=True, help_text="The one behind the player's billed plan.")
    stopped = models.JSONField(default=list, help_text="Subscriptions that staff ended, which give nothing any more.")
    news = models.PositiveIntegerField(
        default=0, help_text="Counts the reasons to sync, so that a stale sync can tell."
    )
    sync_at = models.DateTimeField(null=True, db_index=True, help_text="Empty while Setwise is up to date.")
    failures = models.PositiveIntegerField(default=0)
    error = models.CharField(max_length=300, blank=True, help_text="Why the last sync failed.")

    def __str__(self) -> str:
        return self.stripe_id
