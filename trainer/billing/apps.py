from django.apps import AppConfig


class BillingConfig(AppConfig):
    name = "trainer.billing"

    def ready(self) -> None:
        from trainer.accounts.deletion import before_deletion
        from trainer.billing import customers
        from trainer.core import chores
        from trainer.plans.services import on_end
        from trainer.ui import slots

        before_deletion.append(customers.stop_for_good)
        on_end.append(customers.stop_subscription)
        chores.every("sync-billing", seconds=2, run=customers.sync_due)
        slots.register("account-panels", "billing/_account.html")
        slots.register("status-panels", "billing/_status.html")
