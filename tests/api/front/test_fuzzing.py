"""schemathesis on every operation. Left alone it would only ever meet 404s, so it is handed real ids."""

from collections import defaultdict

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.api.front.aims import Aims
from tests.support.receiver import LOOPBACK, Receiver
from tests.support.timing import CHEAP_PASSWORDS

# A body has far more ways to go wrong than a path and a query have.
EXAMPLES, EXAMPLES_WITH_BODY = 4, 12
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


def send(case, caller):
    case.headers.pop("Authorization", None)
    # A stream never ends, so only its head is read.
    if case.operation.path.endswith("/stream"):
        arguments = case.as_transport_kwargs(base_url=caller.server.url, headers=caller.headers)
        with requests.request(**arguments, stream=True, timeout=30) as response:
            if response.ok:
                response._content = b""
            return schemathesis.Response.from_requests(response, verify=True)
    return case.call(base_url=caller.server.url, headers=caller.headers, timeout=60)


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.mark.slow
def test_schemathesis_finds_no_500_and_no_answer_off_the_schema(receiver, start_server):
    server = start_server(timeouts=CHEAP_PASSWORDS, webhook_networks=LOOPBACK)
    aims, statuses = Aims(server, receiver), defaultdict(set)
    schema = schemathesis.openapi.from_dict(server.anonymous.get("/openapi.json"))

    def fuzz(operation, mode):
        @seed(0)
        @settings(
            max_examples=EXAMPLES_WITH_BODY if "requestBody" in operation.definition.raw else EXAMPLES,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode))
        def attempt(case):
            succeeded = min(statuses[operation.label], default=400) < 300
            response = send(case, aims.take(case, plausible=mode.is_positive and not succeeded))
            case.validate_response(response, checks=CHECKS)
            statuses[operation.label].add(response.status_code)
            if response.status_code < 300 and case.method != "GET":
                aims.use_up(operation)
            if response.status_code >= 400:
                described = operation.definition.raw["responses"][str(response.status_code)]
                assert response.json()["code"] in described["x-codes"]

        attempt()

    for result in schema.get_all_operations():
        fuzz(operation := result.ok(), GenerationMode.POSITIVE)
        # Only a value with a shape can be made to miss it.
        raw = operation.definition.raw
        if "requestBody" in raw or any(it["schema"] != {"type": "string"} for it in raw["parameters"]):
            fuzz(operation, GenerationMode.NEGATIVE)

    assert [label for label, seen in statuses.items() if min(seen) >= 300] == []
    # Moves were accepted, unreadable, and refused by the rules: for their turn or their card, as chance has it.
    moves = statuses["POST /v1/partijas/{id}/moves"]
    assert {200, 400} <= moves and {409, 422} & moves
    assert receiver.got
    assert all(url.startswith(receiver.url) for (url,) in server.sql("SELECT url FROM webhooks"))
    assert '"level":"error"' not in server.output()
