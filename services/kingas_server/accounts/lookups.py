"""Looking up credentials, so that a flood of false ones costs few queries and shuts no true one out.

Only Postgres can tell the two apart. Refusing an address unasked would also refuse its honest callers.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextvars import Context
from typing import Generic, TypeVar

from kingas_server.core.rate_limits import Buckets
from kingas_server.core.shielding import shielded
from kingas_store.errors import Unavailable

K = TypeVar("K")
V = TypeVar("V")

GATHER_S = 0.05
LOOKUPS_A_SECOND = 250
BURST = 50
CALM_AFTER_S = 1.0
MOST_QUERIES_AT_ONCE = 4
MOST_GATHERED = 512


class Lookups(Generic[K, V]):
    """Each has a query of its own, until they crowd in or keep missing. Then they share one every `GATHER_S`."""

    def __init__(self, find_all: Callable[[list[K]], Awaitable[Mapping[K, V]]]) -> None:
        self._find_all = find_all
        self._misses = Buckets(1 / GATHER_S / 2, BURST)
        self._lookups = Buckets(LOOKUPS_A_SECOND, BURST)
        self._calm_at = 0.0
        self._running = 0
        self._gathered: list[K] = []
        self._shared: asyncio.Task[Mapping[K, V]] | None = None

    def missed(self) -> None:
        self._count(self._misses)

    def _count(self, buckets: Buckets) -> None:
        if not buckets.allows("all"):
            self._calm_at = time.monotonic() + CALM_AFTER_S

    async def find(self, key: K) -> V | None:
        """The query always begins after the call, so it sees every revocation that came before."""
        # The loop accepts one connection in a turn, so a crowd that comes back after a restart hardly overlaps.
        self._count(self._lookups)
        if not self._shared and self._running < MOST_QUERIES_AT_ONCE and time.monotonic() >= self._calm_at:
            self._running += 1
            try:
                return (await self._find_all([key])).get(key)
            finally:
                self._running -= 1
        if len(self._gathered) >= MOST_GATHERED:
            raise Unavailable("The server is busy. Send the request again.", "overloaded")
        self._gathered.append(key)
        # Moves wait for this too, so it must not run on the account of whoever came first.
        self._shared = self._shared or asyncio.create_task(self._find_gathered(), context=Context())
        return (await shielded(self._shared)).get(key)

    async def _find_gathered(self) -> Mapping[K, V]:
        await asyncio.sleep(GATHER_S)
        keys, self._gathered, self._shared = self._gathered, [], None
        return await self._find_all(keys)
