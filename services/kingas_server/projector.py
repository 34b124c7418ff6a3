"""A process that runs projections and nothing else. It needs only Postgres: no Redis, and no key."""

import asyncio
import logging
from collections.abc import Collection

from kingas_projections.claims import claim
from kingas_projections.registry import PROJECTIONS
from kingas_projections.runner import Runner
from kingas_server.core.jobs import keep_running
from kingas_store.database import Database, deadline
from kingas_store.feed import StoredFeed

log = logging.getLogger("kingas.projections")

# Nothing wakes this process, so it asks Postgres.
ROUND_EVERY_S = 0.025
CLAIM_EVERY_S = 0.5


class Projector:
    """Of several that are given the same projection, one runs it and the others wait to take over."""

    def __init__(self, database: Database, names: Collection[str]) -> None:
        self._database = database
        self._names = names
        self._held: set[str] = set()
        self._runner = Runner(
            database,
            StoredFeed(database),
            [PROJECTIONS[name] for name in names],
            is_ours=lambda name, _: name in self._held,
            poll_s=ROUND_EVERY_S,
        )

    async def run(self) -> None:
        await asyncio.gather(
            keep_running("projections' claim", self._hold_claims),
            keep_running("projection runner", self._runner.run),
        )

    async def _hold_claims(self) -> None:
        # The timeout ends the session of a frozen process, and so gives its projections back.
        async with await self._database.connect("SET idle_session_timeout = '3s'") as connection:
            try:
                while True:
                    with deadline(connection):
                        won = await claim(connection, [it for it in self._names if it not in self._held])
                    if won:
                        self._held |= won
                        log.info("This process now runs the projections: %s", ", ".join(sorted(won)))
                    await asyncio.sleep(CLAIM_EVERY_S)
            finally:
                self._held.clear()
