"""Django's SQLite backend, for a file that may be moved or restored while Setwise runs.

SQLite would go on writing to a file that has lost its name, and all of that would be gone at the next start.
"""

import os
import sqlite3
from typing import Any

from django.db.backends.sqlite3 import base

# A running server sets this for itself and its workers, none of which may then start an empty database.
MUST_EXIST = "_SETWISE_DATABASE_MUST_EXIST"


class DatabaseMissing(sqlite3.OperationalError):
    def __init__(self) -> None:
        super().__init__("its file has been moved or deleted. Put it back, or restore a backup")


class DatabaseWrapper(base.DatabaseWrapper):
    _opened: tuple[int, int] | None = None

    def _file_now(self) -> tuple[int, int] | None:
        try:
            file = os.stat(self.settings_dict["NAME"])
        except OSError:
            return None
        return file.st_dev, file.st_ino

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        if not self.is_in_memory_db() and self._file_now() is None:
            was_in_use = os.path.exists(f"{self.settings_dict['NAME']}-shm")
            if was_in_use or os.environ.get(MUST_EXIST):
                raise DatabaseMissing
        connection = super().get_new_connection(conn_params)
        self._opened = self._file_now()
        return connection

    def _has_lost_its_file(self) -> bool:
        return self.connection is not None and self._file_now() != self._opened

    def close_if_unusable_or_obsolete(self) -> None:
        """This runs between requests, where nothing would catch an error."""
        if self._has_lost_its_file():
            self.close()
        super().close_if_unusable_or_obsolete()

    def ensure_connection(self) -> None:
        """Django calls this before every query."""
        if self._has_lost_its_file():
            self.close()  # In a transaction, this fails the query and has the rest rolled back.
            if self.in_atomic_block:
                with self.wrap_database_errors:
                    raise DatabaseMissing
        super().ensure_connection()
