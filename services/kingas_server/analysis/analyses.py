"""The analysis of a scored deal: made once, and then kept."""

import asyncio
import logging

from msgspec.json import decode, encode

from kingas_domain.analysis.records import analyse_deal, load_core
from kingas_domain.analysis.results import METHOD, Analysis
from kingas_domain.analysis.transcript import transcripts
from kingas_domain.errors import WrongMoment
from kingas_domain.partija.state import Partija
from kingas_server.core.callers import Caller
from kingas_server.core.shielding import shielded
from kingas_server.core.worker_process import LOWEST_PRIORITY
from kingas_server.core.workers import Caps, Workers
from kingas_server.tables.partijas import Partijas
from kingas_store.database import Database
from kingas_store.errors import Unavailable

log = logging.getLogger("kingas.node")

# A node that has just started is busy with the players who come back.
COMPILE_AFTER_S = 5
# The solver has processes apart, since compiling it would keep a file or an export waiting for half a minute.
SOLVING = Caps(memory_mb=1024, seconds=300, niceness=LOWEST_PRIORITY)


class Analyses:
    def __init__(self, database: Database, partijas: Partijas, solvers: Workers) -> None:
        self._database = database
        self._partijas = partijas
        self._solvers = solvers
        self._running: dict[tuple[str, int], asyncio.Task[Analysis]] = {}

    async def prepare(self) -> None:
        """Compile the solver, so that the first analysis after an install need not wait for that. Never returns."""
        await asyncio.sleep(COMPILE_AFTER_S)
        try:
            await self._solvers.run(load_core)
        except Unavailable:
            pass  # The node is stopping, or the process has died and that is logged.
        except Exception as error:
            log.warning("The solver was not compiled ahead of the first analysis", exc_info=error)
        self._solvers.retire_idle()
        await asyncio.Future()

    async def of_deal(self, caller: Caller, partija: str, number: int) -> Analysis:
        state = (await self._partijas.readable(caller, partija)).state
        if number > len(state.played):
            raise WrongMoment("not_scored", f"Deal {number} has not been scored.")
        query = "SELECT body FROM analyses WHERE partija = %s AND deal = %s AND method = %s"
        if kept := await self._database.read(query, [state.id, number, METHOD]):
            return decode(kept[0][0], type=Analysis)
        task = self._running.get((state.id, number)) or self._start(state, number)
        # Others may be waiting for it too, and a client that gave up will find it kept.
        return await shielded(task)

    def _start(self, state: Partija, number: int) -> asyncio.Task[Analysis]:
        task = self._running[state.id, number] = asyncio.create_task(self._make(state, number))
        task.add_done_callback(lambda _: self._running.pop((state.id, number)))
        return task

    async def _make(self, state: Partija, number: int) -> Analysis:
        deals = transcripts(await self._partijas.loader.history(state.id), state.terms.rules)
        analysis = await self._solvers.run(analyse_deal, deals[number - 1])
        keep = "INSERT INTO analyses VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING"
        await self._database.read(keep, [state.id, number, METHOD, encode(analysis).decode()])
        return analysis
