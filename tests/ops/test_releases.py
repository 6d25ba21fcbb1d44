"""What each release wrote must open whole today. make_release.py writes these fixtures."""

import json
import sqlite3
from contextlib import closing

import pytest
from django.apps import apps

from tests.ops.install import RELEASES, Install, all_releases
from tests.solver.histories import HAND, IN_FANTASY
from trainer.jobs.worker import work_until_idle

each_release = pytest.mark.parametrize("release", all_releases(), ids=lambda folder: folder.name)
FINISH_THE_IMPORT = """
from trainer.hands.batches import READ
from trainer.jobs.worker import work_until_idle
work_until_idle(READ)
"""


def leave_an_import_waiting(database):
    """The second hand of a file, claimed by a worker of that release."""
    game = {"format": "pineapple", "house": {}, "stacks": None, "is_chosen": False}
    work, now = json.dumps({"game": game, "player": "", "first": 2, "last": 2, "before": 0}), "2026-12-29 00:00:00"
    with database:
        database.execute("INSERT INTO hands_session VALUES (99, 'imported', 'a', NULL, '', 2, 0, ?, ?, 2)", [now, now])
        upload = "INSERT INTO hands_upload (id, session_id, name, text) VALUES (1, 99, 'a', ?)"
        database.execute(upload, [f"{HAND}\n{IN_FANTASY}"])
        database.execute("INSERT INTO hands_batch VALUES (1, 1, 0, ?, 1, '2099-01-01 00:00:00', 99, 1)", [work])


@each_release
def test_its_database_opens_whole(release, tmp_path):
    install = Install(tmp_path / "data", release=release)
    with closing(sqlite3.connect(install.database)) as database:
        released = {app for (app,) in database.execute("SELECT app FROM django_migrations")}
        if has_imports := "hands" in released and "jobs" not in released:
            leave_an_import_waiting(database)
    install.python("manage.py", "migrate")
    # Reading every field of every row finds a column that changed with no migration.
    dumped = json.loads(install.python("manage.py", "dumpdata", "--all"))
    ours = {app.label for app in apps.get_app_configs() if app.name.startswith("trainer.") and any(app.get_models())}
    assert ours & released <= {row["model"].partition(".")[0] for row in dumped}
    install.env["SETWISE_UNLIMITED"] = "true"  # The accounts' plans may have lapsed since.
    check = f"from tests.ops.release_rows import read_again; read_again({release.name!r})"
    install.python("manage.py", "shell", "--command", check + FINISH_THE_IMPORT * has_imports)
    if has_imports:
        assert install.query("SELECT number FROM hands_hand WHERE session_id = 99") == [(2,)]
        assert install.query("SELECT 1 FROM jobs_job WHERE kind = 'hands.read'") == []


@each_release
def test_its_library_file_imports_whole(release, api, high_roller):
    client, content = api(high_roller), (release / "library.json").read_bytes()
    imported = client.post("/api/v1/libraries/import/", content, content_type="application/json")
    assert imported.status_code == 201, imported.content
    exported = json.loads(client.get(f"/api/v1/libraries/{imported.data['slug']}/export/").getvalue())
    assert exported["openings"] == json.loads(content)["openings"]
    assert len(exported["openings"]) == 3


@pytest.mark.parametrize("path", sorted(RELEASES.glob("*/hands.txt")), ids=lambda path: path.parent.name)
def test_its_hand_text_imports_whole(path, api, high_roller):
    client, text = api(high_roller), path.read_text(encoding="utf-8")
    session = client.post("/api/v1/hand-sessions/", {"files": [{"name": "night.txt", "text": text}]}).json()["id"]
    work_until_idle()
    assert client.get(f"/api/v1/hand-sessions/{session}/export/").getvalue().decode() == text
