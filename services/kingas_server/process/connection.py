"""Limits on slow and oversized requests and on clients that do not read, for which uvicorn has no options.

They stand between the socket and uvicorn's protocol, and use it only as an `asyncio.Protocol`.
"""

import asyncio
import re
from collections.abc import Callable
from typing import Any, cast

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser, parse_url
from uvicorn.protocols.http.auto import AutoHTTPProtocol

from kingas_server.http.problems import problem_response

LARGEST_HEAD = 32 * 1024
STALL_S = 10
# A stream waits once this much of it is unsent, which bounds what a client that never reads can cost.
UNSENT_BYTES = 8 * 1024
JOINED_BYTES = 64 * 1024
# Replies to pings are written however much is unsent, so a WebSocket is dropped at this much.
MOST_UNSENT_BYTES = 4 * 1024 * 1024
SOCKET_PATH = b"/v1/socket"

CONNECTIONS: set["LimitedConnection"] = set()


class _JoiningTransport:
    """Joins writes to save system calls and packets: a response's head with its body, or a WebSocket's messages."""

    def __init__(self, transport: asyncio.Transport, on_upgrade: Callable[[Any], None]) -> None:
        self._transport = transport
        self._call_soon = asyncio.get_running_loop().call_soon
        self._held: list[bytes] = []
        self._held_bytes = 0
        self._on_upgrade = on_upgrade
        self._upgraded = False
        self.is_closing = transport.is_closing

    def set_protocol(self, protocol: Any) -> None:
        """uvicorn hands a WebSocket to another protocol. That one, too, stays behind the limits."""
        self._upgraded = True
        self._on_upgrade(protocol)

    def write(self, data: bytes) -> None:
        more_follows = self._upgraded or (not self._held and data.startswith(b"HTTP/"))
        if more_follows and not self._held:
            self._call_soon(self._flush)
        self._held.append(data)
        self._held_bytes += len(data)
        if not more_follows or self._held_bytes > JOINED_BYTES:
            self._flush()

    def _flush(self) -> None:
        if self._held and not self.is_closing():
            self._transport.write(b"".join(self._held))
        self._held, self._held_bytes = [], 0

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def __getattr__(self, name: str) -> object:
        return getattr(self._transport, name)


class LimitedConnection(asyncio.Protocol):
    """Parses each request before uvicorn does, to learn where its head and its body end."""

    # How many more bytes may come without ending the head or adding to the body. It bounds trailers too.
    _room = LARGEST_HEAD
    _withheld = _url = b""
    _in_head = _write_paused = _upgraded = False
    _awaiting_request = True
    _stalled_s = 0

    def __init__(self, **uvicorn_arguments: Any) -> None:
        self._uvicorn = AutoHTTPProtocol(**uvicorn_arguments)
        self._new_parser()

    def _new_parser(self) -> None:
        self._parser = HttpRequestParser(self)
        self._parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(
            asyncio.Transport, _JoiningTransport(cast(asyncio.Transport, transport), self._upgrade)
        )
        self._transport.set_write_buffer_limits(UNSENT_BYTES)
        CONNECTIONS.add(self)
        self._uvicorn.connection_made(self._transport)

    def _upgrade(self, protocol: Any) -> None:
        self._uvicorn, self._upgraded = protocol, True

    def connection_lost(self, error: Exception | None) -> None:
        CONNECTIONS.discard(self)
        # The parser refers back to this object, and the garbage collector seldom runs.
        del self._parser
        self._uvicorn.connection_lost(error)

    def pause_writing(self) -> None:
        self._write_paused = True
        self._uvicorn.pause_writing()

    def resume_writing(self) -> None:
        self._write_paused, self._stalled_s = False, 0
        self._uvicorn.resume_writing()

    def drop_if_stalled(self) -> None:
        """Called once a second, to end a connection that does not finish its request or does not read."""
        self._stalled_s = self._stalled_s + 1 if self._awaiting_request or self._write_paused else 0
        if self._stalled_s >= STALL_S:
            self._transport.abort()

    def data_received(self, data: bytes) -> None:
        if self._upgraded:
            if self._write_paused and self._transport.get_write_buffer_size() > MOST_UNSENT_BYTES:
                return self._transport.abort()
            return self._uvicorn.data_received(data)
        self._awaiting_request = True
        # Parsing in slices makes the limit independent of how the bytes were split on their way.
        while data and not self._transport.is_closing():
            part, data = data[: self._room], data[self._room :]
            self._room -= len(part)
            try:
                try:
                    self._parser.feed_data(part)
                    self._withheld += part
                except HttpParserUpgrade as upgrade:
                    data = part[upgrade.args[0] :] + data
                    if self._asks_for_socket():
                        self._uvicorn.data_received(self._withheld + part[: upgrade.args[0]])
                        if self._upgraded:
                            return self.data_received(data) if data else None
                        return self._transport.close()
                    self._decline_upgrade(part[: upgrade.args[0]])
            except HttpParserError:
                return self._refuse(400, "malformed", "The request is not valid HTTP.")
            if not self._room:
                return self._refuse(431, "too_large", f"The URL and headers may have {LARGEST_HEAD} bytes.")
            # An unfinished head is withheld, because it may yet turn out to offer an upgrade.
            ready = b"".join(self._withheld.rpartition(b"\r\n\r\n")[:2]) if self._in_head else self._withheld
            if ready:
                self._withheld = self._withheld[len(ready) :]
                self._uvicorn.data_received(ready)
        return None

    def _asks_for_socket(self) -> bool:
        offers = [value.lower() for name, value in self._headers if name.lower() == b"upgrade"]
        return offers == [b"websocket"] and parse_url(self._url).path == SOCKET_PATH

    def _decline_upgrade(self, end_of_head: bytes) -> None:
        """Rename the Upgrade header, or the parsers would skip the body. Java's client and curl offer h2c."""
        self._withheld = re.sub(rb"(?i)\nupgrade:", b"\nx-offer:", self._withheld + end_of_head)
        headers = b"".join(b"%b:%b\r\n" % each for each in self._headers if each[0].lower() != b"upgrade")
        self._new_parser()
        self._parser.feed_data(b"POST / HTTP/1.1\r\n%b\r\n" % headers)

    def _refuse(self, status: int, code: str, detail: str) -> None:
        reply = problem_response(status, code, detail)
        headers = b"".join(b"%b: %b\r\n" % header for header in reply.headers)
        self._transport.write(
            b"HTTP/1.1 %d \r\n%bconnection: close\r\n\r\n%b" % (reply.status, headers, reply.body)
        )
        self._transport.close()

    # The parser calls the methods below.

    def on_message_begin(self) -> None:
        self._in_head = self._awaiting_request = True
        self._url = b""
        self._headers: list[tuple[bytes, bytes]] = []

    def on_url(self, url: bytes) -> None:
        self._url += url

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers.append((name, value))

    def on_headers_complete(self) -> None:
        # uvicorn would refuse these too, but in plain text and not as a problem.
        if self._parser.get_method() == b"CONNECT" or not parse_url(self._url).path.isascii():
            raise ValueError("The target is not a path")
        self._in_head, self._room, self._stalled_s = False, LARGEST_HEAD, 0

    def on_body(self, body: bytes) -> None:
        self._room = LARGEST_HEAD

    def on_message_complete(self) -> None:
        self._awaiting_request = False
