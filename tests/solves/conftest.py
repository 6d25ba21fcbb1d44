import pytest

from trainer.solves import registry


@pytest.fixture
def ended(monkeypatch):
    """Registers the purpose "test", and collects (context, status) of each such solve as it ends."""
    seen = []
    monkeypatch.setitem(registry.finish_hooks, "test", lambda solve: seen.append((solve.context, solve.status)))
    return seen
