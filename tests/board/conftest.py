import pytest


@pytest.fixture
def player(pages, trial_user):
    return pages(trial_user)
