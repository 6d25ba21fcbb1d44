from django.apps import AppConfig


class RoomsConfig(AppConfig):
    name = "trainer.rooms"

    def ready(self) -> None:
        from trainer.ui import slots

        slots.register("today-panels", "rooms/_first_question.html")
