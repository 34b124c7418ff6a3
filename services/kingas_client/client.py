"""The two clients. They have the same methods, and differ only in how they wait."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any, Self, overload

import httpx
from httpx_sse import EventSource, ServerSentEvent

from kingas_client.both import Awaiting, Blocking, T, finish, unroll
from kingas_client.connection import TIMEOUT_S, is_stream
from kingas_client.lines import AsyncLine, BlockingLine
from kingas_client.methods import Methods
from kingas_client.playing import AsyncChoose, Choose, play
from kingas_client.sockets import AsyncTableSocket, TableSocket
from kingas_domain.partija.view import View


class Client(Methods, Blocking):
    """One caller at one server. Threads may share it. `filters` are a list's query parameters, as in /docs."""

    _line = BlockingLine

    def call(self, answer: type[T], method: str, path: str, body: object = None, **query: Any) -> T:
        """Any route, with its answer read as the given type. The other arguments are those of `request`."""
        return finish(self._call(answer, method, path, body, **query))

    def each(self, item: type[T], path: str, **query: Any) -> Iterator[T]:
        """Every item of any list, read as the given type. A page is fetched when it is needed."""
        return unroll(self._each(item, path, **query))

    @overload
    def play(self, table: str, choose: Choose | None = None) -> View: ...
    @overload
    def play(self, table: None = None, choose: Choose | None = None) -> list[View]: ...
    def play(self, table: str | None = None, choose: Choose | None = None) -> View | list[View]:
        """Play the caller's seat with `choose(view) -> Move`, by default a `Bot`, and give the last view.

        Without a table, play all of the caller's until none is left, and give the last view of each.
        """
        return finish(play(self, table, choose))

    def socket(self) -> TableSocket:
        """Open a WebSocket, to follow many tables and to move at them."""
        return TableSocket(self._socket())

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepare(self) -> None:
        transport = httpx.HTTPTransport() if self._direct else None
        self._http = httpx.Client(base_url=self.url, timeout=TIMEOUT_S, transport=transport)

    async def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        return self._http.request(method, path, **options)

    async def _listen(self, path: str, **options: Any) -> AsyncIterator[httpx.Response | ServerSentEvent]:
        with self._http.stream("GET", path, **options) as response:
            if not is_stream(response):
                response.read()
            yield response
            for message in EventSource(response).iter_sse():
                yield message

    async def _sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class AsyncClient(Methods, Awaiting):
    """The same for asyncio: await each method, and take a list or a stream with `async for`."""

    _line = AsyncLine

    async def call(self, answer: type[T], method: str, path: str, body: object = None, **query: Any) -> T:
        return await self._call(answer, method, path, body, **query)

    def each(self, item: type[T], path: str, **query: Any) -> AsyncIterator[T]:
        return self._each(item, path, **query)

    @overload
    async def play(self, table: str, choose: AsyncChoose | None = None) -> View: ...
    @overload
    async def play(self, table: None = None, choose: AsyncChoose | None = None) -> list[View]: ...
    async def play(self, table: str | None = None, choose: AsyncChoose | None = None) -> View | list[View]:
        """Here `choose` may also be a coroutine function."""
        return await play(self, table, choose)

    def socket(self) -> AsyncTableSocket:
        """Use it with `async with`."""
        return self._socket()

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _prepare(self) -> None:
        transport = httpx.AsyncHTTPTransport() if self._direct else None
        self._http = httpx.AsyncClient(base_url=self.url, timeout=TIMEOUT_S, transport=transport)

    async def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        return await self._http.request(method, path, **options)

    async def _listen(self, path: str, **options: Any) -> AsyncIterator[httpx.Response | ServerSentEvent]:
        async with self._http.stream("GET", path, **options) as response:
            if not is_stream(response):
                await response.aread()
            yield response
            async for message in EventSource(response).aiter_sse():
                yield message

    async def _sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
