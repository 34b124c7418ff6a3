"""Every error as RFC 9457 problem details."""

import logging
from http import HTTPStatus

from msgspec import Struct
from msgspec.json import encode

from kingas_domain.errors import AgainstTheRules, UnknownEvent, WrongMoment
from kingas_projections.database import OUTAGES
from kingas_server.errors import Denied, unavailable
from kingas_server.http.replies import NO_STORE, Reply

log = logging.getLogger("kingas.http")


class Problem(Struct):
    """An error. `code` is stable and meant for programs; `detail` names the cause for people."""

    type: str
    title: str
    status: int
    code: str
    detail: str


def _as_denied(error: Exception) -> Denied:
    match error:
        case Denied():
            return error
        case WrongMoment():
            return Denied(409, error.code, error.detail)
        case AgainstTheRules():
            return Denied(422, error.code, error.detail)
        case UnknownEvent():
            log.error("A partija cannot be loaded", exc_info=error)
            return Denied(503, "unknown_event", str(error), retry_after_s=5)
    if isinstance(error, OUTAGES):
        return unavailable("The database is not answering. Send the request again.")
    log.error("A request failed", exc_info=error)
    return Denied(500, "internal", "The server failed. Its log has the cause under this X-Request-Id.")


def problem(error: Exception) -> Reply:
    denied, headers = _as_denied(error), [NO_STORE]
    if denied.retry_after_s:
        headers.append((b"retry-after", b"%d" % denied.retry_after_s))
    if denied.status == 401:
        headers.append((b"www-authenticate", b"Bearer"))
    body = Problem("about:blank", HTTPStatus(denied.status).phrase, denied.status, denied.code, denied.detail)
    return Reply(encode(body), b"application/problem+json", denied.status, headers)
