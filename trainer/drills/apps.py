from django.apps import AppConfig


class DrillsConfig(AppConfig):
    name = "trainer.drills"

    def ready(self) -> None:
        from trainer.drills import answers, leaks, reviews, sample
        from trainer.libraries.selectors import register_missed
        from trainer.solves import registry
        from trainer.ui import slots

        registry.on_refined(answers.follow_refinement)
        registry.feed_queue(answers.settle_waiting)
        registry.every("visitors-hands", seconds=3600, run=sample.prune)
        registry.every("earlier-diagnoses", seconds=10, run=leaks.diagnose_earlier)
        register_missed(reviews.missed_keys)
        slots.register("solve-actions", "drills/_save_solve.html")
