"""Requests that really run together, each on its own database connection. CI repeats these on PostgreSQL."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from trainer.core.errors import PlanRefusal
from trainer.plans import ledger, services
from trainer.plans.access import access_for
from trainer.solves.models import Solve

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(action, inputs):
    barrier = threading.Barrier(len(inputs))

    def run(value):
        try:
            connection.ensure_connection()
            barrier.wait(60)
            return action(value)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(inputs)) as pool:
        return list(pool.map(run, inputs))


def solve_request(seed):
    return {"hand": "Kh 9c 4d 4s 2h", "effort": "quick", "seed": seed}


def test_forty_requests_from_a_fresh_trial_get_25_solves(api, trial_user):
    clients = [(api(trial_user), seed) for seed in range(100, 140)]
    statuses = at_once(lambda pair: pair[0].post("/api/v1/solves/", solve_request(pair[1])).status_code, clients)
    assert Counter(statuses) == {202: 25, 402: 15}
    assert (Solve.objects.count(), trial_user.ledger.count(), access_for(trial_user).solves_left) == (25, 25, 0)


def test_the_ledger_alone_holds_the_limit(trial_user):
    def spend(number):
        try:
            return ledger.spend(user=trial_user, reference=f"test:{number}", description="A solve").amount
        except PlanRefusal:
            return 0

    assert sum(at_once(spend, range(40))) == 25


def test_requests_with_one_idempotency_key_spend_once(api, trial_user):
    def send(client):
        return client.post("/api/v1/solves/", solve_request(7), HTTP_IDEMPOTENCY_KEY="once")

    replies = at_once(send, [api(trial_user) for _ in range(8)])
    assert {(reply.status_code, reply.json()["id"]) for reply in replies} == {(202, Solve.objects.get().pk)}
    assert sum(reply.has_header("Idempotent-Replay") for reply in replies) == 7
    assert access_for(trial_user).solves_left == 24


def test_refunds_at_once_give_back_what_was_spent_and_no_more(pro_user):
    ledger.spend(user=pro_user, reference="test:1", description="A library", amount=5)
    refunds = at_once(lambda part: ledger.refund(reference="test:1", description="x", amount=2, part=part), "aabbccdd")
    assert sum(refunds) == 5
    assert access_for(pro_user).solves_left == 1000


def test_one_of_many_players_gets_a_code(api, make_user):
    [code] = services.create_codes(plan="pro")
    clients = [api(make_user("free")) for _ in range(8)]
    statuses = at_once(lambda client: client.post("/api/v1/me/activations/", {"code": code}).status_code, clients)
    assert Counter(statuses) == {201: 1, 409: 7}
