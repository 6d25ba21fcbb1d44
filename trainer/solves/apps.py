from django.apps import AppConfig


class SolvesConfig(AppConfig):
    name = "trainer.solves"

    def ready(self) -> None:
        from trainer.solves import conf, registry, sweeper

        registry.every("prune-solves", seconds=60, run=sweeper.prune)
        registry.every(
            "solves-without-an-engine",
            seconds=conf.ENGINE_WAIT_SECONDS / 10,
            run=sweeper.fail_solves_without_an_engine,
        )
