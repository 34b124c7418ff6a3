"""Every error as RFC 9457 problem details."""

import logging
from http import HTTPStatus
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException, ValidationException
from msgspec.json import encode

from kingas_client.wire.common import Problem
from kingas_domain.errors import AgainstTheRules, Refusal, UnknownEvent, WrongMoment
from kingas_server.core.errors import (
    Forbidden,
    Malformed,
    Throttled,
    TooLarge,
    Unauthenticated,
    WrongCredentials,
)
from kingas_server.core.rate_limits import Buckets
from kingas_server.http.head import allow_header
from kingas_server.http.requests import brief, parameters_of
from kingas_server.routing.responses import RawResponse
from kingas_store.database import Database
from kingas_store.errors import NotFound, Unavailable

log = logging.getLogger("kingas.http")

# An outage fails every request alike, so each kind of cause is logged once in 10 s.
_outage_lines = Buckets(0.1, 1)

_STATUSES: dict[type[Refusal], int] = {
    Malformed: 400,
    Unauthenticated: 401,
    WrongCredentials: 401,
    Forbidden: 403,
    NotFound: 404,
    WrongMoment: 409,
    TooLarge: 413,
    AgainstTheRules: 422,
    Throttled: 429,
    Unavailable: 503,
}


def problem(error: Exception) -> RawResponse:
    if Database.is_outage(error):
        if _outage_lines.allows(type(error).__name__):
            log.warning("The database failed a request", exc_info=error)
        error = Unavailable("The database is not answering. Send the request again.")
    if isinstance(error, UnknownEvent):
        log.error("A stream cannot be loaded", exc_info=error)
        return problem_response(503, "unknown_event", str(error), {"retry-after": "5"})
    if not isinstance(error, Refusal):
        log.error("A request failed", exc_info=error)
        return problem_response(
            500, "internal", "The server failed. Its log has the cause under this X-Request-Id."
        )
    status, headers = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES), {}
    if status in (429, 503):
        headers["retry-after"] = str(error.retry_after_s if isinstance(error, Throttled) else 1)
    if status == 401:
        headers["www-authenticate"] = "Bearer"
    return problem_response(status, error.code, error.detail, headers)


def problem_response(
    status: int, code: str, detail: str, headers: dict[str, str] | None = None
) -> RawResponse:
    body = encode(Problem("about:blank", HTTPStatus(status).phrase, status, code, detail))
    return RawResponse(body, b"application/problem+json", status, headers)


def stopping() -> RawResponse:
    return problem(Unavailable("This node is stopping. Send the request again."))


def handle_exception(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    """Litestar's exception handler. Its own errors are put in our words, which never quote the query."""
    if not isinstance(error, HTTPException) or error.status_code >= 500:
        return problem(error).for_litestar()
    if error.status_code == 405:
        detail = f"This route does not take {request.method}."
        allowed = allow_header((error.headers or {})["allow"].split(", "))
        return problem_response(405, "method_not_allowed", detail, allowed).for_litestar()
    refusal: Refusal = Malformed(error.detail)
    if error.status_code == 404:
        refusal = NotFound("route")
    elif error.status_code == 413:
        refusal = TooLarge(
            f"A body may have at most {request.route_handler.resolve_request_max_body_size()} bytes."
        )
    elif isinstance(error, ValidationException) and isinstance(error.extra, list):
        name, cause = error.extra[0]["key"], error.extra[0]["message"]
        spelling = parameters_of(request.route_handler)[name].name or name
        refusal = Malformed(brief(f"The parameter `{spelling}` is wrong: {cause}"))
    return problem(refusal).for_litestar()
