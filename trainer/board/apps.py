from django.apps import AppConfig

from trainer.ui import slots


class BoardConfig(AppConfig):
    name = "trainer.board"

    def ready(self) -> None:
        slots.register("position-actions", "board/_open_position.html")
        slots.register("hand-actions", "board/_share_hand.html")
        slots.register("opening-actions", "board/_open_opening.html")
