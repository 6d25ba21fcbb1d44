"""A data folder, and the commands that an operator runs on it."""

import gzip
import sqlite3
import subprocess
import sys
from contextlib import closing

from tests.services.stack import ROOT, SETWISE, clean_environment

RELEASES = ROOT / "tests/ops/releases"


class Install:
    def __init__(self, folder, *, release=None):
        self.folder = folder
        self.database = folder / "setwise.sqlite3"
        self.env = clean_environment(SETWISE_DATA=str(folder))
        if release:
            folder.mkdir()
            self.database.write_bytes(gzip.decompress((release / "setwise.sqlite3.gz").read_bytes()))

    def _run(self, command, status):
        done = subprocess.run(list(map(str, command)), env=self.env, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def setwise(self, *arguments):
        return self._run([*SETWISE, *arguments], 0).stdout

    def python(self, *arguments):
        return self._run([sys.executable, *arguments], 0).stdout

    def refusal(self, *arguments):
        [line] = self._run([*SETWISE, *arguments], 2).stderr.splitlines()
        return line

    def query(self, sql):
        with closing(sqlite3.connect(self.database)) as database, database:
            return database.execute(sql).fetchall()

    def rows(self):
        tables = self.query("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")
        return {table: self.query(f'SELECT * FROM "{table}" ORDER BY 1') for (table,) in tables}


def all_releases():
    return sorted(RELEASES.iterdir(), key=lambda folder: [int(part) for part in folder.name.split(".")])
