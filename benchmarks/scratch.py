import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trainer.cli.project import setup_django
from trainer.datafolder import secret_key


@contextmanager
def empty_install() -> Iterator[None]:
    """On a new SQLite database, or on the PostgreSQL one that DATABASE_URL names, which must have no account."""
    with tempfile.TemporaryDirectory() as folder:
        secret_key(Path(folder))  # With PostgreSQL, Setwise makes none by itself.
        setup_django(Path(folder))
        from trainer.accounts.models import User

        if User.objects.exists():
            raise SystemExit("DATABASE_URL must name an empty database.")
        yield
