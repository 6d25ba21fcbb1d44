"""Faults of the database or the disk, as refusals that name the cause."""

import errno
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, InterfaceError, OperationalError, connection

from trainer.core.errors import Unavailable
from trainer.core.sqlite.base import DatabaseMissing

CAUSES = {
    "disk_full": "The server's disk is full, so nothing can be saved until room is made.",
    "disk_error": "The server cannot write to its disk, which may be full.",
    "database_busy": "The database is locked by other work, so this was not saved. Try again shortly.",
    "database_read_only": "The database is read-only, so nothing can be saved.",
    "database_damaged": "The database is damaged. Whoever runs this Setwise needs to restore a backup.",
    "database_missing": "The database's file has been moved or deleted. It needs putting back, or restoring.",
    "database_down": "The database is not answering. Try again shortly.",
}
_SQLITE = {
    sqlite3.SQLITE_FULL: "disk_full",
    sqlite3.SQLITE_IOERR: "disk_error",
    sqlite3.SQLITE_CANTOPEN: "disk_error",
    sqlite3.SQLITE_BUSY: "database_busy",
    sqlite3.SQLITE_LOCKED: "database_busy",
    sqlite3.SQLITE_READONLY: "database_read_only",
    sqlite3.SQLITE_CORRUPT: "database_damaged",
    sqlite3.SQLITE_NOTADB: "database_damaged",
}
_POSTGRESQL = {
    "53100": "disk_full",
    "58030": "disk_error",
    "55P03": "database_busy",
    "40P01": "database_busy",
    "25006": "database_read_only",
    "XX001": "database_damaged",
}
# A small write may succeed where a player's did not, so health remembers these for a while.
_HARD_TO_PROBE = ("disk_full", "disk_error", "database_damaged")
REMEMBERED_SECONDS = 15.0

_last_seen: dict[str, float] = {}


def refusal(cause: str) -> Unavailable:
    return Unavailable(cause, CAUSES[cause], retry_after=5)


def cause_of(error: BaseException | None) -> str | None:
    """A key of CAUSES, or None if the error is a fault of ours."""
    driver = error.__cause__ if isinstance(error, Error) else error
    if isinstance(driver, DatabaseMissing):
        return "database_missing"
    if isinstance(driver, sqlite3.Error):
        return _SQLITE.get(getattr(driver, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(error, Error):
        is_down = isinstance(error, OperationalError | InterfaceError)
        return _POSTGRESQL.get(getattr(driver, "sqlstate", ""), "database_down" if is_down else None)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "disk_full"
    return None


def as_outage(error: BaseException | None) -> Unavailable | None:
    if (cause := cause_of(error)) is None:
        return None
    _last_seen[cause] = time.monotonic()
    return refusal(cause)


def seen_lately() -> str | None:
    since = time.monotonic() - REMEMBERED_SECONDS
    return next((cause for cause in _HARD_TO_PROBE if _last_seen.get(cause, since) > since), None)


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """Shortens the wait for SQLite's one write lock."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    driver = connection.connection  # These only set an option, so they are kept out of Django's log of queries.
    [usual] = driver.execute("PRAGMA busy_timeout").fetchone()
    driver.execute(f"PRAGMA busy_timeout = {round(seconds * 1000)}")
    try:
        yield
    finally:
        with suppress(sqlite3.ProgrammingError):  # closed meanwhile
            driver.execute(f"PRAGMA busy_timeout = {usual}")


@contextmanager
def dispensable_write() -> Iterator[None]:
    """For a note made while reading, such as when a token was last used. An outage skips it."""
    try:
        with waiting_at_most(0.1):
            yield
    except Error as error:
        if not as_outage(error):
            raise
