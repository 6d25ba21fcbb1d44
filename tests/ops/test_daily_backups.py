import os
import shutil
import time

import pytest

from trainer.ops import backups, daily_backups, data_folder

DAY = 24 * 3600


@pytest.fixture(autouse=True)
def folder(transactional_db, settings, tmp_path):
    if not data_folder.is_embedded():
        pytest.skip("PostgreSQL has its own backups")
    settings.DATA_DIR, settings.DAILY_BACKUPS = tmp_path, 2


def kept():
    return set(backups.folder().glob("daily-*.zip"))


def let_days_pass(days):
    for path in backups.folder().iterdir():
        os.utime(path, (time.time(), path.stat().st_mtime - days * DAY))


def test_one_is_taken_a_day_and_the_newest_are_kept():
    by_hand, taken = backups.create(backups.new_path()), []
    for _ in range(3):
        before = kept()
        daily_backups.take_if_due()
        daily_backups.take_if_due()
        [new] = kept() - before
        taken.append(new)
        let_days_pass(1)
    assert kept() == set(taken[1:])
    assert by_hand.exists()


def test_one_from_a_clock_that_ran_ahead_puts_off_no_other():
    daily_backups.take_if_due()
    let_days_pass(-40)
    daily_backups.take_if_due()
    assert len(kept()) == 2


def test_damage_costs_no_good_backup_and_shows_on_the_status_page(pages, staff_user, settings, monkeypatch, tmp_path):
    settings.DAILY_BACKUPS = 1
    daily_backups.take_if_due()
    [good] = kept()
    let_days_pass(2)
    damaged = shutil.copy(good, tmp_path / "not-a-database")
    monkeypatch.setattr(data_folder, "database_file", lambda: damaged)
    daily_backups.take_if_due()
    assert kept() == {good}
    page = pages(staff_user).get("/staff/status/").text
    assert "The daily backup failed. The database is damaged" in page
    assert good.name in page
