import re

import jsonschema_rs
import pytest
import schemathesis

from tests.api.front.compatibility import operations
from tests.api.front.streams import stream, until_view
from tests.domain.proof.test_frozen_records import frozen
from tests.support.api import Partija
from tests.support.clubs import Club
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def closed(node):
    """The schema with no room for more members, so that one that it fails to describe is found."""
    if isinstance(node, list):
        return list(map(closed, node))
    if not isinstance(node, dict):
        return node
    return {key: closed(value) for key, value in node.items()} | (
        {"additionalProperties": False} if "properties" in node else {}
    )


@pytest.fixture(scope="module")
def validator(document):
    components = closed(document["components"])
    return lambda name: jsonschema_rs.Draft202012Validator(
        {"$ref": f"#/components/schemas/{name}", "components": components}, validate_formats=True
    )


def test_the_document_is_valid_openapi_and_every_operation_is_named_and_explained(document):
    schemathesis.openapi.from_dict(document).validate()
    described = [operation for _, operation in operations(document)]
    assert len({operation["operationId"] for operation in described}) == len(described)
    assert all(operation["description"] for operation in described)
    assert all(re.fullmatch(r"([A-Z][a-z]+)+", name) for name in document["components"]["schemas"])


def test_it_has_the_unions_the_bearer_scheme_and_the_headers(document):
    schemas, routes = document["components"]["schemas"], dict(operations(document))
    for union, size in (("Move", 6), ("TrumpRequest", 3), ("Event", 19)):
        mapping = schemas[union]["discriminator"]["mapping"]
        assert [option["$ref"] for option in schemas[union]["oneOf"]] == list(mapping.values())
        assert len(mapping) >= size
        for tag, to in mapping.items():
            assert schemas[to.rpartition("/")[2]]["properties"]["type"]["const"] == tag
    assert document["components"]["securitySchemes"]["bearer"]["scheme"] == "bearer"
    assert routes["GET /v1/me"]["security"] == [{"bearer": []}]
    assert routes["GET /v1/partijas/{id}"].get("security", document["security"]) == [{"bearer": []}, {}]
    assert routes["POST /v1/partijas"]["parameters"][-1]["name"] == "Idempotency-Key"
    assert routes["GET /v1/partijas/{id}/stream"]["parameters"][-1]["name"] == "Last-Event-ID"
    assert "Retry-After" in routes["GET /v1/me"]["responses"]["429"]["headers"]


def test_each_path_allows_just_the_methods_that_are_described(server, document):
    for path, methods in document["paths"].items():
        for method in ("OPTIONS", "PATCH"):
            allowed = server.http.request(method, re.sub(r"\{\w+\}", "1", path)).headers["allow"]
            assert set(allowed.lower().split(", ")) == {"options", *methods, *["head"] * ("get" in methods)}


def test_only_requests_refuse_unknown_members(document):
    strict = {
        name
        for name, it in document["components"]["schemas"].items()
        if it.get("additionalProperties") is False
    }
    assert {name for name in strict if not name.startswith("New")} == {"Arranged", "MoveRequest"}


def test_every_event_and_view_of_a_partija_is_just_what_the_schema_describes(
    start_server, document, validator
):
    server = start_server()
    admin = server.admin
    timed = Partija(server, clock={"move_s": 2, "reserve_s": 0})
    server.kill()
    server.start()
    eventually(lambda: timed.view()["turn"])
    cancelled = Partija(server, [server.player()])
    cancelled.opener.delete(f"{cancelled.path}/seats/0")
    cancelled.opener.delete(cancelled.path)
    example, left = Club(server).example(), Partija(server)
    left.vote(0, 1)
    left.players[1].delete(f"{left.path}/ending")
    left.leave(2)
    left.play(until=lambda view: view["turn"] > 5)
    left.players[2].delete(f"{left.path}/seats/2/away")
    left.vote(1, 2, 3)
    rematch = f"/v1/partijas/{left.opener.post(f'{left.path}/rematch', {})['id']}"
    seat = example.players[0]
    taken_back = "/v1/disputes/" + seat.post(f"{example.path}/disputes", {"deal": 2, "reason": "So"})["id"]
    seat.post(f"{taken_back}/remarks", {"text": "And so"})
    seat.delete(f"{taken_back}/remarks/1")
    seat.delete(taken_back)
    for partija, ruling in (
        (timed, {"outcome": "void"}),
        (example, {"outcome": "adjusted", "scores": [0] * 4}),
    ):
        dispute = admin.post(f"{partija.path}/disputes", {"deal": 1, "reason": "A revoke"})
        admin.post(f"/v1/disputes/{dispute['id']}/ruling", ruling | {"reason": "Seen"})

    is_event, is_view, is_frame, seen = validator("Event"), validator("View"), validator("Frame"), set()
    is_view.validate(left.opener.get(rematch))
    for event in left.opener.items(f"{rematch}/events"):
        is_event.validate(event)
        seen.add(event["type"])
    for partija in (timed, cancelled, example, left):
        player = partija.players[0]
        validator("PartijaRecord").validate(player.get(f"{partija.path}/record"))
        with stream(player, partija) as messages:
            *events, view = (message.data for message in until_view(messages))
        is_view.validate(view)
        for event in events:
            is_event.validate(event)
            seen.add(event["type"])
        for query in ({}, *({"seat": seat} for seat in range(4))):
            for frame in player.items(f"{partija.path}/replay", **query):
                is_frame.validate(frame)
    # These take an upgrade, a restore, a long wait or a club's quarrel.
    for name in ("restored", "missed", "accepted"):
        for event in frozen(name).events:
            is_event.validate({member: it for member, it in event.items() if member != "secret"})
            seen.add(event["type"])
    assert seen == document["components"]["schemas"]["Event"]["discriminator"]["mapping"].keys()
    assert not is_view.is_valid(view | {"undescribed": 1})
    assert not is_event.is_valid(event | {"type": "passed"})
