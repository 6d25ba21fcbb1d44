import shutil

import pytest

from tests.ops.install import Install, all_releases


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    install = Install(tmp_path_factory.mktemp("upgraded") / "data", release=all_releases()[-1])
    install.python("manage.py", "migrate")
    return install


@pytest.fixture
def install(upgraded, tmp_path):
    """An install of today's schema with rows of every app."""
    return Install(shutil.copytree(upgraded.folder, tmp_path / "data"))
