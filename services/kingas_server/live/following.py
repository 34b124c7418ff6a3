"""Following one table: every event after a cursor, and a view whenever the reader has caught up."""

from collections.abc import AsyncGenerator, Callable, Sequence
from typing import Any, TypeVar

from msgspec import Raw

from kingas_client.wire.common import Page
from kingas_client.wire.tables import Ticket
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View
from kingas_server import policy
from kingas_server.accounts.identities import ticket_for
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging, in_parts
from kingas_server.live.arrivals import Arrivals
from kingas_server.live.events import VisibleEvent, read_visible
from kingas_server.live.hub import Channel, Hub, Quota
from kingas_server.tables.partijas import Partijas
from kingas_store.loader import Snapshot
from kingas_store.log import Log

BACKLOG_PAGE = 50

T = TypeVar("T")
# Turns events, the reader's seat and perhaps a view into what the transport sends.
Render = Callable[[Sequence[VisibleEvent], int | None, View | None], T]


class Following:
    def __init__(self, hub: Hub, partijas: Partijas, log: Log) -> None:
        self._hub = hub
        self._partijas = partijas
        self._log = log
        self._arrivals = Arrivals(partijas)

    @in_parts
    async def list_events(self, caller: Caller, partija: str, paging: Paging) -> Page[Any]:
        current, after = await self._partijas.readable(caller, partija), paging.number()
        upto, seat = min(current.head.seq, after + paging.limit), policy.tables.seat_of(caller, current.state)
        events = await read_visible(self._log, partija, after, upto) if after < upto else []
        return Page([Raw(event.to(seat)) for event in events], str(upto) if upto < current.head.seq else None)

    async def create_ticket(self, caller: Caller, partija: str) -> Ticket:
        await self._partijas.readable(caller, partija)
        return Ticket(ticket_for(caller, partija))

    async def follow(
        self,
        caller: Caller,
        partija: str,
        after: int,
        quota: Quota,
        render: Render[T],
    ) -> AsyncGenerator[T, None]:
        """Any refusal comes before the first item. That one, and each heartbeat, is rendered from nothing."""
        # Listening starts before the read, so that no append can fall between the two.
        with self._hub.listen(partija, caller, quota) as (channel, listener):
            fresh = await self._arrivals.current(partija)
            await self._partijas.require_readable(caller, fresh.state)
            club, reader = (
                await self._partijas.club_of(partija),
                await self._partijas.reader(caller, fresh.state),
            )
            channel.offer(fresh)
            # A cursor from beyond the head is one from before a restore.
            cursor, viewed = min(after, fresh.head.seq), 0
            yield render((), None, None)

            while (
                not listener.closed
                and (table := channel.table)
                and policy.tables.may_read(reader, table.state, club)
            ):
                listener.woken.clear()
                if channel.must_reach > table.head.seq:
                    wanted, fresh = channel.must_reach, await self._partijas.current(partija)
                    if fresh.head.seq < wanted:
                        return
                    channel.offer(fresh)
                elif viewed < table.head.seq:
                    events = await _next_events(self._log, channel, table, cursor)
                    cursor, view = events[-1].seq if events else cursor, None
                    if cursor == table.head.seq:
                        viewed, view = cursor, await self._partijas.view_for(caller, table)
                    elif not events:
                        return
                    rendered = render(events, policy.tables.seat_of(caller, table.state), view)
                    # While a slow client is waited for, only what it is being sent should stay in memory.
                    del events, view
                    yield rendered
                elif listener.heartbeat_due:
                    listener.heartbeat_due = False
                    if not policy.tables.may_read(caller, table.state):
                        # An onlooker who has left the club must not follow its table for long.
                        club, reader = (
                            await self._partijas.club_of(partija),
                            await self._partijas.reader(caller, table.state),
                        )
                    yield render((), None, None)
                else:
                    await listener.woken.wait()


async def _next_events(
    log: Log, channel: Channel, table: Snapshot[Partija], cursor: int
) -> list[VisibleEvent]:
    events = channel.since(cursor) if cursor < table.head.seq else []
    if events is None:
        return await read_visible(log, table.state.id, cursor, min(table.head.seq, cursor + BACKLOG_PAGE))
    return events
