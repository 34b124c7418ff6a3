"""Limits on slow and oversized requests and on clients that do not read, for which uvicorn has no options.

They stand between the socket and uvicorn's protocol, and use it only as an `asyncio.Protocol`. A plain move
on an otherwise idle connection goes from here to the fast path, and uvicorn never sees it.
"""

import asyncio
import re
from typing import Any, cast

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser, parse_url
from uvicorn.protocols.http.auto import AutoHTTPProtocol

from kingas_server.http.fast_path import FastPath
from kingas_server.http.problems import problem_response
from kingas_server.process.transport import JoiningTransport
from kingas_server.routing.responses import Headers

LARGEST_HEAD = 32 * 1024
STALL_S = 10
KEEP_ALIVE_S = 75
# A stream waits once this much of it is unsent, which bounds what a client that never reads can cost.
UNSENT_BYTES = 8 * 1024
# Replies to pings are written however much is unsent, so a WebSocket is dropped at this much.
MOST_UNSENT_BYTES = 4 * 1024 * 1024
SOCKET_PATH = b"/v1/socket"
# Keys of the ASGI state: of the lifespan's, and of a request's.
FAST_PATH, UNANSWERED = "fast path", "unanswered"

CONNECTIONS: set["LimitedConnection"] = set()


class Unanswered:
    """How many requests of one connection have yet to be answered. The application counts them down."""

    count = 0


