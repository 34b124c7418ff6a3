"""The way round Litestar, for sockets and for plain moves. `make bench ARGS=moves` shows the gain.

A move shares the route's admission, policy, decoding, problems and log. Any other request, and a move that has a query
or a body of unknown or excessive length, takes the ordinary route.
"""

import re
import time
from asyncio import CancelledError, sleep
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Any

from litestar.config.cors import CORSConfig
from litestar.types import ASGIApp
from msgspec.json import encode

from kingas_client.wire.tables import MoveAnswer, MoveRequest
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.http.admission import Admission, cut_short
from kingas_server.http.problems import problem, stopping
from kingas_server.http.request_log import MOVES, RequestLog
from kingas_server.http.requests import LARGEST_BODY, parse_body
from kingas_server.routing.responses import Headers, RawResponse

_match_path = re.compile(MOVES.replace("{id}", "([0-9a-z]+)")).fullmatch

MakeMove = Callable[[Caller, str, MoveRequest], Awaitable[MoveAnswer]]


class FastPath:
    """An ASGI application in front of the logged one."""

    def __init__(
        self, app: RequestLog, admission: Admission, make_move: MakeMove, cors: CORSConfig, sockets: ASGIApp
    ) -> None:
        self._app = app
        self._sockets = sockets
        self._admission = admission
        self._make_move = make_move
        self._cors_headers = lru_cache(256)(lambda origin: _cors_headers(cors, origin))

    def __call__(self, scope: Any, receive: Any, send: Any) -> Awaitable[None]:
        if scope["type"] == "websocket":
            return self._sockets(scope, receive, send)
        if scope["method"] == "POST" and (match := _match_path(scope["path"])):
            named = dict(scope["headers"])
            length = named.get(b"content-length")
            if length and int(length) <= LARGEST_BODY and not scope["query_string"]:
                return self._move(match[1], named.get(b"origin"), scope, receive, send)
        return self._app(scope, receive, send)

    async def _move(self, partija: str, origin: bytes | None, scope: Any, receive: Any, send: Any) -> None:
        scope["path_template"] = MOVES
        began, id_header = time.perf_counter(), self._app.begin(scope)
        try:
            body, more = b"", True
            while more:
                if (message := await receive())["type"] != "http.request":
                    raise cut_short()
                body, more = body + message["body"], message["more_body"]
            self._admission.enter()
            try:
                caller = await self._admission.authenticate(scope)
                policy.tables.make_move.admit(caller)
                answer = await self._make_move(caller, partija, parse_body(MoveRequest, body))
            finally:
                self._admission.leave()
            response = RawResponse(encode(answer))
            # The answers of one commit are all made first and then sent in a row, which wakes their readers less.
            await sleep(0)
        except Exception as error:
            response = problem(error)
        except CancelledError:
            response = stopping()
        response.headers.append(id_header)
        if origin:
            response.headers += self._cors_headers(origin)
        self._app.note(scope, response.status, time.perf_counter() - began)
        await response(scope, receive, send)


def _cors_headers(cors: CORSConfig, origin: bytes) -> Headers:
    if not cors.is_origin_allowed(origin.decode("latin-1")):
        return []
    headers = [(name.lower().encode(), value.encode()) for name, value in cors.simple_headers.items()]
    if not cors.is_allow_all_origins:
        headers += [(b"access-control-allow-origin", origin), (b"vary", b"Origin")]
    return headers
