import pytest

from tests.libraries.helpers import make_library


@pytest.fixture
def starter(db):
    return make_library()


@pytest.fixture
def private(high_roller):
    return make_library(owner=high_roller, hands=["As Ah Kd 7c 2s", "Ks Jh 9h 4h 2c"])


@pytest.fixture
def classmate_of(make_user):
    return lambda user: make_user("high-roller")
