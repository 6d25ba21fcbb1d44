import json

from tests.servers import Postgres


def everything(install):
    rows = json.loads(install.python("manage.py", "dumpdata", "--all"))
    return {(row["model"], row["pk"]): row["fields"] for row in rows}


def test_every_row_moves_to_postgresql_once_and_new_rows_follow(install):
    before, untouched = everything(install), install.rows()
    with Postgres() as postgres:
        assert "Copied" in install.setwise("move-to-postgres", postgres.url)
        assert "already has accounts" in install.refusal("move-to-postgres", postgres.url)
        install.env["DATABASE_URL"] = postgres.url
        assert everything(install) == before
        assert "Made newcomer" in install.setwise("user", "add", "newcomer")
        assert "pg_dump" in install.refusal("backup")
        postgres.stop()
        assert "cannot be used" in install.refusal("move-to-postgres", postgres.url)
    assert install.rows() == untouched
