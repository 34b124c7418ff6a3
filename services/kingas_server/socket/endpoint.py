"""The ASGI application of the WebSocket. The connection upgrades no other path, so there is nothing to route."""

from contextlib import suppress
from typing import Any

from kingas_server.core.rate_limits import Networks
from kingas_server.http.admission import address_of
from kingas_server.socket.session import Session, SocketParts


async def serve_socket(parts: SocketParts, proxies: Networks, scope: Any, receive: Any, send: Any) -> None:
    await receive()
    # Either send raises one of these if the client has gone.
    with suppress(OSError, RuntimeError):
        await send({"type": "websocket.accept"})
        if code := await Session(parts, receive, send, address_of(scope, proxies)).run():
            await send({"type": "websocket.close", "code": code})
