"""schemathesis over every route of the API, against real objects."""

import json
import os

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from tests.core.routes import undone
from trainer.accounts.services import create_token
from trainer.wsgi import application

EXAMPLES = int(os.environ.get("SETWISE_TEST_EXAMPLES", 6))
SEARCH = settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))


@pytest.fixture
def one_connection():
    """Django's test client does this too: the end of a request must not close the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def is_number(parameter):
    return parameter.definition["schema"].get("type") == "integer"


def closed(schema):
    """JSON Schema allows any field that it does not name. A reply here may have none."""
    for component in schema["components"]["schemas"].values():
        if "properties" in component:
            component.setdefault("additionalProperties", False)
    return schema


def exercise(operation, mode, world, headers, statuses):
    @SEARCH
    @given(operation.as_strategy(generation_mode=mode), st.sampled_from([True, True, True, False]))
    def send(case, aimed):
        if aimed:
            case.path_parameters = world.parameters(operation.path)
            for part in (case.body, case.query):
                if isinstance(part, dict):
                    part.update({name: world.fields[name] for name in part.keys() & world.fields.keys()})
        with undone():
            response = case.call(app=application, headers=headers)
        case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
        statuses.append(response.status_code)

    send()


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=lambda mode: mode.value)
def test_no_request_gives_a_500_or_a_reply_unlike_its_schema(openapi, world, one_connection, mode, subtests):
    world.owner.is_staff = True
    world.owner.save()
    headers = {"Authorization": f"Token {create_token(user=world.owner, name='schemathesis')[1]}"}
    schema = schemathesis.openapi.from_dict(closed(json.loads(json.dumps(openapi, default=str))))
    statuses = []
    for result in schema.get_all_operations():
        operation = result.ok()
        # Any text is a valid token or name, so a path alone can be wrong only where it has a number.
        can_be_wrong = operation.body or operation.query or any(map(is_number, operation.path_parameters))
        if can_be_wrong or mode is schemathesis.GenerationMode.POSITIVE:
            with subtests.test(operation.label):
                exercise(operation, mode, world, headers, statuses)
    assert sum(status < 300 for status in statuses) > 50, "the requests should get past the door"
