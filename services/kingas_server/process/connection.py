"""uvicorn's two protocols, with the limits for which it has no options: on a head's size, and on a stalled client."""

import asyncio
from typing import Any

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from kingas_server.http.problems import problem_response

LARGEST_HEAD = 32 * 1024
MOST_PIPELINED = 1000
STALL_S = 10
# A stream waits once this much of it is unsent, which bounds what a client that never reads can cost.
UNSENT_BYTES = 8 * 1024
# Replies to pings are written however much is unsent, so a WebSocket is dropped at this much.
MOST_UNSENT_BYTES = 4 * 1024 * 1024

CONNECTIONS: set["_Watched"] = set()


class _Watched(asyncio.Protocol):
    """A connection that is dropped if its client stops sending a request, or stops reading."""

    transport: asyncio.Transport
    _owes_bytes = False
    _silent_s = _deaf_s = _unsent = 0

    def connection_made(self, transport: Any) -> None:
        transport.set_write_buffer_limits(UNSENT_BYTES)
        CONNECTIONS.add(self)
        super().connection_made(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        CONNECTIONS.discard(self)
        super().connection_lost(exc)

    def resume_writing(self) -> None:
        self._deaf_s = 0
        super().resume_writing()

    def drop_if_stalled(self) -> None:
        """Called once a second."""
        before, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        self._deaf_s = self._deaf_s + 1 if 0 < before <= self._unsent else 0
        self._silent_s = self._silent_s + 1 if self._owes_bytes and self.transport.is_reading() else 0
        if max(self._deaf_s, self._silent_s) >= STALL_S:
            self.transport.abort()


class LimitedSocket(_Watched, WebSocketsSansIOProtocol):
    def data_received(self, data: bytes) -> None:
        if self.transport.get_write_buffer_size() > MOST_UNSENT_BYTES:
            self.transport.abort()
        else:
            super().data_received(data)


class LimitedHttp(_Watched, HttpToolsProtocol):
    _owes_bytes = True
    # How many more bytes may come without ending the head or adding to the body. It bounds trailers too.
    _room = LARGEST_HEAD

    def data_received(self, data: bytes) -> None:
        # With no bytes to parse, uvicorn only stops its timer for an idle connection.
        super().data_received(b"")
        # Parsing in slices makes the limit independent of how the bytes were split on their way.
        while data:
            part, data = data[: self._room], data[self._room :]
            self._room -= len(part)
            self._owes_bytes = True
            try:
                self.parser.feed_data(part)
            except HttpParserError:
                return self._refuse(400, "malformed", "The request is not valid HTTP.")
            except HttpParserUpgrade as upgrade:
                if self.scope["method"] == "CONNECT":
                    return self._refuse(400, "malformed", "This server is no proxy.")
                if self.url.partition(b"?")[0] == b"/v1/socket" and self._should_upgrade():
                    CONNECTIONS.discard(self)
                    return self.handle_websocket_upgrade()
                data = self._without_upgrade() + part[upgrade.args[0] :] + data
            if not self._room:
                return self._refuse(431, "too_large", f"The URL and headers may have {LARGEST_HEAD} bytes.")
            if len(self.pipeline) > MOST_PIPELINED:
                return self.transport.abort()
        return None

    def _without_upgrade(self) -> bytes:
        """The head again, for a new parser. Java's client and curl offer h2c, and uvicorn would lose their bodies."""
        lines = [b"%b %b HTTP/1.1" % (self.parser.get_method(), self.url)]
        lines += [b":".join(header) for header in self.headers if header[0] != b"upgrade"]
        self.parser, self._room = HttpRequestParser(self), LARGEST_HEAD
        return b"\r\n".join([*lines, b"", b""])

    def _refuse(self, status: int, code: str, detail: str) -> None:
        response = problem_response(status, code, detail, {"connection": "close"})
        self.transport.write(response.for_the_wire(self.server_state.default_headers))
        self.transport.close()

    # The parser calls the methods below.

    def on_message_begin(self) -> None:
        self._owes_bytes = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._room, self._silent_s = LARGEST_HEAD, 0
        if self.parser.should_upgrade():
            self.scope["method"] = self.parser.get_method().decode()
        else:
            super().on_headers_complete()
            # uvicorn would add a body's trailers to the request's headers, past whatever a proxy has checked.
            self.headers = []

    def on_body(self, body: bytes) -> None:
        self._room, self._silent_s = LARGEST_HEAD, 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._owes_bytes = False
        if not self.parser.should_upgrade():
            # If the answer came before the body's end, uvicorn has no timer left for the idle connection.
            self._owes_bytes = self.cycle.response_complete
            super().on_message_complete()
