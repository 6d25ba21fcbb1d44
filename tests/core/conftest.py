import pytest
from drf_spectacular.generators import SchemaGenerator

from tests.core.world import build_world


@pytest.fixture(scope="session")
def openapi():
    return SchemaGenerator().get_schema(request=None, public=True)


@pytest.fixture
def world(api, make_user):
    return build_world(api, make_user)
