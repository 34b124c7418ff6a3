"""uvicorn's HTTP protocol, with limits on what one connection can hold up."""

import asyncio
from typing import cast

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from kingas_server.errors import Denied, malformed
from kingas_server.http.problems import problem

LARGEST_HEAD = 32 * 1024
STALL_S = 10
# A stream waits once this much of it is unsent, which bounds what a client that never reads can cost.
UNSENT_BYTES = 8 * 1024


class _HeadWithBody:
    """One response's transport. uvicorn writes the head apart, and each write is a system call and a packet."""

    __slots__ = ("_head", "_transport")

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head: bytes | None = None

    def write(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
        else:
            self._transport.write(self._head + data)
            self._head = b""

    def __getattr__(self, name: str) -> object:
        return getattr(self._transport, name)


class Protocol(HttpToolsProtocol):
    # How many more bytes may come without ending the head or adding to the body. It bounds trailers too.
    _room = LARGEST_HEAD
    _stalled_s = 0
    _last_cycle: object = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        transport.set_write_buffer_limits(UNSENT_BYTES)

    def on_headers_complete(self) -> None:
        self._room = LARGEST_HEAD
        super().on_headers_complete()
        started = self.cycle is not None and self.cycle.scope is self.scope
        # After "100 Continue", or the head of an answer to HEAD, no second write follows at once.
        if started and not self.expect_100_continue and self.scope["method"] != "HEAD":
            self.cycle.transport = cast(asyncio.Transport, _HeadWithBody(self.transport))

    def on_body(self, body: bytes) -> None:
        self._room = LARGEST_HEAD
        super().on_body(body)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        # In slices, so that the limit does not depend on how the bytes were split on their way.
        while data and not self.transport.is_closing():
            part, data = data[: self._room], data[self._room :]
            self._room -= len(part)
            try:
                self.parser.feed_data(part)
            except HttpParserUpgrade as upgrade:
                data = self._decline_upgrade() + part[upgrade.args[0] :] + data
            except HttpParserError:
                self._refuse(malformed("The request is not valid HTTP."))
            if not self._room and not self.transport.is_closing():
                self._refuse(Denied(431, "too_large", f"The URL and headers may have {LARGEST_HEAD} bytes."))

    def _should_upgrade(self) -> bool:
        """Keeps uvicorn from starting a request that offers an upgrade, which it would do without the body."""
        return True

    def _decline_upgrade(self) -> bytes:
        """The head without its offer, to be parsed again. Java's client and `curl --http2` offer h2c."""
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        if method == b"CONNECT":
            self._refuse(malformed("This server is not a proxy."))
        headers = b"".join(b"%b:%b\r\n" % header for header in self.headers if header[0] != b"upgrade")
        self.parser = HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self.url, version, headers)

    def _refuse(self, denied: Denied) -> None:
        reply = problem(denied)
        headers = b"".join(b"%b: %b\r\n" % header for header in reply.headers)
        self.transport.write(
            b"HTTP/1.1 %d \r\n%bconnection: close\r\n\r\n%b" % (reply.status, headers, reply.body)
        )
        self.transport.close()

    def drop_if_stalled(self) -> None:
        """Called once a second: end a connection that will not finish its request, or will not read."""
        cycle = self.cycle
        # Between requests, any byte stops the keep-alive timer.
        between = cycle is None or cycle.response_complete
        waiting = self.flow.write_paused or (
            self.timeout_keep_alive_task is None if between else cycle.more_body
        )
        self._stalled_s = self._stalled_s + 1 if waiting and cycle is self._last_cycle else 0
        self._last_cycle = cycle
        if self._stalled_s >= STALL_S:
            self.transport.abort()

    def resume_writing(self) -> None:
        self._stalled_s = 0
        super().resume_writing()
