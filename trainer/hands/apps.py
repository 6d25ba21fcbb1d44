from django.apps import AppConfig


class HandsConfig(AppConfig):
    name = "trainer.hands"

    def ready(self) -> None:
        from trainer.hands import batches, opponents, pictures, rollouts  # noqa: F401 (they declare kinds of job)
