"""The backups that an embedded install takes by itself."""

import logging
import shutil
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone

from trainer.ops import backups, data_folder
from trainer.ops.errors import OperationError

logger = logging.getLogger(__name__)

LABEL = "daily"
DAY = timedelta(days=1)
FAILURE_FILE = "daily-failed.txt"


def take_if_due() -> None:
    """Older ones go only once a new one has passed its check, so damage never costs the last good backup."""
    if not settings.DAILY_BACKUPS or not data_folder.is_embedded():
        return
    now, earlier = timezone.now(), _newest_first(f"{LABEL}-*.zip")
    # One that is dated ahead was made under a wrong clock, and must not put off the next.
    if any(now - DAY < _made_at(path) <= now for path in earlier):
        return
    for left_by_a_kill in backups.folder().glob(f"{backups.SCRATCH_PREFIX}*"):
        if _made_at(left_by_a_kill) < now - DAY:
            shutil.rmtree(left_by_a_kill, ignore_errors=True)
    failure = backups.folder() / FAILURE_FILE
    try:
        backups.create(backups.new_path(LABEL))
    except (OperationError, sqlite3.Error) as error:
        logger.error("The daily backup failed: %s", error)
        failure.write_text(str(error), encoding="utf-8")
        return
    failure.unlink(missing_ok=True)
    earlier.sort(key=lambda path: _made_at(path) > now)
    for path in earlier[settings.DAILY_BACKUPS - 1 :]:
        path.unlink()


def report() -> dict[str, Any] | None:
    """The last good backup in the data folder, and why the daily one failed if it did. None at scale."""
    if not data_folder.is_embedded():
        return None
    now, failure = timezone.now(), backups.folder() / FAILURE_FILE
    last = next((path for path in _newest_first("*.zip") if _made_at(path) <= now), None)
    return {
        "file": last and last.name,
        "made_at": last and _made_at(last),
        "daily_kept": settings.DAILY_BACKUPS,
        "failure": (failure.read_text(encoding="utf-8") or "The disk may be full.") if failure.exists() else None,
    }


def _newest_first(pattern: str) -> list[Path]:
    return sorted(backups.folder().glob(pattern), key=_made_at, reverse=True)


def _made_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)
