"""A caller's share of a process: what their requests really cost, and how long they then wait.

Moves have no share, and never wait here. Other work waits before and after each use of Postgres, and between the
slices of a long computation, so that a move finds the loop free within about a millisecond.
"""

import asyncio
import time
import types
from collections.abc import AsyncIterator, Callable, Coroutine, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, TypeVar

from psycopg_pool import PoolTimeout

T = TypeVar("T")

SLICE_S = 0.0005
# How far a caller may run ahead of their share. More would let a burst of requests hold the loop.
CREDIT_S = 0.003
MOST_CONNECTIONS = 2
# A statement that takes longer is more likely waiting than working, and an outage must leave nobody in debt.
DEAREST_STATEMENT_S = 0.1

_threads = ThreadPoolExecutor(2, "aside")


class Share:
    """`fraction` is the seconds of work that the caller may have in a second."""

    def __init__(self, fraction: float) -> None:
        self.requests = 0
        self.free_at = 0.0
        self._fraction = fraction
        self._line = asyncio.Lock()
        self._connections = asyncio.Semaphore(MOST_CONNECTIONS)
        self.thread = asyncio.Lock()

    def charge(self, seconds: float) -> None:
        """For work that has just ended."""
        began = time.monotonic() - seconds
        self.free_at = max(self.free_at, began - CREDIT_S) + seconds / self._fraction

    async def turn(self) -> None:
        """Wait, behind the caller's other requests, until the work so far is paid for."""
        async with self._line:
            while (wait := self.free_at - time.monotonic()) > 0:
                # The loop's timers count whole milliseconds.
                await asyncio.sleep(max(wait, 0.001))

    @types.coroutine
    def metered(self, work: Coroutine[Any, Any, T]) -> Generator[Any, Any, T]:
        """As awaiting `work`, but the processor time of each of its steps is charged."""
        resume: Callable[[Any], Any] = work.send
        value = None
        while True:
            began = time.thread_time()
            try:
                awaited = resume(value)
            except StopIteration as stop:
                result: T = stop.value
                return result
            finally:
                self.charge(time.thread_time() - began)
            try:
                resume, value = work.send, (yield awaited)
            except BaseException as error:
                resume, value = work.throw, error

    @asynccontextmanager
    async def using_postgres(self, within_s: float) -> AsyncIterator[None]:
        """Charges the time in which this process had nothing to do but wait, so a busy loop raises no price."""
        await self.turn()
        try:
            async with asyncio.timeout(within_s):
                await self._connections.acquire()
        except TimeoutError:
            raise PoolTimeout("the caller's other requests hold its connections") from None
        began = time.monotonic() - time.thread_time()
        # Whoever holds a connection, and perhaps locks, must not wait for another turn.
        share.set(None)
        try:
            yield
        finally:
            share.set(self)
            self._connections.release()
            self.charge(min(time.monotonic() - time.thread_time() - began, DEAREST_STATEMENT_S))


# The share of the caller for whom the running task works.
share: ContextVar[Share | None] = ContextVar("share", default=None)


async def take_turn() -> None:
    if own := share.get():
        # This ends the running step, which is only then charged.
        await asyncio.sleep(0)
        await own.turn()


async def in_slices(items: Iterable[T]) -> list[T]:
    """`list(items)` for a generator that has much to work out. Others run in between."""
    done, until = [], time.perf_counter() + SLICE_S
    for item in items:
        done.append(item)
        if time.perf_counter() > until:
            await (take_turn() if share.get() else asyncio.sleep(0))
            until = time.perf_counter() + SLICE_S
    return done


async def aside(function: Callable[..., T], *arguments: Any) -> T:
    """Run what cannot be sliced in a thread, one at a time for each caller.

    The thread shares the interpreter's lock with the loop, which therefore sets a short switch interval.
    """
    own, spent = share.get(), [0.0]

    def work() -> T:
        began = time.thread_time()
        try:
            return function(*arguments)
        finally:
            spent[0] = time.thread_time() - began

    async with own.thread if own else nullcontext():
        await take_turn()
        try:
            return await asyncio.get_running_loop().run_in_executor(_threads, work)
        finally:
            if own:
                own.charge(spent[0])
