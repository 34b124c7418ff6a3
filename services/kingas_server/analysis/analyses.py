"""The analysis of a scored deal: made once, and then kept."""

import asyncio
from collections import Counter

from msgspec.json import decode, encode

from kingas_domain.analysis.records import analyse_deal
from kingas_domain.analysis.results import METHOD, Analysis
from kingas_domain.analysis.transcript import transcripts
from kingas_domain.errors import WrongMoment
from kingas_domain.partija.state import Partija
from kingas_server.analysis.pool import AnalysisPool
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Throttled
from kingas_server.tables.partijas import Partijas, readable
from kingas_store.database import Database
from kingas_store.shares import aside

# A whole partija may be asked for at once, but nobody can fill the pool's queue alone.
MOST_FOR_A_CALLER = 12


class Analyses:
    def __init__(self, database: Database, partijas: Partijas, pool: AnalysisPool) -> None:
        self._database = database
        self._partijas = partijas
        self._pool = pool
        self._running: dict[tuple[str, int], asyncio.Task[Analysis]] = {}
        self._started_by: Counter[str] = Counter()

    async def of_deal(self, caller: Caller, partija: str, number: int) -> Analysis:
        state = (await readable(self._partijas, caller, partija)).state
        if number > len(state.played):
            raise WrongMoment("not_scored", f"Deal {number} has not been scored.")
        query = "SELECT body FROM analyses WHERE partija = %s AND deal = %s AND method = %s"
        if kept := await self._database.read(query, [state.id, number, METHOD]):
            return decode(kept[0][0], type=Analysis)
        task = self._running.get((state.id, number)) or self._start(caller, state, number)
        # Others may be waiting for it too, and a client that gave up will find it kept.
        return await asyncio.shield(task)

    def _start(self, caller: Caller, state: Partija, number: int) -> asyncio.Task[Analysis]:
        if self._started_by[caller.id] >= MOST_FOR_A_CALLER:
            detail = f"You are already waiting for {MOST_FOR_A_CALLER} analyses."
            raise Throttled("rate_limited", detail, retry_after_s=1)

        def done(task: asyncio.Task[Analysis]) -> None:
            del self._running[state.id, number]
            self._started_by -= Counter([caller.id])

        self._started_by[caller.id] += 1
        task = self._running[state.id, number] = asyncio.create_task(self._make(state, number))
        task.add_done_callback(done)
        return task

    async def _make(self, state: Partija, number: int) -> Analysis:
        log = await self._partijas.loader.history(state.id)
        deals = await aside(transcripts, log, state.terms.rules)
        analysis = await self._pool.run(analyse_deal, deals[number - 1])
        keep = "INSERT INTO analyses VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING"
        await self._database.read(keep, [state.id, number, METHOD, encode(analysis).decode()])
        return analysis
