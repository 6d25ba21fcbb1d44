import pytest
from django.utils import timezone


@pytest.fixture
def clock(monkeypatch):
    """clock(moment) stops Django's clock there."""
    return lambda moment: monkeypatch.setattr(timezone, "now", lambda: moment)
