"""Accounts on each plan, and clients that act as them."""

import gc
import itertools
import random
from dataclasses import replace

import pytest
from django.core.cache import cache
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from tests.servers import left_out

SLOWEST_FOLDERS = (
    "browser",
    "core",
    "ops",
    "services",
)  # they start first, so that no process is left with a long tail

# A test process holds millions of objects, and by default the collector walks them too often.
gc.set_threshold(50_000)

hypothesis_settings.register_profile(
    "setwise", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("setwise")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.database)
    items.sort(key=lambda item: item.path.parent.name not in SLOWEST_FOLDERS)


def pytest_terminal_summary(terminalreporter):
    if line := left_out(str(report.longrepr) for report in terminalreporter.stats.get("skipped", [])):
        terminalreporter.write_line(line, yellow=True)


@pytest.fixture(scope="session")
def django_db_modify_db_settings_xdist_suffix():
    """Each test process has its own database already, and the commands that it starts must find it by its name."""


@pytest.fixture(autouse=True)
def _fresh_rate_limits():
    cache.clear()


@pytest.fixture(autouse=True)
def seed_deals(monkeypatch):
    """Every test's hands are dealt from one seeded generator. `seed_deals(7)` starts it again."""
    rng = random.Random(0)
    monkeypatch.setattr("trainer.core.chance.generator", lambda: rng)
    return rng.seed


@pytest.fixture
def close_calls(monkeypatch):
    """Whatever the engine, any set but the best is too close to call at first, and sure after a worker's look."""
    from solver.study import grading
    from trainer.drills import sheets

    judge = grading.judge

    def doubting(result, board, work=grading.AT_ONCE):
        verdict = judge(result, board, min(work, grading.AT_ONCE))
        margin = 0.01 if work > grading.AT_ONCE or not verdict.loss else 1000.0
        field = "estimate_error" if verdict.yours.is_estimate else "loss_ci95"
        return replace(verdict, yours=replace(verdict.yours, **{field: margin}))

    for module in ("solver.study.review", "trainer.analysis.graded", "trainer.drills.models", "trainer.drills.sheets"):
        monkeypatch.setattr(f"{module}.judge", doubting)
    sheets.forget()
    yield
    sheets.forget()


@pytest.fixture
def make_user(db):
    """make_user("pro", username="ann", time_zone="Asia/Tokyo"). Plans: free, trial, pro, high-roller."""
    from trainer.plans.services import create_account

    numbers = itertools.count(1)

    def make(plan="trial", *, username=None, email="", staff=False, password=None, **fields):
        user = create_account(username=username or f"player{next(numbers)}", plan=plan, email=email, staff=staff)
        if password:
            user.set_password(password)
        for name, value in fields.items():
            setattr(user, name, value)
        user.save()
        return user

    return make


@pytest.fixture
def free_user(make_user):
    return make_user("free")


@pytest.fixture
def trial_user(make_user):
    return make_user("trial")


@pytest.fixture
def pro_user(make_user):
    return make_user("pro")


@pytest.fixture
def high_roller(make_user):
    return make_user("high-roller")


@pytest.fixture
def staff_user(make_user):
    return make_user("high-roller", staff=True)


@pytest.fixture
def outsider(make_user):
    """On the top plan, so that only ownership can stand between them and another's things."""
    return make_user("high-roller")


@pytest.fixture
def api(db):
    """api(user) sends that user's token; api() is a visitor."""
    from trainer.accounts.services import create_token

    tokens = {}

    def connect(user=None):
        client = APIClient()
        if user is not None:
            if user.pk not in tokens:
                tokens[user.pk] = create_token(user=user, name="tests")[1]
            client.credentials(HTTP_AUTHORIZATION=f"Token {tokens[user.pk]}")
        return client

    return connect


@pytest.fixture
def pages(db):
    """pages(user) is a test client signed in as that user; pages() is a visitor."""
    from django.test import Client

    def connect(user=None):
        client = Client()
        if user is not None:
            client.force_login(user)
        return client

    return connect
