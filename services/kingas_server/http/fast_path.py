"""The one way round uvicorn and Litestar: a plain move goes from its connection straight to its use case.

It shares the route's admission, policy, decoding, problems and log. Any other request, and a move that needs
CORS headers or has a query or a body of unknown or excessive length, takes the ordinary route.
docs/performance.md has the gain.
"""

import re
import time
from asyncio import CancelledError
from collections.abc import Awaitable, Callable
from typing import Any

from msgspec.json import encode

from kingas_client.wire.tables import MoveAnswer, MoveRequest
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.http.admission import Admission
from kingas_server.http.problems import problem, stopping
from kingas_server.http.request_log import MOVES, RequestLog
from kingas_server.http.requests import LARGEST_BODY, parse_body
from kingas_server.routing.responses import Headers, RawResponse

_match_target = re.compile(MOVES.replace("{id}", "([0-9a-z]+)").encode()).fullmatch

MakeMove = Callable[[Caller, str, MoveRequest], Awaitable[MoveAnswer]]


class FastPath:
    def __init__(self, admission: Admission, log: RequestLog, make_move: MakeMove, *, has_cors: bool) -> None:
        self._admission = admission
        self._log = log
        self._make_move = make_move
        self._unusual = frozenset({b"expect", b"upgrade", *([b"origin"] if has_cors else [])})

    def partija_of(self, method: bytes, target: bytes, headers: Headers) -> str | None:
        """None unless this is the head of a plain move."""
        if method == b"POST" and (match := _match_target(target)):
            named = dict(headers)
            length = named.get(b"content-length")
            if length and int(length) <= LARGEST_BODY and self._unusual.isdisjoint(named):
                return match[1].decode()
        return None

    async def answer(self, partija: str, headers: Headers, body: bytes, client: Any) -> RawResponse:
        scope = {"method": "POST", "path_template": MOVES, "headers": headers, "client": client}
        began, id_header = time.perf_counter(), self._log.begin(scope)
        try:
            self._admission.enter()
            try:
                caller = await self._admission.authenticate(scope)
                policy.tables.make_move.admit(caller)
                answer = await self._make_move(caller, partija, parse_body(MoveRequest, body))
            finally:
                self._admission.leave()
            response = RawResponse(encode(answer))
        except Exception as error:
            response = problem(error)
        except CancelledError:
            response = stopping()
        response.headers.append(id_header)
        self._log.note(scope, response.status, time.perf_counter() - began)
        return response
