"""Keep a database and the exported files of this release for later ones to open: `python -m tests.ops.make_release`.

Run it once for each release, after the last change to the models.
"""

import gzip
import json
import sqlite3
import tempfile
from contextlib import closing
from importlib import metadata
from pathlib import Path

from tests.ops.install import RELEASES
from trainer.cli.project import setup_django


def main():
    release = RELEASES / metadata.version("setwise")
    release.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        setup_django(Path(folder))
        from tests.ops.release_rows import fill, row_counts

        addresses, files = fill()
        contents = {"rows": row_counts(), "addresses": addresses}
        compact = Path(folder, "compact.sqlite3")
        with closing(sqlite3.connect(Path(folder, "setwise.sqlite3"))) as database:
            database.execute("VACUUM INTO ?", [str(compact)])
        (release / "setwise.sqlite3.gz").write_bytes(gzip.compress(compact.read_bytes(), mtime=0))
    for name, content in files.items():
        (release / name).write_bytes(content)
    (release / "contents.json").write_text(json.dumps(contents, indent=1) + "\n")
    print(f"Wrote {release}. Empty tables:", *(name for name, count in contents["rows"].items() if not count))


if __name__ == "__main__":
    main()
