"""Serving while the solver compiles, which takes a minute or more on a first start."""

import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core import event

import solver
from trainer.core.errors import Unavailable

WARMING_UP = (
    "The solver is warming up, which takes a minute or two on a first start. "
    "Libraries work now, and so do their drills for any set that was rolled out."
)
# In a process of its own, as compiling would hold this one's interpreter. It ends if this one is killed.
_COMPILE = """
import os, solver, sys, threading
threading.Thread(target=lambda: (os.read(0, 1), os._exit(1)), daemon=True).start()
solver.warm_up(lambda done, total, label: print(f"  [{done}/{total}] {label}", flush=True))
"""


class _RefuseToCompile(event.Listener):
    """Numba tells of each compilation, so this catches every use of a kernel that is not in the cache yet."""

    def on_start(self, _: object) -> None:
        raise Unavailable("warming_up", WARMING_UP, retry_after=15)

    def on_end(self, _: object) -> None:
        pass


def load_compiled_solver() -> bool:
    """Whether the cache had every kernel."""
    try:
        with event.install_listener("numba:compile", _RefuseToCompile()):
            solver.warm_up()
    except Unavailable:
        return False
    return True


@contextmanager
def compiling(*, then: Callable[[], object]) -> Iterator[None]:
    """Compile in the background. Until `then` is called, a request that needs the solver is told to wait."""
    refusing, stopping = _RefuseToCompile(), threading.Event()
    event.register("numba:compile", refusing)

    def finish() -> None:
        compiler.wait()
        if not stopping.is_set():
            event.unregister("numba:compile", refusing)
            solver.warm_up()  # From the cache, unless that cannot be written.
            then()

    with subprocess.Popen([sys.executable, "-P", "-c", _COMPILE], stdin=subprocess.PIPE, process_group=0) as compiler:
        threading.Thread(target=finish, daemon=True).start()
        try:
            yield
        finally:
            stopping.set()
            compiler.kill()
