from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.libraries.helpers import make_library


@pytest.fixture
def library(db):
    return make_library()


@pytest.fixture
def clock(monkeypatch):
    """Moves the app's time: clock.go(days=1), or clock.set(an instant)."""

    class Clock:
        now = datetime.now(UTC).replace(hour=12)

        def go(self, **step):
            self.now += timedelta(**step)

        def set(self, instant):
            self.now = instant

    moved = Clock()
    monkeypatch.setattr(timezone, "now", lambda: moved.now)
    return moved
