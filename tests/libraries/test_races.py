"""A library is deleted at each point of another request, and the other way round. CI repeats these on PostgreSQL."""

import itertools
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.core.cache import cache
from django.db import connection

from tests.libraries.helpers import HANDS, make_library
from tests.services.client import any_opening_set
from trainer.libraries.models import Library
from trainer.plans.access import access_for

pytestmark = pytest.mark.django_db(transaction=True)

BLOCKED_AFTER_SECONDS = 0.2


def interleaved(first, second, step):
    """Both replies, with `second` started before a query of `first`; or None if `first` has fewer."""
    steps, started = itertools.count(), []

    def elsewhere():
        try:
            return second()
        finally:
            connection.close()

    def before_query(execute, sql, *rest):
        can_overlap = connection.vendor != "sqlite" or not connection.in_atomic_block
        if can_overlap and next(steps) == step:
            started.append(pool.submit(elsewhere))
            wait(started, None if connection.vendor == "sqlite" else BLOCKED_AFTER_SECONDS)
        return execute(sql, *rest)

    with ThreadPoolExecutor(1) as pool, connection.execute_wrapper(before_query):
        reply = first()
    return (reply, started[0].result()) if started else second() and None


def answering(client, user):
    library = make_library(hands=HANDS["pineapple"][:2], owner=user)
    drill = client.post("/api/v1/drills/", {"library": library.slug}).json()
    answer = {"board": any_opening_set(drill["question"])}
    return library.slug, lambda: client.post(f"/api/v1/drills/{drill['id']}/answers/", answer)


def starting_a_drill(client, user):
    slug = make_library(hands=HANDS["pineapple"][:2], owner=user).slug
    return slug, lambda: client.post("/api/v1/drills/", {"library": slug})


def renaming(client, user):
    slug = make_library(hands=HANDS["pineapple"][:1], owner=user).slug
    return slug, lambda: client.patch(f"/api/v1/libraries/{slug}/", {"name": "Other"})


def cancelling(client, user):
    slug = client.post("/api/v1/libraries/", {"format": "pineapple", "hands": "As Ah Kd 7c 2s"}).json()["slug"]
    return slug, lambda: client.post(f"/api/v1/libraries/{slug}/cancel/")


def resuming(client, user):
    slug, cancel = cancelling(client, user)
    cancel()
    return slug, lambda: client.post(f"/api/v1/libraries/{slug}/resume/")


@pytest.mark.parametrize("deletion_first", [False, True])
@pytest.mark.parametrize("doing", [answering, starting_a_drill, renaming, cancelling, resuming])
def test_deleting_a_library_meanwhile_gives_no_500_and_costs_no_solve(api, high_roller, doing, deletion_first):
    client, other_tab, solves = api(high_roller), api(high_roller), access_for(high_roller).solves_left
    for step in itertools.count():
        cache.clear()
        slug, action = doing(client, high_roller)
        both = [action, lambda slug=slug: other_tab.delete(f"/api/v1/libraries/{slug}/")]
        replies = interleaved(*(reversed(both) if deletion_first else both), step)
        assert not Library.objects.filter(slug=slug).exists(), step
        assert access_for(high_roller).solves_left == solves, step
        if replies is None:
            break
        assert max(reply.status_code for reply in replies) < 500, (step, [reply.content for reply in replies])
    assert step > 2
