from django.apps import AppConfig
from django.db.models.signals import post_migrate


class PlansConfig(AppConfig):
    name = "trainer.plans"

    def ready(self) -> None:
        from trainer.plans.defaults import create_default_plans

        post_migrate.connect(create_default_plans, sender=self)
