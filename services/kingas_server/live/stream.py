"""One client's Server-Sent Events: every event after a cursor, and a view whenever it has caught up."""

from collections.abc import AsyncGenerator

from msgspec.json import encode

from kingas_domain.partija.view import view_of
from kingas_server.accounts.callers import Caller, may_read, require_reader
from kingas_server.live.events import read_shown
from kingas_server.live.hub import Channel
from kingas_server.node import Node
from kingas_store.streams import Table

BACKLOG_PAGE = 50


async def follow(
    node: Node, partija: str, caller: Caller, after: int, counted_as: str
) -> AsyncGenerator[bytes, None]:
    """Chunks of the stream. Any refusal comes before the first."""
    # Listening starts before the read, so that no append can fall between the two.
    with node.hub.listen(partija, caller, counted_as) as (channel, listener):
        fresh = await node.tables.current(partija)
        require_reader(caller, fresh.state)
        channel.offer(fresh)
        # A cursor from beyond the head is one from before a restore.
        cursor, viewed = min(after, fresh.head.seq), 0
        yield b"retry: 1000\n\n"

        while not listener.closed and (table := channel.table) and may_read(caller, table.state):
            listener.woken.clear()
            head, seat = table.head, table.state.seat_of(caller.id)
            if channel.must_reach > head.seq:
                wanted, fresh = channel.must_reach, await node.tables.current(partija)
                if fresh.head.seq < wanted:
                    return
                channel.offer(fresh)
            elif viewed < head.seq:
                chunk, cursor = await _next_events(node, channel, table, cursor, seat)
                if cursor == head.seq:
                    names, viewed = await node.directory.names(table.state.players), cursor
                    chunk += b"event: view\ndata: %b\n\n" % encode(view_of(table.state, head, names, seat))
                elif not chunk:
                    return
                yield chunk
            elif listener.heartbeat_due:
                listener.heartbeat_due = False
                yield b": heartbeat\n\n"
            else:
                await listener.woken.wait()


async def _next_events(
    node: Node, channel: Channel, table: Table, cursor: int, seat: int | None
) -> tuple[bytes, int]:
    """Some events after a cursor, and the cursor after them. Apart, so that a waiting stream holds only the bytes."""
    events = channel.since(cursor) if cursor < table.head.seq else []
    if events is None:
        events = await read_shown(
            node.log, table.state.id, cursor, min(table.head.seq, cursor + BACKLOG_PAGE)
        )
    parts = [b"event: event\nid: %d\ndata: %b\n\n" % (event.seq, event.to(seat)) for event in events]
    return b"".join(parts), events[-1].seq if events else cursor
