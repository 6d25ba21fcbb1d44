from django.apps import AppConfig


class TablesConfig(AppConfig):
    name = "trainer.tables"
    verbose_name = "Trainer"

    def ready(self) -> None:
        from trainer.ui import slots

        slots.register("session-actions", "tables/_play_on.html")
