"""What every request passes through: a request id, CORS, the log and the metrics."""

import itertools
import logging
import re
import secrets
import time
from typing import Any

from litestar import Litestar

from kingas_server.accounts.rate_limits import is_trusted
from kingas_server.http.replies import Reply
from kingas_server.http.routes.playing import make_move
from kingas_server.monitoring.logs import request_id
from kingas_server.node import Node

log = logging.getLogger("kingas.http")

SLOW_S = 1.0

_MOVES = re.compile(re.escape(make_move.path).replace(r"\{id\}", "([^/]+)"))
_REQUEST_ID = re.compile(rb"[\w-]{1,64}")
_PREFLIGHT = [
    (b"access-control-allow-methods", b"GET, POST, DELETE"),
    (b"access-control-allow-headers", b"authorization, content-type, idempotency-key, last-event-id"),
    (b"access-control-max-age", b"7200"),
]


class Gate:
    def __init__(self, node: Node, app: Litestar) -> None:
        self._node = node
        self._app = app
        self._origins = frozenset(origin.encode() for origin in node.settings.cors_origins)
        self._prefix = secrets.token_hex(4).encode()
        self._numbers = itertools.count(1)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        began, status = time.perf_counter(), 0
        this_id = self._request_id(scope)
        request_id.set(this_id.decode())
        added = [(b"x-request-id", this_id)]
        cors_allowed = bool(self._origins) and self._add_cors(scope, added)

        def sending(message: Any) -> Any:
            nonlocal status
            if not status:
                status, message["headers"] = message["status"], [*message["headers"], *added]
                self._note(scope, status, time.perf_counter() - began)
            return send(message)

        # Moves are most of the traffic, and Litestar's routing would be a good part of their cost.
        if scope["method"] == "POST" and (move := _MOVES.fullmatch(scope["path"])):
            scope["path_template"] = make_move.path
            reply = await make_move.answer(self._node, scope, receive, {"id": move[1]})
            await reply(scope, receive, sending)
            if status == 200:
                self._node.metrics.move_seconds.observe(time.perf_counter() - began)
        elif scope["method"] == "OPTIONS" and cors_allowed:
            await Reply(b"", status=204, headers=_PREFLIGHT)(scope, receive, sending)
        else:
            await self._app(scope, receive, sending)

    def _request_id(self, scope: Any) -> bytes:
        proxies = self._node.settings.trusted_proxies
        if proxies and scope["client"] and is_trusted(scope["client"][0], proxies):
            given: bytes = dict(scope["headers"]).get(b"x-request-id", b"")
            if _REQUEST_ID.fullmatch(given):
                return given
        return b"%b-%x" % (self._prefix, next(self._numbers))

    def _add_cors(self, scope: Any, added: list[tuple[bytes, bytes]]) -> bool:
        added.append((b"vary", b"origin"))
        origin = b"*" if b"*" in self._origins else dict(scope["headers"]).get(b"origin")
        if origin not in self._origins:
            return False
        added.append((b"access-control-allow-origin", origin))
        added.append(
            (b"access-control-expose-headers", b"content-disposition, date, retry-after, x-request-id")
        )
        return True

    def _note(self, scope: Any, status: int, seconds: float) -> None:
        self._node.metrics.count_response(status)
        route = scope.get("path_template")
        routine = status < 400 and seconds < SLOW_S and (scope["method"] == "GET" or route is make_move.path)
        level = logging.DEBUG if routine else logging.INFO
        if log.isEnabledFor(level):
            # The template and not the path, and never the query, which may hold a ticket or an invite.
            fields = {
                "method": scope["method"],
                "route": route,
                "status": status,
                "ms": round(1000 * seconds, 1),
            }
            log.log(level, "request", extra={"fields": fields})
