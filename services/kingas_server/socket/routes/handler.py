"""The route of the WebSocket."""

from contextlib import suppress
from typing import Any

from litestar import WebSocket, websocket
from litestar.exceptions import WebSocketDisconnect
from litestar.handlers import WebsocketRouteHandler

from kingas_server.core.rate_limits import Networks
from kingas_server.http.admission import address_of
from kingas_server.socket.routes.session import Session, SocketParts


def socket_handler(parts: SocketParts, proxies: Networks) -> WebsocketRouteHandler:
    @websocket("/v1/socket")
    async def serve_socket(socket: WebSocket[Any, Any, Any]) -> None:
        await socket.accept()
        code = await Session(parts, socket.receive, socket.send, address_of(socket.scope, proxies)).run()
        if code:
            with suppress(OSError, RuntimeError, WebSocketDisconnect):
                await socket.close(code)

    return serve_socket
