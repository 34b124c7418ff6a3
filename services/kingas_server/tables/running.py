"""The limit on the tables that one caller has opened, and that are still open or in play."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from kingas_domain.errors import WrongMoment
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.tables.partijas import Partijas
from kingas_store.database import OUTAGES, Database
from kingas_store.idempotency import IdempotencyKey, earlier_append

_COUNT = "SELECT count(*) FROM running_tables WHERE opener = %s"


class RunningTables:
    """A table that ends costs nothing here: ended ones are sorted out only when their opener reaches the limit."""

    def __init__(self, database: Database, partijas: Partijas, for_a_player: int) -> None:
        self._partijas = partijas
        self._database = database
        self._for_a_player = for_a_player
        self._opening: Counter[str] = Counter()

    @asynccontextmanager
    async def room_for(self, caller: Caller, partija: str, key: IdempotencyKey | None) -> AsyncIterator[None]:
        """Around the opening of a table. A repeat of an earlier opening needs no room."""
        if not self._for_a_player or (key and await earlier_append(self._database, key)):
            yield
            return
        most, opener = policy.tables.most_running_tables(caller, self._for_a_player), caller.actor
        # Those that this process is still opening count too, or a burst of requests would all find room.
        room = most - self._opening[opener]
        self._opening[opener] += 1
        try:
            if await self._count(opener) >= room:
                await self._forget_ended(opener)
                if await self._count(opener) >= room:
                    raise WrongMoment(
                        "too_many",
                        f"{most} tables that you opened are open or in play. Cancel or end one first.",
                    )
            yield
            # The table exists by now, and a client that heard of a failure would open another.
            with suppress(*OUTAGES):
                await self._database.read(
                    "INSERT INTO running_tables VALUES (%s, %s) ON CONFLICT DO NOTHING", [opener, partija]
                )
        finally:
            self._opening[opener] -= 1
            if not self._opening[opener]:
                del self._opening[opener]

    async def _count(self, opener: str) -> int:
        [(count,)] = await self._database.read(_COUNT, [opener])
        return int(count)

    async def _forget_ended(self, opener: str) -> None:
        rows = await self._database.read("SELECT partija FROM running_tables WHERE opener = %s", [opener])
        # A partija is due at some time for as long as it is open or in play.
        running = await self._partijas.ever_due([partija for (partija,) in rows])
        ended = [partija for (partija,) in rows if partija not in running]
        await self._database.read(
            "DELETE FROM running_tables WHERE opener = %s AND partija = ANY(%s)", [opener, ended]
        )
