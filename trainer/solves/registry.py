"""Where the apps above this one plug in, from their AppConfig.ready()."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from trainer.solves.models import Solve

FinishHook = Callable[["Solve"], object]
ResultSource = Callable[[Any, Any], dict[str, Any] | None]


class Periodic(NamedTuple):
    seconds: float
    run: Callable[[], object]


finish_hooks: dict[str, FinishHook] = {}
result_sources: list[ResultSource] = []
chores: dict[str, Periodic] = {}


def on_finish(purpose: str, hook: FinishHook) -> None:
    """Call `hook(solve)` inside the transaction that ends each solve of this purpose.

    If it raises for a solve that is done, the last step is tried again, and in the end the
    solve fails, which calls the hook once more.
    """
    finish_hooks[purpose] = hook


def offer_results(source: ResultSource) -> None:
    """Ask `source(user, request)` for a result, in any suits, that the user may already see."""
    if source not in result_sources:
        result_sources.append(source)


def every(name: str, *, seconds: float, run: Callable[[], object]) -> None:
    """Have one of the workers call `run()` about this often."""
    chores[name] = Periodic(seconds, run)
