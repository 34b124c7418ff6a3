"""The clients' methods, held against the OpenAPI document."""

import inspect
import re
from typing import get_args, get_origin

import pytest

from kingas_client import AsyncClient, Client
from kingas_client.routes import _KEYWORDS, ROUTES
from kingas_server.http.openapi.names import component_name
from tests.api.front.snapshot import current

DOCUMENT = current()
SCHEMAS = DOCUMENT["components"]["schemas"]
# `follow` and `follow_notices` read these.
STREAMS = {"stream_events", "stream_notices"}


def shape(method, path):
    return f"{method.upper()} {re.sub(r'{.*?}', '{}', path)}"


OPERATIONS = {
    shape(method, path): operation
    for path, operations in DOCUMENT["paths"].items()
    for method, operation in operations.items()
    if path.startswith("/v1/") and operation["operationId"] not in STREAMS
}


def schema_of(holder):
    reference = holder.get("content", {}).get("application/json", {}).get("schema", {}).get("$ref")
    return reference and reference.rpartition("/")[2]


def arguments(route):
    """What a method can send beside its path, and whether it takes any other keyword too."""
    parameters = list(route.signature.parameters.values())[1:]
    named = {
        it.name for it in parameters if it.kind is not it.VAR_KEYWORD and f"{{{it.name}}}" not in route.path
    }
    named = {_KEYWORDS.get(name, name) for name in named}
    return named, any(it.kind is it.VAR_KEYWORD for it in parameters)


def taken_by(operation):
    body = SCHEMAS.get(schema_of(operation.get("requestBody", {})), {})
    names = {
        *body.get("properties", ()),
        *(it["name"] for it in operation["parameters"] if it["in"] != "path"),
    }
    return {name.replace("Idempotency-Key", "idempotency_key") for name in names}


def test_every_route_has_a_method():
    missing = OPERATIONS.keys() - {shape(route.method, route.path) for route in ROUTES}
    assert missing == set(), "Add one to services/kingas_client/methods/, and name it in docs/clients.md"


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: f"{route.method} {route.path}")
def test_a_method_sends_what_its_route_takes_and_reads_what_it_gives(route):
    operation, answer = OPERATIONS[shape(route.method, route.path)], route.signature.return_annotation
    assert arguments(route)[0] - {"file"} <= taken_by(operation)
    given = schema_of(next(iter(operation["responses"].values())))
    if get_origin(answer):
        given, [answer] = (
            SCHEMAS[given]["properties"]["items"]["items"]["$ref"].rpartition("/")[2],
            get_args(answer),
        )
    if answer not in (bytes, str) and given != "Event":
        assert (answer and component_name(answer.__name__)) == given


def test_all_that_a_route_takes_can_be_given():
    wanted = {line: taken_by(operation) for line, operation in OPERATIONS.items()}
    for route in ROUTES:
        named, takes_any = arguments(route)
        line = shape(route.method, route.path)
        wanted[line] = set() if takes_any else wanted[line] - named
    assert {line: names for line, names in wanted.items() if names} == {}


def test_the_two_clients_have_the_same_methods():
    names = [name for name in dir(Client) if name[0] != "_"]
    assert names == [name for name in dir(AsyncClient) if name[0] != "_"]
    for name in names:
        blocking, awaited = (inspect.signature(getattr(kind, name)) for kind in (Client, AsyncClient))
        assert list(blocking.parameters) == list(awaited.parameters)
    assert inspect.iscoroutinefunction(AsyncClient().me) and not inspect.iscoroutinefunction(Client().me)
