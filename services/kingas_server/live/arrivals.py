"""Reading the tables that followers arrive at. After a restart they come by the thousand, and share their reads."""

import asyncio
from contextvars import Context

from kingas_domain.partija.state import Partija
from kingas_server.core.shielding import shielded
from kingas_server.tables.partijas import Partijas
from kingas_store.database import lane
from kingas_store.loader import Snapshot


class Arrivals:
    """One read runs at a time, and the next takes all the tables that were asked for meanwhile."""

    def __init__(self, partijas: Partijas) -> None:
        self._partijas = partijas
        self._reading = asyncio.Lock()
        self._wanted: set[str] = set()
        self._next: asyncio.Task[dict[str, Snapshot[Partija]]] | None = None

    async def current(self, partija: str) -> Snapshot[Partija]:
        """The read begins after the call, so the table is as new as if it had been read alone."""
        self._wanted.add(partija)
        if self._next is None:
            # It must not run on the account of whoever came first.
            self._next = asyncio.create_task(self._read(), context=Context())
        return (await shielded(self._next)).get(partija) or await self._partijas.current(partija)

    async def _read(self) -> dict[str, Snapshot[Partija]]:
        lane.set("requests")
        async with self._reading:
            wanted, self._wanted, self._next = self._wanted, set(), None
            tables = await self._partijas.current_of_many(wanted)
            await self._partijas.learn_names(table.state for table in tables.values())
            return tables
