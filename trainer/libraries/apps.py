from django.apps import AppConfig


class LibrariesConfig(AppConfig):
    name = "trainer.libraries"

    def ready(self) -> None:
        from trainer.libraries import generation, lookup, services
        from trainer.solves import registry

        registry.on_finish(generation.PURPOSE, generation.finish_opening)
        registry.on_refined(services.follow_refinement)
        registry.offer_results(lookup.analysis_for_solve)
