"""Around every request, routed or not: its id, its line in the log, and the metrics."""

import itertools
import logging
import re
import secrets
import time
from asyncio import CancelledError
from collections import Counter
from typing import Any

from litestar.types import ASGIApp

from kingas_server.core.rate_limits import Buckets, Networks, is_trusted
from kingas_server.http.admission import header
from kingas_server.http.problems import stopping
from kingas_server.monitoring.logs import request_id
from kingas_server.monitoring.metrics import Metrics

log = logging.getLogger("kingas.http")

MOVES = "/v1/partijas/{id}/moves"
SLOW_S = 1.0
# Anyone can cause refusals without end, so each status has only so many lines.
REFUSALS_A_SECOND = 5
REFUSALS_IN_A_BURST = 100

_REQUEST_ID = re.compile(rb"[\w-]{1,64}")


class RequestLog:
    def __init__(self, app: ASGIApp, metrics: Metrics, proxies: Networks) -> None:
        self._app = app
        self._metrics = metrics
        self._proxies = proxies
        self._prefix = secrets.token_hex(4).encode()
        self._numbers = itertools.count(1)
        self._refusal_lines = Buckets(REFUSALS_A_SECOND, REFUSALS_IN_A_BURST)
        self._omitted = Counter[int]()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        began, id_header, answered = time.perf_counter(), self.begin(scope), False

        def sending(message: Any) -> Any:
            nonlocal answered
            if not answered:
                answered, message["headers"] = True, [*message["headers"], id_header]
                self.note(scope, message["status"], time.perf_counter() - began)
            return send(message)

        try:
            await self._app(scope, receive, sending)
        except CancelledError:
            # Only a shutdown that has run out of patience cancels a request, and uvicorn would say a bare 500.
            if answered:
                raise
            await stopping()(scope, receive, sending)

    def begin(self, scope: Any) -> tuple[bytes, bytes]:
        """Name the request in this task's log lines. Gives the header that tells the client that name."""
        this_id = self._request_id(scope)
        request_id.set(this_id.decode())
        return b"x-request-id", this_id

    def _request_id(self, scope: Any) -> bytes:
        if self._proxies and scope["client"] and is_trusted(scope["client"][0], self._proxies):
            given = header(scope, b"x-request-id") or b""
            if _REQUEST_ID.fullmatch(given):
                return given
        return b"%b-%x" % (self._prefix, next(self._numbers))

    def note(self, scope: Any, status: int, seconds: float) -> None:
        self._metrics.count_response(status)
        route = scope.get("path_template")
        if is_move := route == MOVES and status == 200:
            self._metrics.move_seconds.observe(seconds)
        routine = (
            status < 400 and seconds < SLOW_S and (is_move or scope["method"] in ("GET", "HEAD", "OPTIONS"))
        )
        level = logging.DEBUG if routine else logging.INFO
        if log.isEnabledFor(level) and self._has_room(status):
            # The template and not the path, and never the query, which may hold a ticket or an invite.
            fields = {
                "method": scope["method"],
                "route": route,
                "status": status,
                "ms": round(1000 * seconds, 1),
            }
            if omitted := self._omitted.pop(status, 0):
                fields["omitted"] = omitted
            log.log(level, "request", extra={"fields": fields})

    def _has_room(self, status: int) -> bool:
        if status < 400 or log.isEnabledFor(logging.DEBUG) or self._refusal_lines.allows(str(status)):
            return True
        self._omitted[status] += 1
        return False
