"""Whose request is served next.

Threads share one interpreter, so quick requests finish sooner one after the other. Callers share the time equally, by
start-time fair queueing: one who asks for less than their share waits about one request, and nobody more than a round.
A caller is charged processor time, since waiting for a lock takes nothing from the others.
"""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 0.1  # after this, another request goes ahead beside a slow one
MOST_THREADS_A_CALLER = 2
CALLERS_REMEMBERED = 5_000


@dataclass(eq=False)
class _Job:
    caller: Hashable
    run: Callable[[], object]
    started: float = 0.0
    cost: float = 0.0


class Turns:
    def __init__(self, *, threads: int) -> None:
        self._lock = threading.Lock()
        self._idle: list[threading.Condition] = []  # the last stands by, and its caches are the warmest
        self._waiting: list[_Job] = []
        self._running: list[_Job] = []
        self._clock = 0.0  # the seconds of service that a caller who is always asking has had
        self._served_until: dict[Hashable, float] = {}  # by that clock
        for _ in range(threads):
            threading.Thread(target=self._work, daemon=True).start()

    def add(self, caller: Hashable, run: Callable[[], object]) -> None:
        with self._lock:
            self._waiting.append(_Job(caller, run))
            if len(self._waiting) == 1:
                self._rouse()

    def _work(self) -> None:
        job, bell = None, threading.Condition(self._lock)
        while True:
            with self._lock:
                if job:
                    self._finish(job)
                job = self._start_next() or self._stand_by(bell)
            before = time.thread_time()
            try:
                job.run()
            except Exception:
                logger.exception("A request failed outside the application")
            job.cost = time.thread_time() - before

    def _stand_by(self, bell: threading.Condition) -> _Job:
        """Only one thread watches for a request turning out slow, as each that wakes takes the interpreter from it."""
        self._idle.append(bell)
        while self._idle[-1] is not bell or (job := self._start_next()) is None:
            bell.wait(PATIENCE_SECONDS / 4 if self._waiting and self._idle[-1] is bell else None)
        self._idle.pop()
        self._rouse()
        return job

    def _rouse(self) -> None:
        if self._waiting and self._idle:
            self._idle[-1].notify()

    def _start_next(self) -> _Job | None:
        now = time.monotonic()
        if any(now - job.started < PATIENCE_SECONDS for job in self._running):
            return None
        busy = [job.caller for job in self._running]
        allowed = (job for job in self._waiting if busy.count(job.caller) < MOST_THREADS_A_CALLER)
        chosen = min(allowed, key=lambda job: self._turn_of(job.caller), default=None)
        if chosen:
            chosen.started, self._clock = now, self._turn_of(chosen.caller)
            self._waiting.remove(chosen)
            self._running.append(chosen)
        return chosen

    def _finish(self, job: _Job) -> None:
        self._running.remove(job)
        until = self._turn_of(job.caller) + job.cost
        # Everyone's share goes on growing, or a stream of light callers would keep one dear request's caller waiting.
        self._clock += job.cost / (1 + len({waiting.caller for waiting in self._waiting}))
        self._served_until.pop(job.caller, None)  # so that the dict stays in the order of use
        self._served_until[job.caller] = until
        if len(self._served_until) > CALLERS_REMEMBERED:
            del self._served_until[next(iter(self._served_until))]

    def _turn_of(self, caller: Hashable) -> float:
        return max(self._clock, self._served_until.get(caller, 0.0))
