"""What each release wrote must open whole today. make_release.py writes these fixtures."""

import json
import sqlite3
from contextlib import closing

import pytest
from django.apps import apps

from tests.ops.install import Install, all_releases

pytestmark = pytest.mark.parametrize("release", all_releases(), ids=lambda folder: folder.name)


def test_its_database_opens_whole(release, tmp_path):
    install = Install(tmp_path / "data", release=release)
    with closing(sqlite3.connect(install.database)) as database:
        released = {app for (app,) in database.execute("SELECT app FROM django_migrations")}
    install.python("manage.py", "migrate")
    # Reading every field of every row finds a column that changed with no migration.
    dumped = json.loads(install.python("manage.py", "dumpdata", "--all"))
    ours = {app.label for app in apps.get_app_configs() if app.name.startswith("trainer.") and any(app.get_models())}
    assert ours & released <= {row["model"].partition(".")[0] for row in dumped}
    install.env["SETWISE_UNLIMITED"] = "true"  # The accounts' plans may have lapsed since.
    check = f"from tests.ops.release_rows import read_again; read_again({release.name!r})"
    install.python("manage.py", "shell", "--command", check)


def test_its_library_file_imports_whole(release, api, high_roller):
    client, content = api(high_roller), (release / "library.json").read_bytes()
    imported = client.post("/api/v1/libraries/import/", content, content_type="application/json")
    assert imported.status_code == 201, imported.content
    exported = json.loads(client.get(f"/api/v1/libraries/{imported.data['slug']}/export/").getvalue())
    assert exported["openings"] == json.loads(content)["openings"]
    assert len(exported["openings"]) == 3
