from django.apps import AppConfig


class OfflineConfig(AppConfig):
    name = "trainer.offline"

    def ready(self) -> None:
        from trainer.core import chores
        from trainer.offline import reminders
        from trainer.ui import slots

        chores.every("daily-reminders", seconds=reminders.EVERY_SECONDS, run=reminders.send_due)
        slots.register("today-panels", "offline/_phone.html")
