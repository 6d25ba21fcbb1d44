"""What commands that use the database share."""

import os
from pathlib import Path
from typing import Annotated

import typer

DataOption = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="The data folder. Default: SETWISE_DATA, or your user data folder."),
]


def setup_django(data: Path | None, *, migrate: bool = True) -> None:
    """Load Django for a data folder, which child processes inherit, and bring its database up to date."""
    if data is not None:
        os.environ["SETWISE_DATA"] = str(data.expanduser().resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "trainer.settings"

    import django

    django.setup()
    if migrate:
        from trainer.ops.schema import upgrade

        upgrade()
