"""The cache: Redis where there is one, and this process's memory when there is none or it is down.

Rate limits count in the cache, so they go on working through an outage, one count to a process.
"""

import logging
import time
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

logger = logging.getLogger(__name__)

REDIS_TIMEOUT_SECONDS = 0.5
RETRY_SECONDS = 5.0
LOCAL_ENTRIES = 50_000

# Django makes a cache object for each thread, so what a process knows of an outage lives here.
_down_until: dict[str, float] = {}


class FallbackCache(BaseCache):
    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.location = location
        self.local = LocMemCache(location, params | {"OPTIONS": {"MAX_ENTRIES": LOCAL_ENTRIES}})
        timeouts = {"socket_timeout": REDIS_TIMEOUT_SECONDS, "socket_connect_timeout": REDIS_TIMEOUT_SECONDS}
        self.shared = RedisCache(location, params | {"OPTIONS": timeouts}) if location else None

    def _call(self, method: str, *args: Any) -> Any:
        if self.shared and time.monotonic() >= _down_until.get(self.location, 0):
            try:
                return getattr(self.shared, method)(*args)
            except RedisError as error:
                logger.warning("Redis is not answering, so this process caches in memory for now: %s", error)
                _down_until[self.location] = time.monotonic() + RETRY_SECONDS
        return getattr(self.local, method)(*args)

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
