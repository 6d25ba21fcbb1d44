from django.apps import AppConfig


class TablesConfig(AppConfig):
    name = "trainer.tables"
    verbose_name = "Trainer"

    def ready(self) -> None:
        from trainer.solves import registry
        from trainer.tables import rollouts

        registry.on_finish(rollouts.PURPOSE, rollouts.take_solve)
