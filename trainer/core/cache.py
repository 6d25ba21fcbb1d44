"""The cache and the rate counts: in Redis where there is one, and in this process when there is none or it is down."""

import logging
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.conf import settings
from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from limits.storage import MemoryStorage, RedisStorage, Storage
from redis import RedisError

logger = logging.getLogger(__name__)

Reply = TypeVar("Reply")

REDIS_TIMEOUTS: dict[str, Any] = {"socket_timeout": 0.5, "socket_connect_timeout": 0.5}
RETRY_SECONDS = 5.0
LOCAL_ENTRIES = 50_000

# Django makes a cache object for each thread, so what a process knows of an outage lives here.
_down_until: dict[str, float] = {}
_local_counts = MemoryStorage()
_counting = threading.Lock()  # two threads that count at once can both start MemoryStorage's one timer


def is_resting(url: str) -> bool:
    """Whether this Redis failed just now. One that hangs would otherwise cost every request a timeout."""
    return time.monotonic() < _down_until.get(url, 0)


def rest(url: str) -> None:
    _down_until[url] = time.monotonic() + RETRY_SECONDS


def _in_redis_or_memory(url: str, shared: Callable[[], Reply], local: Callable[[], Reply]) -> Reply:
    if url and not is_resting(url):
        try:
            return shared()
        except RedisError as error:
            logger.warning("Redis is not answering, so this process counts by itself for now: %s", error)
            rest(url)
    return local()


def with_rate_counts(count: Callable[[Storage], Reply]) -> Reply:
    def locally() -> Reply:
        with _counting:
            return count(_local_counts)

    url = settings.CACHES["default"]["LOCATION"]
    return _in_redis_or_memory(url, lambda: count(_shared_counts(url)), locally)


@cache
def _shared_counts(url: str) -> Storage:
    return RedisStorage(url, key_prefix="setwise", **REDIS_TIMEOUTS)


class FallbackCache(BaseCache):
    """allauth counts wrong passwords here."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.location = location
        self.local = LocMemCache(location, params | {"OPTIONS": {"MAX_ENTRIES": LOCAL_ENTRIES}})
        self.shared = RedisCache(location, params | {"OPTIONS": REDIS_TIMEOUTS})

    def _call(self, method: str, *args: Any) -> Any:
        return _in_redis_or_memory(
            self.location, lambda: getattr(self.shared, method)(*args), lambda: getattr(self.local, method)(*args)
        )

    def add(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        return self._call("add", key, value, timeout, version)

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        return self._call("get", key, default, version)

    def set(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> None:
        self._call("set", key, value, timeout, version)

    def touch(self, key: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        return self._call("touch", key, timeout, version)

    def delete(self, key: Any, version: int | None = None) -> bool:
        return self._call("delete", key, version)

    def incr(self, key: Any, delta: int = 1, version: int | None = None) -> int:
        return self._call("incr", key, delta, version)

    def clear(self) -> None:
        """Clear memory only: emptying Redis would take the broker's queues with it."""
        self.local.clear()
        _local_counts.reset()
