import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import AnonymousUser
from django.urls import reverse

from tests.servers import Redis, wait_until
from trainer.core import cache as fallback
from trainer.core.errors import RateLimited
from trainer.core.ratelimit import Limit, client_address

LIMIT = Limit("tries", 3)


def uses_allowed(who):
    for used in range(10):
        try:
            LIMIT.check(who)
        except RateLimited:
            return used
    return "any number"


@pytest.fixture
def redis(settings, monkeypatch):
    monkeypatch.setattr(fallback, "RETRY_SECONDS", 0.2)
    with Redis() as server:
        settings.CACHES = {"default": settings.CACHES["default"] | {"LOCATION": server.url}}
        yield server


def test_each_player_and_address_has_a_count_that_starts_again(rf, trial_user, outsider, monkeypatch):
    visitor = rf.get("/")
    visitor.user = AnonymousUser()
    assert [uses_allowed(who) for who in (trial_user, outsider, visitor, trial_user)] == [3, 3, 3, 0]
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    assert uses_allowed(trial_user) == 3


def test_a_refusal_gives_the_number_and_the_wait_and_counts_nothing(trial_user):
    with pytest.raises(RateLimited):
        LIMIT.check(trial_user, 4)
    LIMIT.check(trial_user, 2)
    with pytest.raises(RateLimited, match="Too many tries: the limit is 3 a minute") as refusal:
        LIMIT.check(trial_user, 2)
    assert 1 <= refusal.value.details["retry_after"] <= 60
    assert uses_allowed(trial_user) == 1


@pytest.mark.parametrize(("form", "most"), [("account_signup", 20), ("account_login", 60)])
def test_signing_up_and_in_are_refused_with_the_number_and_the_wait(pages, form, most):
    assert {pages().post(reverse(form)).status_code for _ in range(most)} == {200}
    reply = pages().post(reverse(form))
    assert reply.status_code == 429
    assert f"the limit is {most} a minute" in reply.text
    assert 1 <= int(reply["Retry-After"]) <= 60


def test_an_unlimited_install_lifts_the_limit(trial_user, settings):
    settings.UNLIMITED = True
    assert uses_allowed(trial_user) == "any number"


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.1, 192.0.2.2", "192.0.2.2"),
        (2, "192.0.2.1, 192.0.2.2", "192.0.2.1"),
        (2, "192.0.2.1", "127.0.0.1"),
        (1, "", "127.0.0.1"),
        (1, "2001:db8::1:2:3:4", "2001:db8::"),
        (1, "::ffff:192.0.2.9", "192.0.2.9"),
    ],
)
def test_only_our_own_proxies_say_who_is_calling(rf, settings, proxies, forwarded, address):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    assert client_address(rf.get("/", HTTP_X_FORWARDED_FOR=forwarded)) == address


def test_counts_are_shared_in_redis_and_go_on_without_it(redis, trial_user):
    from django.core.cache import cache
    from redis import Redis as Client

    def counts_in_redis():
        uses_allowed(trial_user)
        return Client(port=redis.port).keys("setwise:*rate:tries*")

    assert uses_allowed(trial_user) == 3
    cache.clear()  # as another process would be
    assert uses_allowed(trial_user) == 0
    redis.stop()
    assert uses_allowed(trial_user) == 3
    redis.start()
    assert wait_until(counts_in_redis, "the cache to return to Redis")


def test_sign_in_works_and_is_limited_while_redis_is_down(redis, pages, make_user):
    make_user(username="ann", password="queens on top")
    redis.stop()

    def sign_in(password):
        return pages().post(reverse("account_login"), {"login": "ann", "password": password})

    assert sign_in("queens on top").status_code == 302
    for _ in range(5):
        sign_in("wrong")
    assert "Too many failed" in sign_in("queens on top").text


def test_threads_take_turns_at_the_counts_in_memory():
    inside = []

    def count(_):
        inside.append(1)
        time.sleep(0.005)
        together = len(inside)
        inside.pop()
        return together

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(fallback.with_rate_counts, [count] * 16)) == {1}
