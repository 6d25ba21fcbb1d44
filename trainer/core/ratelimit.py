"""Limits on how often one person may do what costs us work and them nothing."""

import math
import time
from dataclasses import dataclass
from functools import partial
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from limits import RateLimitItemPerSecond
from limits.storage import Storage
from limits.strategies import FixedWindowRateLimiter

from trainer.core.cache import with_rate_counts
from trainer.core.errors import RateLimited

MINUTE = 60
HOUR = 3600


@dataclass(frozen=True)
class Limit:
    """At most `count` uses in `seconds`, from the first use. `what` completes "Too many ..."."""

    what: str
    count: int
    seconds: int = MINUTE
    guards_secret: bool = False  # such a limit holds on an unlimited install too

    def check(self, who: Any, uses: int = 1) -> None:
        """Count uses by a user, or by a request's user or address. If they are too many, refuse and count none."""
        if settings.UNLIMITED and not self.guards_secret:
            return
        wait = with_rate_counts(partial(self._count, _identity(who), uses))
        if wait:
            message = f"Too many {self.what}: the limit is {self.rate}. Try again in {_roughly(wait)}."
            raise RateLimited("rate_limited", message, retry_after=wait)

    @property
    def rate(self) -> str:
        window = {MINUTE: "a minute", HOUR: "an hour", 24 * HOUR: "a day"}.get(self.seconds)
        return f"{self.count:,} {window or f'in {_roughly(self.seconds)}'}"

    def _count(self, identity: str, uses: int, counts: Storage) -> int:
        """Returns 0, or the seconds to wait."""
        window = FixedWindowRateLimiter(counts)
        key = RateLimitItemPerSecond(self.count, self.seconds), f"rate:{self.what}", identity
        if window.test(*key, cost=uses) and window.hit(*key, cost=uses):
            return 0
        wait = max(1, math.ceil(window.get_window_stats(*key).reset_time - time.time()))
        if wait > self.seconds + 1:  # The window opened while the clock was ahead.
            window.clear(*key)
            return self._count(identity, uses, counts)
        return wait


def _roughly(seconds: int) -> str:
    for unit, name in ((HOUR, "hours"), (MINUTE, "minutes")):
        if seconds > 2 * unit:
            return f"{math.ceil(seconds / unit)} {name}"
    return f"{seconds} seconds" if seconds > 1 else "a second"


def _identity(who: Any) -> str:
    user = getattr(who, "user", who)
    return f"user:{user.pk}" if user.is_authenticated else f"ip:{client_address(who)}"


def client_address(request: HttpRequest) -> str:
    """The caller's address as our own proxies saw it. One IPv6 network counts as one caller."""
    proxies = settings.ALLAUTH_TRUSTED_PROXY_COUNT
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    text = forwarded[-proxies].strip() if 0 < proxies <= len(forwarded) else ""
    try:
        address = ip_address(text or request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return "0.0.0.0"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False).network_address)
    return str(address)


# What takes milliseconds has a long window, so that a script's burst passes and only a flood is stopped.
INSTANT_SOLVES = Limit("instant solves", 1_000, 5 * MINUTE)
ANSWERS = Limit("answers", 2_000, 5 * MINUTE)
NEW_DRILLS = Limit("new drills", 500, 5 * MINUTE)
STORED_HANDS = Limit("requests to store hands", 300, 5 * MINUTE)
UNVOUCHED_ANSWERS = Limit("uploads of hands that the server has no record of", 300, 24 * HOUR)
TRAINER_MOVES = Limit("Trainer moves", 2_000, 5 * MINUTE)
ENTERED_HANDS = Limit("hands entered or corrected", 300, 5 * MINUTE)
PICTURES = Limit("pictures", 400, HOUR)
FOUL_CHECKS = Limit("foul checks", 2_000, 5 * MINUTE)

EXPLORATIONS = Limit("classes explored", 30, 5 * MINUTE)
FREE_ROLLOUTS = Limit("free rollouts", 30)
VISITOR_ANSWERS = Limit("answers without an account", 30)
SHARED_VIEWS = Limit("answers and pictures of shared links", 120)
IMPORTS = Limit("imports", 20, HOUR)
HAND_IMPORTS = Limit("imports of hands", 200, HOUR)
GRADED_HANDS = Limit("hands imported or moved to another room", 20_000, 24 * HOUR)
EXPORTS = Limit("exports", 60, HOUR)
CODES = Limit("tries at a code or link", 10, 10 * MINUTE, guards_secret=True)
LIBRARY_QUOTES = Limit("library quotes", 20)
SOLVED_SPOTS = Limit("unsolved positions added to drills", 200, 24 * HOUR)
STOCK_DEALS = Limit("freshly dealt positions", 300, HOUR)
STUDY_ADDITIONS = Limit("additions to worksheets", 30)
NEW_ASSIGNMENTS = Limit("new assignments", 60, HOUR)

# A whole class may come from one address.
SIGN_UPS = Limit("sign-ups", 20, guards_secret=True)
HOURLY_SIGN_UPS = Limit("sign-ups", 200, HOUR, guards_secret=True)
SIGN_INS = Limit("sign-ins", 60, guards_secret=True)
