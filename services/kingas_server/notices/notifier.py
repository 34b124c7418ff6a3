"""Turning the feed into notices, a step at a time.

A step looks at each table once, however many moves it has had. A table that has already moved beyond the step
is not even folded: its turn is left to the step that gets there.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from kingas_client.wire.notices import Notice
from kingas_domain.feed import PAGE, Append, FeedEvent
from kingas_projections.tasks import stop_tasks
from kingas_server.notices import storing
from kingas_server.notices.occasions.partijas import MOVES, turn_at
from kingas_server.notices.occasions.telling import Occasions, unless_unreadable
from kingas_server.notices.reading import decode_notice
from kingas_server.notices.storing import NotifierPosition, Request
from kingas_server.tables.partijas import Partijas
from kingas_store.database import Connection, Database, deadline
from kingas_store.feed_reader import FeedReader

# The pause between steps grows with the load, so that a step's statements are shared by many moves.
SHORTEST_STEP_S = 0.02
LONGEST_STEP_S = 0.2
IDLE_STEP_S = 0.5
LOCK_POLL_S = 1.0
EXPIRE_EVERY_S = 60.0
MOST_REQUESTS_AT_ONCE = 100

# The table's oid gives each install a lock of its own.
_LOCK = "SELECT pg_try_advisory_lock('notice_progress'::regclass::oid::bigint)"
_TURNS_TOLD = """
    SELECT wanted, (SELECT body FROM notices WHERE turn_at = wanted LIMIT 1) FROM unnest(%s::text[]) AS wanted
"""


@dataclass
class _Step:
    notices: list[Notice] = field(default_factory=list)
    # The partijas whose stored `your_turn` is no longer true.
    turns_over: list[str] = field(default_factory=list)


class Notifier:
    """One process at a time does the work."""

    def __init__(
        self, database: Database, feed: FeedReader, partijas: Partijas, occasions: Sequence[Occasions]
    ) -> None:
        self._database = database
        self._feed = feed
        self._partijas = partijas
        self._occasions = occasions

    async def run(self, deliver: Callable[[asyncio.Event], Awaitable[None]]) -> None:
        """`deliver` runs for as long as this process leads. Its event is set after each step that caught up."""
        # The timeout ends the session of a frozen process, and so frees the lock for another.
        async with await self._database.connect("SET idle_session_timeout = '5s'") as connection:
            while not await _holds_lock(connection):
                await asyncio.sleep(LOCK_POLL_S)
            stepped = asyncio.Event()
            jobs = (_keep_lock(connection), self._lead(stepped), deliver(stepped))
            tasks = [asyncio.ensure_future(job) for job in jobs]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                done.pop().result()
            finally:
                await stop_tasks(tasks)

    async def _lead(self, stepped: asyncio.Event) -> None:
        database, clock = self._database, asyncio.get_running_loop().time
        progress, expire_at = await storing.resume(database), 0.0
        while True:
            appends = await self._next_appends(progress)
            requests = await storing.requests(database, MOST_REQUESTS_AT_ONCE)
            if appends or requests:
                step = await self._work_out(appends, requests)
                position = appends[-1].position if appends else progress.position
                progress = await storing.store(
                    database, progress, position, step.notices, step.turns_over, [it.id for it in requests]
                )
            if clock() > expire_at and await storing.expire(database):
                expire_at = clock() + EXPIRE_EVERY_S
            if len(appends) < PAGE:
                stepped.set()
                await asyncio.sleep(min(LONGEST_STEP_S, SHORTEST_STEP_S + 0.002 * len(appends)))

    async def _next_appends(self, progress: NotifierPosition) -> list[Append]:
        """Empty after a silence. Only the wait has a time limit: a read of the backlog may take longer."""
        if self._feed.position <= progress.position:
            try:
                return await asyncio.wait_for(
                    self._feed.after(progress.epoch, progress.position), IDLE_STEP_S
                )
            except TimeoutError:
                return []
        return await self._feed.after(progress.epoch, progress.position)

    async def _work_out(self, appends: list[Append], requests: list[Request]) -> _Step:
        step = _Step([decode_notice(it.notice) for it in requests if it.notice])
        by_kind: dict[str, dict[str, list[FeedEvent]]] = defaultdict(lambda: defaultdict(list))
        for append in appends:
            by_kind[append.kind][append.stream] += append.events
        for occasions in self._occasions:
            for stream, events in by_kind[occasions.kind].items():
                with unless_unreadable(stream):
                    step.notices += await occasions.news(stream, events)
        asked = {partija for it in requests for partija in it.partijas}
        if tables := {partija: list[FeedEvent]() for partija in asked} | by_kind["partija"]:
            heads = await self._partijas.loader.last_seqs(list(tables))
            for partija, told in await self._database.read(_TURNS_TOLD, [list(tables)]):
                with unless_unreadable(partija):
                    await self._visit(
                        step, partija, tables[partija], heads[partija], told, again=partija in asked
                    )
        return step

    async def _visit(
        self, step: _Step, partija: str, events: list[FeedEvent], seq: int, told: str | None, *, again: bool
    ) -> None:
        """`seq` is the table's head in Postgres, and `told` its stored `your_turn`, if any."""
        if events and seq > events[-1].seq:
            if told and (again or any(event.type in MOVES for event in events)):
                step.turns_over.append(partija)
            return
        table = await self._partijas.after(partija, events)
        turn = turn_at(table.state, table.at)
        if told and turn and not again:
            before = decode_notice(told)
            if (before.turn, before.deadline) == (turn.turn, turn.deadline):
                return
        if told:
            step.turns_over.append(partija)
        if turn:
            step.notices.append(turn)


async def _holds_lock(connection: Connection) -> bool:
    with deadline(connection):
        return await connection.fetch(_LOCK) == [(True,)]


async def _keep_lock(connection: Connection) -> None:
    while True:
        await asyncio.sleep(LOCK_POLL_S)
        with deadline(connection):
            await connection.fetch("SELECT 1")
