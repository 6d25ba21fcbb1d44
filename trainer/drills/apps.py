from django.apps import AppConfig


class DrillsConfig(AppConfig):
    name = "trainer.drills"

    def ready(self) -> None:
        from trainer.drills import answers, judging, reviews, sample, spots
        from trainer.libraries.selectors import register_missed
        from trainer.solves import registry
        from trainer.ui import slots

        registry.on_finish(judging.PURPOSE, answers.rollout_finished)
        registry.on_finish(spots.PURPOSE, answers.spot_solved)
        registry.every("provisional-answers", seconds=15, run=answers.settle_stragglers)
        registry.every("visitors-hands", seconds=3600, run=sample.prune)
        register_missed(reviews.missed_keys)
        slots.register("solve-actions", "drills/_save_solve.html")
