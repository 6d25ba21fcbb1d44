from typing import Any

from django.core.management.base import BaseCommand

from trainer.libraries.services import load_starter_libraries


class Command(BaseCommand):
    help = "Loads the starter libraries that are new or have changed. `setwise start` does this itself."

    def handle(self, *args: Any, **options: Any) -> None:
        changed = [f"Loaded {library.name}: {library.size:,} openings." for library in load_starter_libraries()]
        self.stdout.write("\n".join(changed) or "The starter libraries are up to date.")