class LimitedConnection(asyncio.Protocol):
    """Parses each request before uvicorn does, to learn where its head and its body end."""

    # How many more bytes may come without ending the head or adding to the body. It bounds trailers too.
    _room = LARGEST_HEAD
    _withheld = _url = _body = _pipelined = b""
    _in_head = _write_paused = _upgraded = False
    _awaiting_request = True
    _stalled_s = _idle_s = 0
    # Whether uvicorn has been given whole requests only, so that it will not miss the next one.
    _between_requests = True
    # The partija, while the request being read is a move for the fast path.
    _move_at: str | None = None
    # Making a task costs a twentieth of a move, so one task answers all the moves of a connection.
    _mover: asyncio.Task[None] | None = None
    _next_move: asyncio.Future[str | None]
    _moving = False

    def __init__(self, **uvicorn_arguments: Any) -> None:
        self._fast_path: FastPath = uvicorn_arguments["app_state"][FAST_PATH]
        self._unanswered = Unanswered()
        uvicorn_arguments["app_state"] = {UNANSWERED: self._unanswered}
        self._uvicorn = AutoHTTPProtocol(**uvicorn_arguments)
        self._loop = asyncio.get_running_loop()
        self._new_parser()

    def _new_parser(self) -> None:
        self._parser = HttpRequestParser(self)
        self._parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._joining = JoiningTransport(cast(asyncio.Transport, transport), self._upgrade)
        self._transport = cast(asyncio.Transport, self._joining)
        self._client = transport.get_extra_info("peername")
        self._transport.set_write_buffer_limits(UNSENT_BYTES)
        CONNECTIONS.add(self)
        self._uvicorn.connection_made(self._transport)

    def _upgrade(self, protocol: Any) -> None:
        self._uvicorn, self._upgraded = protocol, True

    def connection_lost(self, error: Exception | None) -> None:
        CONNECTIONS.discard(self)
        if self._mover and not self._moving:
            self._next_move.set_result(None)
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
        """Called once a second, to end a connection that does not finish its request, does not read, or idles."""
        self._stalled_s = self._stalled_s + 1 if self._awaiting_request or self._write_paused else 0
        if self._stalled_s >= STALL_S:
            self._transport.abort()
        self._idle_s = 0 if self._unanswered.count or self._in_head else self._idle_s + 1
        if self._idle_s > KEEP_ALIVE_S:
            self._transport.close()

    def data_received(self, data: bytes) -> None:
        if self._upgraded:
            if self._write_paused and self._transport.get_write_buffer_size() > MOST_UNSENT_BYTES:
                return self._transport.abort()
            return self._uvicorn.data_received(data)
        # Parsing in slices makes the limit independent of how the bytes were split on their way.
        while data and not self._transport.is_closing():
            if self._moving:
                self._pipelined += data
                return self._transport.pause_reading()
            self._awaiting_request = True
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
            if not self._move_at:
                self._pass_on()
            elif not self._awaiting_request:
                self._start_move(self._move_at)
        return None

    def _pass_on(self) -> None:
        # An unfinished head is withheld, because it may yet turn out to offer an upgrade, or to be a move.
        ready = b"".join(self._withheld.rpartition(b"\r\n\r\n")[:2]) if self._in_head else self._withheld
        if ready:
            self._withheld, self._between_requests = self._withheld[len(ready) :], not self._awaiting_request
            self._uvicorn.data_received(ready)

    def _start_move(self, partija: str) -> None:
        self._withheld, self._move_at, self._moving = b"", None, True
        self._joining.expect_answer()
        if self._mover:
            self._next_move.set_result(partija)
        else:
            self._mover = self._loop.create_task(self._answer_moves(partija))

    async def _answer_moves(self, partija: str | None) -> None:
        while partija:
            response = await self._fast_path.answer(partija, self._headers, self._body, self._client)
            self._joining.answer(response)
            if self._transport.is_closing():
                return
            self._unanswered.count -= 1
            self._moving, self._next_move = False, self._loop.create_future()
            if self._pipelined:
                data, self._pipelined = self._pipelined, b""
                self._transport.resume_reading()
                self.data_received(data)
            partija = await self._next_move

    async def stop(self) -> None:
        """Answer a move that is still under way with 503."""
        if self._mover and self._moving:
            self._transport.close()
            self._mover.cancel()
            await asyncio.wait([self._mover])

    def _asks_for_socket(self) -> bool:
        offers = [value.lower() for name, value in self._headers if name == b"upgrade"]
        return offers == [b"websocket"] and parse_url(self._url).path == SOCKET_PATH

    def _decline_upgrade(self, end_of_head: bytes) -> None:
        """Rename the Upgrade header, or the parsers would skip the body. Java's client and curl offer h2c."""
        self._withheld = re.sub(rb"(?i)\nupgrade:", b"\nx-offer:", self._withheld + end_of_head)
        headers = b"".join(b"%b:%b\r\n" % each for each in self._headers if each[0] != b"upgrade")
        self._new_parser()
        # The head below stands for the one that has been counted already.
        self._unanswered.count -= 1
        self._parser.feed_data(b"POST / HTTP/1.1\r\n%b\r\n" % headers)

    def _refuse(self, status: int, code: str, detail: str) -> None:
        self._joining.answer(problem_response(status, code, detail), last=True)

    # The parser calls the methods below.

    def on_message_begin(self) -> None:
        self._in_head = self._awaiting_request = True
        self._url, self._body, self._move_at = b"", b"", None
        self._headers: Headers = []

    def on_url(self, url: bytes) -> None:
        self._url += url

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers.append((name.lower(), value.rstrip(b" \t")))

    def on_headers_complete(self) -> None:
        parser = self._parser
        is_idle = self._between_requests and not (self._unanswered.count or self._write_paused)
        if is_idle and parser.should_keep_alive() and parser.get_http_version() == "1.1":
            self._move_at = self._fast_path.partija_of(parser.get_method(), self._url, self._headers)
        # uvicorn would refuse these too, but in plain text and not as a problem.
        if not self._move_at and (
            parser.get_method() == b"CONNECT" or not parse_url(self._url).path.isascii()
        ):
            raise ValueError("The target is not a path")
        self._unanswered.count += 1
        self._in_head, self._room, self._stalled_s, self._idle_s = False, LARGEST_HEAD, 0, 0

    def on_body(self, body: bytes) -> None:
        self._room = LARGEST_HEAD
        if self._move_at:
            self._body += body

    def on_message_complete(self) -> None:
        self._awaiting_request = False
