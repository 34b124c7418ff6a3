"""The OpenAPI document. Litestar makes it, and this adds each operation's roles and error codes.

A handler's decorator may give `refusals`, the codes by status that are particular to it; `other_status`, a
second status of success; `exports`, its other media types; and `messages`, the schemas of a stream's messages.
`takes_a_file` says that its body is not JSON.
"""

from collections.abc import Iterable, Mapping, Sequence
from http import HTTPStatus
from importlib.metadata import version
from itertools import chain

from litestar import Litestar
from litestar.di import Provide
from litestar.handlers import HTTPRouteHandler
from litestar.openapi import OpenAPIConfig

from kingas_server.http.openapi.codes import MEANINGS
from kingas_server.http.openapi.schemas import PREFIX, Schema, StructSchemas, ref
from kingas_server.routing.guards import Allow

_ABOUT = """\
A server for the Lithuanian card game Kingas. A front end needs no rules: it draws the view, offers its
`legal_moves`, and posts one back.

To play, call `create_player` for a token, then `open_partija`, `take_seat` and three times `seat_bot`. Follow the
table with `stream_events`, and answer each view that has `legal_moves` with `make_move`.

Ids are opaque, times are RFC 3339 in UTC, arrays of four go by seat, and money is an integer of minor units.
A request with an unknown member is refused. Responses may gain members, event types and enum values.

Every error is a `Problem`, and `x-error-codes` says what its `code` means. A 4xx changes nothing. A 503 or a lost
connection may have taken effect: send the same request again.
"""
_RETRY_AFTER = {
    "description": "Seconds to wait.",
    "required": True,
    "schema": {"type": "integer", "minimum": 1},
}

# What can go wrong on any route. `_refusals` adds the rest.
_ANYWHERE = {400: ("malformed",), 401: ("unauthenticated",), 431: ("too_large",), 500: ("internal",)}


def describe(api: Mapping[str, Sequence[HTTPRouteHandler]], dependencies: dict[str, Provide]) -> Schema:
    schemas = StructSchemas()
    config = OpenAPIConfig(
        title="Kingas",
        version=version("kingas"),
        description=_ABOUT,
        use_handler_docstrings=True,
        operation_id_creator=lambda handler, *_: handler.handler_name,
    )
    app = Litestar(
        list(chain(*api.values())),
        dependencies=dependencies,
        plugins=[schemas],
        openapi_config=config,
        logging_config=None,
    )
    document = app.openapi_schema.to_schema()
    operations = {it["operationId"]: it for methods in document["paths"].values() for it in methods.values()}
    for tag, handlers in api.items():
        for handler in handlers:
            operations[handler.handler_name]["tags"] = [tag]
            _complete(operations[handler.handler_name], handler, schemas)
    bearer = {"type": "http", "scheme": "bearer", "description": "A player's token, or a staff key."}
    return {
        **{member: document[member] for member in ("openapi", "info", "paths")},
        "tags": [{"name": tag} for tag in api],
        # The token is optional unless an operation says otherwise. openapi-python-client would demand one
        # if the operations said this themselves.
        "security": [{"bearer": []}, {}],
        "x-error-codes": _error_codes(operations.values()),
        "components": {
            "schemas": dict(sorted(schemas.components.items())),
            "securitySchemes": {"bearer": bearer},
        },
    }


def _error_codes(operations: Iterable[Schema]) -> Schema:
    # A method that a route does not take is no operation.
    statuses = {"method_not_allowed": {405}}
    for operation in operations:
        for status, response in operation["responses"].items():
            for code in response.get("x-codes", ()):
                statuses.setdefault(code, set()).add(int(status))
    return {
        code: {"statuses": sorted(statuses.get(code, ())), "description": meaning}
        for code, meaning in MEANINGS.items()
    }


def _complete(operation: Schema, handler: HTTPRouteHandler, schemas: StructSchemas) -> None:
    [roles] = [guard.permission.roles for guard in handler.guards or () if isinstance(guard, Allow)]
    del operation["deprecated"]
    operation |= {"summary": handler.handler_name.replace("_", " ").capitalize(), "x-roles": sorted(roles)}
    if "anonymous" not in roles:
        operation["security"] = [{"bearer": []}]
    parameters = sorted(
        operation.get("parameters", ()), key=lambda it: ("path", "query", "header").index(it["in"])
    )
    operation["parameters"] = [
        {member: it[member] for member in ("name", "in", "required", "description") if member in it}
        | {"schema": schemas.finish(it["schema"])}
        for it in parameters
    ]
    if handler.opt.get("takes_a_file"):
        file = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
        operation["requestBody"] = {"required": True, "content": file}
    elif body := operation.get("requestBody"):
        schema = _content(body, schemas)["application/json"]["schema"]
        body["required"] = "required" in schemas.components[schema["$ref"].removeprefix(PREFIX)]
    answer = _answer(operation["responses"][str(handler.status_code)], handler, schemas)
    statuses = {handler.status_code, handler.opt.get("other_status", handler.status_code)}
    responses = {status: {"description": HTTPStatus(status).phrase} | answer for status in statuses}
    if handler.opt.get("tagged"):
        responses[304] = {"description": "The answer is still the one whose `ETag` is in `If-None-Match`."}
    responses |= {status: _problem(status, codes) for status, codes in _refusals(operation, handler).items()}
    operation["responses"] = {str(status): responses[status] for status in sorted(responses)}


def _content(holder: Schema, schemas: StructSchemas) -> Schema:
    holder["content"] = {
        media: {"schema": schemas.finish(it["schema"])} for media, it in holder["content"].items()
    }
    return dict(holder["content"])


def _answer(response: Schema, handler: HTTPRouteHandler, schemas: StructSchemas) -> Schema:
    answer: Schema = {"description": handler.response_description} if handler.response_description else {}
    if "content" in response:
        exports = {media: {"schema": {"type": "string"}} for media in handler.opt.get("exports", ())}
        answer["content"] = _content(response, schemas) | exports
    if messages := handler.opt.get("messages"):
        answer["x-messages"] = {name: ref(schema) for name, schema in messages.items()}
    return answer


def _refusals(operation: Schema, handler: HTTPRouteHandler) -> dict[int, list[str]]:
    given, limited = (
        {(it["in"], it["name"]) for it in operation["parameters"]},
        not handler.opt.get("unlimited"),
    )
    data = handler.parsed_data_field
    signs = data is not None and "signed" in getattr(data.annotation, "__struct_fields__", ())
    applies = [
        (not any(path.startswith("/health/") for path in handler.paths), 403, "forbidden"),
        ("GET" not in handler.http_methods, 403, "signature_needed"),
        (signs, 403, "signature_required"),
        (signs, 409, "stale_signature"),
        (signs, 422, "bad_signature"),
        (any(place == "path" or name == "club" for place, name in given), 404, "not_found"),
        ("GET" not in handler.http_methods, 413, "too_large"),
        (("header", "Idempotency-Key") in given, 422, "idempotency_mismatch"),
        (True, 429, "rate_limited"),
        (True, 503, "unavailable"),
        (limited, 503, "overloaded"),
        (limited, 503, "unknown_event"),
    ]
    refusals = {
        status: list(codes) for status, codes in (_ANYWHERE | handler.opt.get("refusals", {})).items()
    }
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
