"""What one caller's requests may hold of a process at once. Moves have no share, and never wait here."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

from psycopg_pool import PoolTimeout

T = TypeVar("T")

SLICE_S = 0.0005
# A move takes some ten rounds of the loop. If long work only gave way, each of those would wait for a slice.
REST_S = 0.001
MOST_CONNECTIONS = 2


class Share:
    def __init__(self, *, limited: bool = True) -> None:
        self.requests = 0
        self.rest_s = REST_S if limited else 0
        self.computing = asyncio.Lock()
        self.reading = asyncio.Lock()
        self.uploading = asyncio.Lock()
        self._connections = asyncio.Semaphore(MOST_CONNECTIONS if limited else 10**6)

    @asynccontextmanager
    async def using_postgres(self, within_s: float) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(within_s):
                await self._connections.acquire()
        except TimeoutError:
            raise PoolTimeout("the caller's other requests hold its connections") from None
        # Whoever holds a connection, and perhaps locks, must not wait for the caller's other requests.
        share.set(None)
        try:
            yield
        finally:
            share.set(self)
            self._connections.release()


# The share of the caller for whom the running task works.
share: ContextVar[Share | None] = ContextVar("share", default=None)


@asynccontextmanager
async def next_part() -> AsyncIterator[None]:
    """Around each further part of a long read. A caller's parts go one at a time, with a rest before each."""
    async with own.reading if (own := share.get()) else nullcontext():
        await asyncio.sleep(own.rest_s if own else 0)
        yield


async def in_slices(items: Iterable[T]) -> list[T]:
    """`list(items)` for a generator whose input or output is too dear to pickle for a worker process.

    It rests after every half millisecond, and a caller has one such list in the making at a time.
    """
    async with own.computing if (own := share.get()) else nullcontext():
        done, until = [], time.perf_counter() + SLICE_S
        for item in items:
            done.append(item)
            if time.perf_counter() > until:
                await asyncio.sleep(own.rest_s if own else 0)
                until = time.perf_counter() + SLICE_S
        return done
