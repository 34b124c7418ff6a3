"""The OpenAPI document."""

import inspect
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from importlib.metadata import version

from msgspec.structs import fields

from kingas_domain.partija.view import View
from kingas_server.http.call import LONGEST_KEY
from kingas_server.http.endpoint import Endpoint
from kingas_server.http.inputs import Counter
from kingas_server.http.problems import Problem
from kingas_server.http.schema.components import Components, Schema, ref
from kingas_server.http.schema.names import TAGS

_ABOUT = """\
A server for the Lithuanian card game Kingas. A front end needs no rules: it draws the view, offers its
`legal_moves`, and posts one back.

To play, call `create_player` for a token, then `open_partija`, `take_seat` and three times `seat_bot`. Follow the
table with `stream_events`, and answer each view that has `legal_moves` with `make_move`.

Ids are opaque, times are RFC 3339 in UTC, arrays of four go by seat, and money is an integer of minor units.
A request with an unknown member is refused. Responses may gain members, event types and enum values.

Every error is a `Problem`. A 4xx changes nothing. A 503 or a lost connection may have taken effect: send the
same request again.
"""
_STREAM = """\
An endless stream of messages. `event: event` has the event's seq as its `id`, and an `Event` as its `data`.
`event: view` follows whenever the stream has caught up, with the caller's `View`. Lines that start with a
colon are heartbeats. If the stream ends, open it again after the last id: nothing is lost or repeated.
"""
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Any text of the caller's, new for each request. A repeat gives the same resource.",
    "schema": {"type": "string", "pattern": "^[!-~]([ -~]*[!-~])?$", "maxLength": LONGEST_KEY},
}
_RETRY_AFTER = {
    "description": "Seconds to wait.",
    "required": True,
    "schema": {"type": "integer", "minimum": 1},
}

# What can go wrong on any route. `_refusals` adds the rest.
_ANYWHERE = {400: ("malformed",), 401: ("unauthenticated",), 431: ("too_large",), 500: ("internal",)}


def describe(endpoints: Sequence[Endpoint]) -> Schema:
    components, tags = Components(), list(dict.fromkeys(TAGS.values()))
    ordered = sorted(endpoints, key=lambda endpoint: tags.index(_tag(endpoint)))
    for shape in (View, Problem, *(shape for endpoint in ordered for shape in endpoint.produces.values())):
        components.response(shape)
    paths: dict[str, Schema] = {}
    for endpoint in ordered:
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(endpoint, components)
    bearer = {"type": "http", "scheme": "bearer", "description": "A player's token, or a staff key."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Kingas", "version": version("kingas"), "description": _ABOUT},
        "tags": [{"name": tag} for tag in tags],
        # The token is optional unless an operation says otherwise. openapi-python-client would demand one
        # if the operations said this themselves.
        "security": [{"bearer": []}, {}],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(components.schemas.items())),
            "securitySchemes": {"bearer": bearer},
        },
    }


def _tag(endpoint: Endpoint) -> str:
    # A family of modules, such as `ledger` and `ledger_exports`, has one tag.
    return TAGS[endpoint.handler.__module__.rpartition(".")[2].partition("_")[0]]


def _operation(endpoint: Endpoint, components: Components) -> Schema:
    name = endpoint.handler.__name__
    operation: Schema = {
        "operationId": name,
        "tags": [_tag(endpoint)],
        "summary": name.replace("_", " ").capitalize(),
        "description": inspect.getdoc(endpoint.handler),
        "x-roles": sorted(endpoint.roles),
        "parameters": list(_parameters(endpoint, components)),
    }
    if "anonymous" not in endpoint.roles:
        operation["security"] = [{"bearer": []}]
    if endpoint.body:
        content = {"application/json": {"schema": components.request(endpoint.body)}}
        operation["requestBody"] = {"required": _has_required(endpoint.body), "content": content}
    responses = {status: _answer(endpoint, status, components) for status in endpoint.statuses}
    responses |= {status: _problem(status, codes) for status, codes in _refusals(endpoint).items()}
    return operation | {"responses": {str(status): responses[status] for status in sorted(responses)}}


def _has_required(body: type) -> bool:
    return any(field.required for field in fields(body))


def _streams(endpoint: Endpoint) -> bool:
    return "text/event-stream" in endpoint.produces


def _parameters(endpoint: Endpoint, components: Components) -> Iterator[Schema]:
    for name, shape in endpoint.parameters.items():
        yield {"name": name, "in": "path", "required": True, "schema": components.response(shape)}
    for name, schema, required in components.parameters(endpoint.query) if endpoint.query else ():
        yield {"name": name, "in": "query", "required": required, "schema": schema}
    if endpoint.idempotent:
        yield _IDEMPOTENCY_KEY
    if _streams(endpoint):
        about = "The last `id` received, which a browser sends by itself. It overrides `after`."
        yield {
            "name": "Last-Event-ID",
            "in": "header",
            "description": about,
            "schema": components.response(Counter),
        }


def _answer(endpoint: Endpoint, status: int, components: Components) -> Schema:
    content = {media: {"schema": components.response(shape)} for media, shape in endpoint.produces.items()}
    answer: Schema = {"description": HTTPStatus(status).phrase}
    if _streams(endpoint):
        answer = {"description": _STREAM, "x-messages": {"event": ref("Event"), "view": ref("View")}}
    return answer | ({"content": content} if content else {})


def _refusals(endpoint: Endpoint) -> dict[int, list[str]]:
    applies = [
        (not endpoint.path.startswith("/health/"), 403, "forbidden"),
        (bool(endpoint.parameters), 404, "not_found"),
        (endpoint.method != "GET", 413, "too_large"),
        (endpoint.idempotent, 422, "idempotency_mismatch"),
        (True, 429, "rate_limited"),
        (_streams(endpoint), 429, "too_many_streams"),
        (True, 503, "unavailable"),
        (endpoint.limited, 503, "overloaded"),
        (endpoint.limited, 503, "unknown_event"),
    ]
    refusals = {status: list(codes) for status, codes in {**_ANYWHERE, **endpoint.refusals}.items()}
    for possible, status, code in applies:
        if possible and code not in refusals.get(status, ()):
            refusals.setdefault(status, []).append(code)
    return refusals


def _problem(status: int, codes: list[str]) -> Schema:
    problem = {
        "description": ", ".join(f"`{code}`" for code in codes),
        "x-codes": codes,
        "content": {"application/problem+json": {"schema": ref("Problem")}},
    }
    return problem | ({"headers": {"Retry-After": _RETRY_AFTER}} if status in (429, 503) else {})
