"""Import `running_app` into a test module to get the real `setwise start`."""

import pytest

from tests.services.stack import Embedded


@pytest.fixture(scope="module")
def running_app(tmp_path_factory):
    with Embedded(tmp_path_factory.mktemp("embedded")) as app:
        yield app
