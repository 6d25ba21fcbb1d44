"""Guards on the one folder that holds an embedded install."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection

from trainer.ops.errors import OperationError

LOCK_FILE = "start.lock"


def is_embedded() -> bool:
    return connection.vendor == "sqlite"


def database_file() -> Path:
    return Path(connection.settings_dict["NAME"])


@contextmanager
def exclusive_use() -> Iterator[None]:
    """Keep any other `setwise start` out of the folder.

    SQLite's lock works on every platform, and ends with its process however that ends.
    """
    with closing(sqlite3.connect(settings.DATA_DIR / LOCK_FILE, timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise OperationError(f"Setwise is already running from {settings.DATA_DIR}. Stop it first.") from None
        yield
