from django.apps import AppConfig


class LibrariesConfig(AppConfig):
    name = "trainer.libraries"

    def ready(self) -> None:
        from trainer.libraries import generation, lookup
        from trainer.solves import registry

        registry.on_finish(generation.PURPOSE, generation.finish_opening)
        registry.on_finish(lookup.SET_PURPOSE, lookup.finish_set)
        registry.offer_results(lookup.result_for_solve)
