"""Keeping a projection up with the feed."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from kingas_domain.feed import PAGE, Append
from kingas_projections.ports import Database, LiveFeed
from kingas_projections.progress import FEED_HEAD
from kingas_projections.projection import Projection, Stuck, apply_all

log = logging.getLogger("kingas.projections")

# Waiting between steps turns thousands of appends a second into a few transactions.
PAUSE_S = 0.1
BUSY_PAUSE_S = 0.2
BUSY = 100
RETRY_STOPPED_S = 2.0
UNATTENDED_S = 2.0

_CHECKPOINT = "SELECT feed_epoch(), position, stopped FROM checkpoints WHERE projection = %s"
_BEHIND = f"""
    SELECT position FROM checkpoints
    WHERE projection = %s AND stopped IS NULL AND position < {FEED_HEAD}
"""
_MOVE = """
    UPDATE checkpoints SET position = %s, stopped = NULL
    WHERE projection = %s AND position = %s AND feed_epoch() = %s RETURNING 1
"""
_STOP = """
    UPDATE checkpoints SET stopped = %(why)s
    WHERE projection = %(name)s AND position = %(position)s AND feed_epoch() = %(epoch)s
        AND stopped IS DISTINCT FROM %(why)s RETURNING 1
"""


class Runner:
    """Runs while `active` is set. That only saves work: the checkpoint is what makes two runners safe."""

    def __init__(
        self, database: Database, feed: LiveFeed, projection: Projection, active: asyncio.Event
    ) -> None:
        self._database = database
        self._feed = feed
        self._projection = projection
        self._active = active

    async def run(self) -> None:
        """Returns when it must start again from the stored checkpoint."""
        standing_in = await self._wait_for_turn()
        [(epoch, position, stopped)] = await self._database.read(_CHECKPOINT, [self._projection.name])
        if stopped:
            # The reader would give its copy again, which may be from before a repair, or Redis's own fault.
            appends = await self._feed.read(epoch, position, most=1)
            if appends:
                await self._apply(epoch, appends)
                return
        while standing_in or self._active.is_set():
            appends = await self._feed.after(epoch, position)
            if not appends or not await self._apply(epoch, appends):
                return
            position = appends[-1].position
            if len(appends) < PAGE:
                await asyncio.sleep(BUSY_PAUSE_S if len(appends) > BUSY else PAUSE_S)

    async def _wait_for_turn(self) -> bool:
        """True if the projection is left behind, as by an active node of a release that does not know it.

        This runner then stands in, until another one moves the checkpoint first.
        """
        behind = None
        while not self._active.is_set():
            was, behind = behind, await self._database.read(_BEHIND, [self._projection.name])
            if behind and behind == was:
                return True
            with suppress(TimeoutError):
                await asyncio.wait_for(self._active.wait(), UNATTENDED_S)
        return False

    async def _apply(self, epoch: str, appends: list[Append]) -> bool:
        try:
            return await apply_all(self._database, appends, partial(self._commit, epoch))
        except Stuck as stuck:
            await self._stop(epoch, stuck)
            return False

    async def _commit(self, epoch: str, appends: list[Append]) -> bool:
        """False if another node or a rebuild has moved the checkpoint, or the history has changed."""
        placed = self._projection.select(appends)
        move = [appends[-1].position, self._projection.name, appends[0].position - 1, epoch]
        async with self._database.transaction() if placed else self._database.connection() as connection:
            if not await connection.fetch(_MOVE, move):
                return False
            if placed:
                await self._projection.apply(connection, placed)
        return True

    async def _stop(self, epoch: str, stuck: Stuck) -> None:
        name, why = self._projection.name, str(stuck)
        mark = {"why": why, "name": name, "position": stuck.position - 1, "epoch": epoch}
        if await self._database.read(_STOP, mark):
            log.error("The %s projection has stopped: it %s", name, why, exc_info=stuck.__cause__)
        await asyncio.sleep(RETRY_STOPPED_S)
