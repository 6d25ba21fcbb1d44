"""Work that one of the workers does now and then. Any app may add to it, from its AppConfig.ready()."""

from collections.abc import Callable
from typing import NamedTuple


class Periodic(NamedTuple):
    seconds: float
    run: Callable[[], object]


chores: dict[str, Periodic] = {}


def every(name: str, *, seconds: float, run: Callable[[], object]) -> None:
    """Have one of the workers call `run()` about this often."""
    chores[name] = Periodic(seconds, run)
