from functools import partial

from django.apps import AppConfig
from django.core.management import call_command


class OpsConfig(AppConfig):
    name = "trainer.ops"

    def ready(self) -> None:
        from trainer.ops import daily_backups
        from trainer.solves import registry

        registry.every("daily-backup", seconds=600, run=daily_backups.take_if_due)
        registry.every("expired-sign-ins", seconds=3600, run=partial(call_command, "clearsessions"))
