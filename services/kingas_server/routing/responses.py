"""The two responses that Litestar has no class for."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing, suppress
from http import HTTPStatus
from typing import Any

from litestar import Response

from kingas_store.database import Database

log = logging.getLogger("kingas.http")

Headers = list[tuple[bytes, bytes]]


class RawResponse:
    """A whole answer, for the code that runs outside Litestar. It is also an ASGI application."""

    __slots__ = ("body", "headers", "status")

    def __init__(
        self,
        body: bytes,
        media_type: bytes = b"application/json",
        status: int = 200,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self.status = status
        self.body = body
        self.headers = [
            (b"cache-control", b"no-store"),
            (b"content-type", media_type),
            (b"content-length", b"%d" % len(body)),
        ]
        if headers:
            self.headers += [(name.encode(), value.encode()) for name, value in headers.items()]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body})

    def for_the_wire(self, more: Headers) -> bytes:
        """For a request that is refused before there is anything to hand to an application."""
        first = f"HTTP/1.1 {self.status} {HTTPStatus(self.status).phrase}".encode()
        return b"\r\n".join([first, *map(b": ".join, more + self.headers), b"", self.body])

    def for_litestar(self) -> Response[bytes]:
        headers = {name.decode(): value.decode() for name, value in self.headers}
        return Response(
            self.body, status_code=self.status, media_type=headers.pop("content-type"), headers=headers
        )


class Streamed(Response[Any]):
    """A body in chunks. If its source fails, the connection is cut, so that a part never passes for the whole.

    Litestar's `Stream` sends the status before it runs the source, and does not close the source afterwards.
    """

    def __init__(self, first: bytes, chunks: AsyncGenerator[bytes, None], headers: Mapping[str, str]) -> None:
        super().__init__(first, headers=headers)
        self._chunks = chunks

    @classmethod
    async def start(
        cls, chunks: AsyncGenerator[bytes, None], media_type: str, headers: Mapping[str, str]
    ) -> "Streamed":
        """Runs the source up to its first chunk, while a refusal can still set the status."""
        return cls(
            await anext(chunks, b""),
            chunks,
            {"cache-control": "no-store", "content-type": media_type, **headers},
        )

    def to_asgi_response(self, *_: Any, **__: Any) -> Any:
        return self._respond

    async def _respond(self, scope: Any, receive: Any, send: Any) -> None:
        with suppress(TimeoutError):
            async with aclosing(self._chunks), asyncio.timeout(None) as connected:
                watcher = asyncio.create_task(_expire_on_disconnect(receive, connected))
                try:
                    await self._send_all(send, connected)
                finally:
                    watcher.cancel()

    async def _send_all(self, send: Any, connected: asyncio.Timeout) -> None:
        headers = [(name.encode(), value.encode()) for name, value in self.headers.items()]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": self.content, "more_body": True})
        try:
            async for chunk in self._chunks:
                # Waiting for a pooled connection can swallow the cancellation that a disconnect brings.
                if connected.expired():
                    return
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
        except Exception as error:
            log.log(
                logging.WARNING if Database.is_outage(error) else logging.ERROR,
                "A stream broke",
                exc_info=error,
            )
        else:
            await send({"type": "http.response.body", "body": b""})


async def _expire_on_disconnect(receive: Any, connected: asyncio.Timeout) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    connected.reschedule(0)


def attachment(name: str) -> dict[str, str]:
    """`name` is ours, never a user's."""
    return {"content-disposition": f'attachment; filename="{name}"'}
