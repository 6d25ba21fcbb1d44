import pytest

from trainer.hands import rollouts


@pytest.fixture(autouse=True)
def _quick_rollouts(monkeypatch):
    monkeypatch.setattr(rollouts, "EFFORT", "quick")


@pytest.fixture
def player(api, trial_user):
    return api(trial_user)


@pytest.fixture
def browser(pages, trial_user):
    return pages(trial_user)
