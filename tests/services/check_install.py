"""Install Setwise as a user would, make the install read-only, and run a drill and a solve from it."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.services.client import Client
from tests.services.stack import ROOT, Embedded


def build_wheel(folder):
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    [wheel] = folder.glob("setwise-*.whl")
    return wheel


def install(source, python, venv):
    subprocess.run([python, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "-q", "--disable-pip-version-check", source], check=True)


def files_of(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def use(app):
    player = Client(app.url, app.add_user("newcomer"))
    for page in ("/", "/libraries/", "/api/v1/docs/"):
        for asset in re.findall(r'"(/static/[^"]+)"', player.ok(page)):
            player.ok(asset)
    print("Drill:", player.drill_once()["grade"])
    solve = player.finished(player.submit({"hand": "As Kd 9h 8h 3c", "effort": "quick", "seed": 7}))
    assert solve["status"] == "done", solve
    print("Solve:", solve["result"]["candidates"][0]["board"])
    assert app.server.press_ctrl_c() == 0
    assert "Traceback" not in app.server.output, app.server.output


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--git", action="store_true", help="install the last commit by its git URL, not a wheel")
    options.add_argument("--python", default=sys.executable, help="the Python to install into")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory(prefix="setwise-install-") as scratch:
        folder, venv = Path(scratch), Path(scratch, "venv")
        install(f"git+{ROOT.as_uri()}" if arguments.git else build_wheel(folder), arguments.python, venv)
        subprocess.run(["chmod", "-R", "a-w", venv], check=True)
        # Permissions do not stop root, so look for writes as well.
        installed = files_of(venv)
        app = Embedded(folder, PYTHONPATH="", SETWISE_CACHE_DIR=str(folder / "cache"))
        app.setwise, app.cwd = [str(venv / "bin/setwise")], folder
        with app:
            use(app)
        written = files_of(venv).items() - installed.items()
        assert not written, f"Setwise wrote into its installation: {sorted(written)[:5]}"
    print("The install works.")


if __name__ == "__main__":
    main()
