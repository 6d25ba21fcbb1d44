"""A request may lose a race with a deletion at any point, and the database's foreign keys are what notices."""

import sqlite3

from django.db import IntegrityError

from trainer.core.errors import Conflict

_FOREIGN_KEY_VIOLATION = "23503"


class DeletedMeanwhile(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "deleted_meanwhile", "Something that this needed has just been deleted. Reload, and try again."
        )


def as_lost_race(error: BaseException) -> DeletedMeanwhile | None:
    driver = error.__cause__ if isinstance(error, IntegrityError) else None
    on_sqlite = getattr(driver, "sqlite_errorcode", None) == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY
    return DeletedMeanwhile() if on_sqlite or getattr(driver, "sqlstate", None) == _FOREIGN_KEY_VIOLATION else None
