"""The one way round Litestar: a plain move goes straight to its use case. docs/performance.md has the gain.

It shares the route's admission, policy, decoding and problems. Any other request, and a move that needs CORS
headers or has a query or a body of unknown or excessive length, takes the ordinary route.
"""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from litestar.types import ASGIApp
from msgspec.json import encode

from kingas_client.wire.tables import MoveAnswer, MoveRequest
from kingas_server import policy
from kingas_server.callers import Caller
from kingas_server.http.admission import Admission, header
from kingas_server.http.problems import problem
from kingas_server.http.requests import LARGEST_BODY, parse_body
from kingas_server.http.responses import RawResponse

MOVES = "/v1/partijas/{id}/moves"
_match_path = re.compile(MOVES.replace("{id}", "([0-9a-z]+)")).fullmatch

MakeMove = Callable[[Caller, str, MoveRequest], Awaitable[MoveAnswer]]


class FastPath:
    def __init__(self, app: ASGIApp, admission: Admission, make_move: MakeMove, *, has_cors: bool) -> None:
        self._app = app
        self._admission = admission
        self._make_move = make_move
        self._has_cors = has_cors

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if not (
            scope.get("method") == "POST" and (path := _match_path(scope["path"])) and self._is_plain(scope)
        ):
            await self._app(scope, receive, send)
            return
        scope["path_template"] = MOVES
        body, more = b"", True
        while more:
            message = await receive()
            body, more = body + message.get("body", b""), message.get("more_body")
        try:
            self._admission.enter()
            try:
                caller = await self._admission.authenticate(scope)
                policy.tables.make_move.admit(caller)
                answer = await self._make_move(caller, path[1], parse_body(MoveRequest, body))
            finally:
                self._admission.leave()
            response = RawResponse(encode(answer))
        except Exception as error:
            response = problem(error)
        await response(scope, receive, send)

    def _is_plain(self, scope: Any) -> bool:
        length = header(scope, b"content-length")
        if length is None or int(length) > LARGEST_BODY or scope["query_string"]:
            return False
        return not (self._has_cors and header(scope, b"origin"))
