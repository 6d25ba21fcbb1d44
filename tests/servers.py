"""Real PostgreSQL and Redis servers for tests, each on a free loopback port with a folder of its own."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

PATIENCE_SECONDS = 180  # for a slow machine that is running other tests too
# Each program's package on Debian, and in Homebrew.
PACKAGES = {
    "chromium-headless-shell": ("chromium-headless-shell", "chromium"),
    "initdb": ("postgresql", "postgresql"),
    "redis-server": ("redis-server", "redis"),
}


def missing(what):
    """Skip a test for want of a program, or fail it under CI, where everything must run."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed, and CI must run this test")
    pytest.skip(f"{what} is not installed")


def left_out(reasons):
    """One line on the tests that were skipped for want of a program, and how to run them."""
    wanted = [name for reason in reasons for name in PACKAGES if f"{name} is not installed" in reason]
    if not wanted:
        return ""
    debian, homebrew = (
        " ".join(names) for names in zip(*(PACKAGES[name] for name in sorted(set(wanted))), strict=True)
    )
    return f"Left out {len(wanted)} tests. To run them: apt install {debian} (macOS: brew install {homebrew})"


def require_program(*names):
    """The path of the first of these programs that is installed."""
    folders = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
    for name in names:
        if path := shutil.which(name, path=os.pathsep.join(folders)):
            return path
    return missing(names[0])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=PATIENCE_SECONDS):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} seconds for {what}")
        time.sleep(0.05)
    return value


class Server:
    """Starts and stops any number of times on the same port and data. As a context manager it cleans up too."""

    stop_signal = signal.SIGTERM
    user = None

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="setwise-server-"))
        self.process = None

    def start(self):
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, user=self.user, cwd=self.folder)
        wait_until(lambda: self.process.poll() is not None or self.is_ready(), f"{self.command[0]} to start")
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait(PATIENCE_SECONDS)
            self.process = None

    def close(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.close()


class Redis(Server):
    def __init__(self):
        program = require_program("redis-server", "valkey-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.command = [program, "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Postgres(Server):
    stop_signal = signal.SIGINT  # a fast shutdown, which does not wait for clients

    def __init__(self):
        self.programs = Path(require_program("initdb")).resolve().parent
        super().__init__()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        self.url = f"postgres://setwise@127.0.0.1:{self.port}/setwise"
        data = self.folder / "data"
        run = {"user": self.user, "cwd": self.folder, "check": True, "capture_output": True}
        options = ["-U", "setwise", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        subprocess.run([self.programs / "initdb", "-D", data, *options], **run)
        single = [self.programs / "postgres", "--single", "-F", "-D", data, "postgres"]
        subprocess.run(single, input=b"CREATE DATABASE setwise\n", **run)
        self.command = [self.programs / "postgres", "-D", data, "-F", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def is_ready(self):
        check = [self.programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port), "-U", "setwise"]
        return subprocess.run([*check, "-d", "postgres"], check=False).returncode == 0
