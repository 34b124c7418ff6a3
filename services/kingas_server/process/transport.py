"""The transport that uvicorn is given in place of the socket's own."""

import asyncio
from collections.abc import Callable
from typing import Any

from kingas_server.routing.responses import RawResponse

JOINED_BYTES = 64 * 1024


class JoiningTransport:
    """Holds writes back until the loop's turn ends.

    A head then shares a packet with its body, and a message with the next. And the answers of one commit go out
    in a row, which wakes their readers less often than if each followed its own computing.
    """

    def __init__(self, transport: asyncio.Transport, on_upgrade: Callable[[Any], None]) -> None:
        self._transport = transport
        self._call_soon = asyncio.get_running_loop().call_soon
        self._held: list[bytes] = []
        self._held_bytes = 0
        self._on_upgrade = on_upgrade
        self._upgraded = self._answer_due = self._close_wanted = False
        self.is_closing = transport.is_closing

    def set_protocol(self, protocol: Any) -> None:
        """uvicorn hands a WebSocket to another protocol. That one, too, stays behind the limits."""
        self._upgraded = True
        self._on_upgrade(protocol)

    def write(self, data: bytes) -> None:
        if not self._held:
            self._call_soon(self._flush)
        self._held.append(data)
        self._held_bytes += len(data)
        if self._held_bytes > JOINED_BYTES:
            self._flush()

    def _flush(self) -> None:
        if self._held and not self.is_closing():
            self._transport.write(b"".join(self._held))
        self._held, self._held_bytes = [], 0

    def expect_answer(self) -> None:
        """uvicorn takes the connection for idle during a move that it has not seen, and may try to close it."""
        self._answer_due = True

    def answer(self, response: RawResponse, *, last: bool = False) -> None:
        self._answer_due = False
        if last := last or self._close_wanted:
            response.headers.append((b"connection", b"close"))
        self.write(response.for_the_wire())
        if last:
            self.close()

    def close(self) -> None:
        self._close_wanted = True
        if not self._answer_due:
            self._flush()
            self._transport.close()

    def __getattr__(self, name: str) -> object:
        return getattr(self._transport, name)
