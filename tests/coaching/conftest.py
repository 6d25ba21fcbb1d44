from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.coaching.helpers import assign, make_set
from tests.libraries.helpers import make_library
from trainer.coaching import classes


@pytest.fixture
def clock(monkeypatch):
    """Holds the app's time at noon, defaults of model fields included: clock.go(days=1), or set clock.instant."""

    class Clock(type):
        instant = datetime.now(UTC).replace(hour=12, minute=0)

        def now(cls, tz):
            return cls.instant

        def go(cls, **step):
            cls.instant += timedelta(**step)

        def __instancecheck__(cls, value):
            return isinstance(value, datetime)

    monkeypatch.setattr(timezone, "datetime", Clock("datetime", (), {}))
    return timezone.datetime


@pytest.fixture
def library(db):
    return make_library()


@pytest.fixture
def coach(make_user):
    return make_user("pro", username="coach", email="coach@example.com")


@pytest.fixture
def classroom(coach):
    return classes.open_class(coach=coach, name="Tuesday group")


@pytest.fixture
def enrol(make_user, classroom):
    """A new player on the Free plan, in the class."""

    def join(username, name="", **fields):
        user = make_user("free", username=username, email=f"{username.strip('@')}@example.com", **fields)
        classes.join(user=user, classroom=classroom, name=name)
        return user

    return join


@pytest.fixture
def ann(enrol):
    return enrol("ann")


@pytest.fixture
def bob(enrol):
    return enrol("bob")


@pytest.fixture
def study_set(coach, library):
    return make_set(coach)


@pytest.fixture
def assignment(classroom, study_set, ann, bob):
    return assign(classroom, study_set)
