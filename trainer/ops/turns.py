"""Whose request is served next.

Threads share one interpreter, so quick requests finish sooner one after the other. The caller who has lately had the
least of the server's time goes first, so a flood from some delays the others by about one request.
"""

import logging
import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 0.1  # after this, another request goes ahead beside a slow one
MEMORY_SECONDS = 5.0  # the time that a caller has used fades over about this long
MOST_THREADS_A_CALLER = 2
CALLERS_REMEMBERED = 5_000


@dataclass(eq=False)
class _Job:
    caller: Hashable
    run: Callable[[], object]
    started: float = 0.0


class Turns:
    def __init__(self, *, threads: int, quick_at_once: int = 1) -> None:
        self._quick_at_once = quick_at_once
        self._changed = threading.Condition()
        self._waiting: list[_Job] = []
        self._running: list[_Job] = []
        self._used: dict[Hashable, tuple[float, float]] = {}  # seconds, and when they were last counted
        for _ in range(threads):
            threading.Thread(target=self._work, daemon=True).start()

    def add(self, caller: Hashable, run: Callable[[], object]) -> None:
        with self._changed:
            self._waiting.append(_Job(caller, run))
            self._changed.notify()

    def _work(self) -> None:
        job = None
        while True:
            with self._changed:
                if job:
                    self._finish(job)
                while (job := self._start_next()) is None:
                    self._changed.wait(PATIENCE_SECONDS / 4 if self._waiting else None)
                if self._waiting:
                    self._changed.notify()  # someone must watch for this job turning out slow
            try:
                job.run()
            except Exception:
                logger.exception("A request failed outside the application")

    def _start_next(self) -> _Job | None:
        now = time.monotonic()
        if sum(now - job.started < PATIENCE_SECONDS for job in self._running) >= self._quick_at_once:
            return None
        busy = [job.caller for job in self._running]
        allowed = (job for job in self._waiting if busy.count(job.caller) < MOST_THREADS_A_CALLER)
        chosen = min(allowed, key=lambda job: self._lately_used(job.caller, now), default=None)
        if chosen:
            chosen.started = now
            self._waiting.remove(chosen)
            self._running.append(chosen)
        return chosen

    def _finish(self, job: _Job) -> None:
        now = time.monotonic()
        self._running.remove(job)
        used = self._lately_used(job.caller, now) + now - job.started
        self._used.pop(job.caller, None)  # so that the dict stays in the order of use
        self._used[job.caller] = used, now
        if len(self._used) > CALLERS_REMEMBERED:
            del self._used[next(iter(self._used))]

    def _lately_used(self, caller: Hashable, now: float) -> float:
        seconds, counted_at = self._used.get(caller, (0.0, now))
        return seconds * math.exp((counted_at - now) / MEMORY_SECONDS)
