"""A process's one reader of the feed: from Redis while that makes sense, and from Postgres when it does not.

Live streams, notices and cached tables are built on what it gives, so it takes nothing from Redis on trust.
An entry counts only with a relay's MAC, which covers its positions, so one that is left out shows as a gap.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any

from redis.asyncio import Redis

from kingas_domain.feed import PAGE, Append
from kingas_store.database import Database
from kingas_store.feed import HEAD, Authenticator, HistoryChanged, StoredFeed, decode_appends, redis_key
from kingas_store.memory import sized

log = logging.getLogger("kingas.feed")

SILENCE_MS = 250
POLL_WITHOUT_REDIS_S = 0.05
REDIS_RETRY_S = 1.0
KEPT = 5000


class FeedReader(StoredFeed):
    def __init__(self, database: Database, redis: Redis, authenticator: Authenticator) -> None:
        super().__init__(database)
        self._authenticator = authenticator
        self._redis = redis
        self._epoch = ""
        self._position = 0
        self._recent: list[Append] = []
        self._kept = sized(KEPT)
        self._moved = asyncio.Event()
        self._retry_redis_at = 0.0
        self._trusted = True
        self.redis_ok = True
        self.on_appends: Callable[[list[Append]], None] = lambda appends: None
        # Called when appends may have been passed over, or taken back by a restore.
        self.on_new_history: Callable[[], None] = lambda: None

    @property
    def position(self) -> int:
        return self._position

    async def find_head(self) -> None:
        """Start from the newest append, unless this is still the history that we were reading."""
        [(epoch, head)] = await self._database.read(f"SELECT feed_epoch(), {HEAD}")
        if epoch != self._epoch or head < self._position:
            self._epoch, self._position, self._recent = epoch, head, []
            self._wake()
            self.on_new_history()

    async def run(self) -> None:
        await self.find_head()
        while True:
            if not await self._take_from_redis():
                await self._take_from_postgres()

    async def after(self, epoch: str, position: int) -> list[Append]:
        """The next appends, as soon as there are any."""
        while epoch == self._epoch and position >= self._position:
            await self._moved.wait()
        if epoch != self._epoch:
            raise HistoryChanged
        start = len(self._recent) - (self._position - position)
        if start >= 0:
            return self._recent[start : start + PAGE]
        return await self.read(epoch, position)

    async def _take_from_redis(self) -> bool:
        """False after silence or an error: then only Postgres can tell what there is."""
        if time.monotonic() < self._retry_redis_at:
            await asyncio.sleep(POLL_WITHOUT_REDIS_S)
            return False
        epoch = self._epoch
        try:
            streams: Any = await self._redis.xread({redis_key(epoch): self._position}, 16, SILENCE_MS)
            entries = [entry for _, found in streams for _, entry in found]
            authentic = all(self._authenticator.is_authentic(epoch, entry) for entry in entries)
            batches = [decode_appends(entry[b"appends"]) for entry in entries if authentic]
        except Exception as error:
            if self.redis_ok:
                log.warning("Redis cannot be read, so the feed comes from Postgres", exc_info=error)
            self.redis_ok, self._retry_redis_at = False, time.monotonic() + REDIS_RETRY_S
            return False
        if not self.redis_ok:
            log.info("Redis is back")
            self.redis_ok = True
        if not entries:
            return False
        if self._trusted and not authentic:
            log.warning(
                "Redis has an entry that is forged, or made with another signing key, so the feed comes from Postgres"
            )
        self._trusted, position = authentic, self._position
        if authentic and all(map(self._take, batches)):
            return True
        await self._take_from_postgres()
        if self._position == position:
            # An entry under an id beyond the feed's head is given again at once, as often as Redis is asked.
            await asyncio.sleep(POLL_WITHOUT_REDIS_S)
        return True

    async def _take_from_postgres(self) -> None:
        while True:
            appends = await self.read(self._epoch, self._position)
            if appends and not self._take(appends):
                raise HistoryChanged
            if len(appends) < PAGE:
                return

    def _take(self, appends: list[Append]) -> bool:
        """Keep those that are new, if they follow on without a gap."""
        new = [append for append in appends if append.position > self._position]
        if not new or any(append.position != n for n, append in enumerate(new, self._position + 1)):
            return False
        self._position = new[-1].position
        self._recent += new
        if len(self._recent) > 2 * self._kept:
            del self._recent[: -self._kept]
        self._wake()
        self.on_appends(new)
        return True

    def _wake(self) -> None:
        self._moved.set()
        self._moved.clear()
