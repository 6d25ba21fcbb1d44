from django.apps import AppConfig


class LearnConfig(AppConfig):
    name = "trainer.learn"

    def ready(self) -> None:
        from trainer.drills import daily
        from trainer.learn import checks, course
        from trainer.solves import registry
        from trainer.ui import slots

        registry.on_finish(checks.PURPOSE, checks.take_solve)
        daily.least_gaps.append(course.least_gap)
        slots.register("today-first", "learn/_today.html")
        slots.register("practice-panels", "learn/_course_panel.html")
        slots.register("welcome-links", "learn/_welcome.html")
        slots.register("library-tabs", "learn/_tabs.html")
