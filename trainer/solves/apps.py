from django.apps import AppConfig


class SolvesConfig(AppConfig):
    name = "trainer.solves"

    def ready(self) -> None:
        from trainer.analysis import store
        from trainer.solves import conf, refining, registry, sweeper

        registry.on_finish(refining.PURPOSE, refining.finish)
        registry.every("prune-analyses", seconds=3600, run=store.prune)
        registry.every("prune-solves", seconds=60, run=sweeper.prune)
        registry.every(
            "solves-without-an-engine",
            seconds=conf.ENGINE_WAIT_SECONDS / 10,
            run=sweeper.restart_solves_without_an_engine,
        )
