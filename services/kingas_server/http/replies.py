"""Responses, as ASGI applications."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from typing import Any

from kingas_projections.database import OUTAGES

log = logging.getLogger("kingas.http")

Headers = Sequence[tuple[bytes, bytes]]
JSON = b"application/json"
NO_STORE = (b"cache-control", b"no-store")


class Reply:
    __slots__ = ("body", "headers", "status")

    def __init__(
        self, body: bytes, media_type: bytes = JSON, status: int = 200, headers: Headers = (NO_STORE,)
    ) -> None:
        self.status = status
        self.body = body
        self.headers = list(headers)
        if body:
            self.headers += [(b"content-type", media_type), (b"content-length", b"%d" % len(body))]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body})


class Streamed(Reply):
    """A body in chunks. If its source fails, the connection is cut, so that a part never passes for the whole."""

    __slots__ = ("_chunks",)

    def __init__(
        self, first: bytes, chunks: AsyncGenerator[bytes, None], media_type: bytes, headers: Headers
    ) -> None:
        super().__init__(b"", headers=[NO_STORE, (b"content-type", media_type), *headers])
        self.body = first
        self._chunks = chunks

    @classmethod
    async def start(
        cls, chunks: AsyncGenerator[bytes, None], media_type: bytes, headers: Headers = ()
    ) -> "Streamed":
        """Runs the source up to its first chunk, while a refusal can still set the status."""
        return cls(await anext(chunks, b""), chunks, media_type, headers)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        with suppress(TimeoutError):
            async with aclosing(self._chunks), asyncio.timeout(None) as connected:
                watcher = asyncio.create_task(_expire_on_disconnect(receive, connected))
                try:
                    await self._send_all(send, connected)
                finally:
                    watcher.cancel()

    async def _send_all(self, send: Any, connected: asyncio.Timeout) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        try:
            async for chunk in self._chunks:
                # Waiting for a pooled connection can swallow the cancellation that a disconnect brings.
                if connected.expired():
                    return
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
        except Exception as error:
            log.log(
                logging.WARNING if isinstance(error, OUTAGES) else logging.ERROR,
                "A stream broke",
                exc_info=error,
            )
        else:
            await send({"type": "http.response.body", "body": b""})


async def _expire_on_disconnect(receive: Any, connected: asyncio.Timeout) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    connected.reschedule(0)


def attachment(name: str) -> tuple[bytes, bytes]:
    """`name` is ours, never a user's."""
    return b"content-disposition", f'attachment; filename="{name}"'.encode()
