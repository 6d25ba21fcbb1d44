from django.apps import AppConfig


class TablesConfig(AppConfig):
    name = "trainer.tables"
    verbose_name = "Trainer"

    def ready(self) -> None:
        from trainer.solves import registry
        from trainer.tables import rollouts

        registry.on_finish(rollouts.PURPOSE, rollouts.take_solve)
        registry.on_refined(rollouts.follow_refinement)
        registry.every("trainer-rollouts", seconds=60, run=rollouts.settle_stragglers)
