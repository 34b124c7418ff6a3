"""One client's Server-Sent Events: every event after a cursor, and a view whenever it has caught up."""

from collections.abc import AsyncGenerator

from msgspec.json import encode

from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import view_of
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.callers import Caller
from kingas_server.live.events import read_visible
from kingas_server.live.hub import Channel, Hub
from kingas_server.tables.partijas import Partijas, readable
from kingas_store.loader import Snapshot
from kingas_store.log import Log

BACKLOG_PAGE = 50


async def follow(
    hub: Hub,
    partijas: Partijas,
    log: Log,
    identities: Identities,
    partija: str,
    caller: Caller,
    after: int,
    counted_as: str,
) -> AsyncGenerator[bytes, None]:
    """Chunks of the stream. Any refusal comes before the first."""
    # Listening starts before the read, so that no append can fall between the two.
    with hub.listen(partija, caller, counted_as) as (channel, listener):
        fresh = await readable(partijas, caller, partija)
        club = await partijas.club_of(partija)
        channel.offer(fresh)
        # A cursor from beyond the head is one from before a restore.
        cursor, viewed = min(after, fresh.head.seq), 0
        yield b"retry: 1000\n\n"

        while not listener.closed and (table := channel.table) and policy.may_read(caller, table.state, club):
            listener.woken.clear()
            head, seat = table.head, table.state.seat_of(caller.id)
            if channel.must_reach > head.seq:
                wanted, fresh = channel.must_reach, await partijas.current(partija)
                if fresh.head.seq < wanted:
                    return
                channel.offer(fresh)
            elif viewed < head.seq:
                chunk, cursor = await _next_events(log, channel, table, cursor, seat)
                if cursor == head.seq:
                    names, viewed = await identities.names(table.state.players), cursor
                    chunk += b"event: view\ndata: %b\n\n" % encode(view_of(table.state, head, names, seat))
                elif not chunk:
                    return
                yield chunk
            elif listener.heartbeat_due:
                listener.heartbeat_due = False
                if not policy.may_read(caller, table.state):
                    # An onlooker who has left the club must not follow its table for long.
                    club = await partijas.club_of(partija)
                yield b": heartbeat\n\n"
            else:
                await listener.woken.wait()


async def _next_events(
    log: Log, channel: Channel, table: Snapshot[Partija], cursor: int, seat: int | None
) -> tuple[bytes, int]:
    """Some events after a cursor, and the cursor after them. Its locals are gone when a slow client is waited for."""
    events = channel.since(cursor) if cursor < table.head.seq else []
    if events is None:
        events = await read_visible(log, table.state.id, cursor, min(table.head.seq, cursor + BACKLOG_PAGE))
    parts = [b"event: event\nid: %d\ndata: %b\n\n" % (event.seq, event.to(seat)) for event in events]
    return b"".join(parts), events[-1].seq if events else cursor
