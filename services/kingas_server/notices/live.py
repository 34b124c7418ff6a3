"""Notices as they come. A process asks Postgres who has new ones, and only those streams read."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator

from msgspec.json import encode

from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.live.hub import Hub, Listener, Quota
from kingas_server.notices.reading import Notices, reader_of
from kingas_store.database import Database

# No stream has this id. The hub counts the listeners under it, and tells them of revocations and heartbeats.
NOTICES = "notices"
NEWS_POLL_S = 0.05
BACKLOG_NOTICES = 200

_NEWS = "SELECT last_id, ARRAY(SELECT reader FROM notices WHERE id + 0 > %s::bigint) FROM notice_progress"


class NoticeStreams:
    def __init__(self, database: Database, hub: Hub, notices: Notices) -> None:
        self._notices = notices
        self._database = database
        self._hub = hub
        self._listeners: dict[str, set[Listener]] = defaultdict(set)

    async def run(self) -> None:
        seen = None
        while True:
            if self._listeners:
                [(last_id, readers)] = await self._database.read(_NEWS, [seen])
                # With nothing to compare with, any of them may have news.
                for reader in self._listeners if seen is None else readers:
                    for listener in self._listeners.get(reader, ()):
                        listener.woken.set()
                seen = last_id
            else:
                seen = None
            await asyncio.sleep(NEWS_POLL_S)

    async def follow(self, caller: Caller, after: str | None) -> AsyncGenerator[bytes, None]:
        """Chunks of Server-Sent Events. Any refusal comes before the first."""
        reader, preface = reader_of(caller).reader, b"retry: 1000\n\n"
        # Listening starts before the read, so that no notice can fall between the two.
        with self._hub.listen(NOTICES, caller, Quota(caller.id)) as (_, listener):
            self._listeners[reader].add(listener)
            try:
                while not listener.closed:
                    listener.woken.clear()
                    page = await self._notices.page(caller, Paging(after, BACKLOG_NOTICES))
                    after, chunk, preface = page.cursor, preface, b""
                    for notice in page.items:
                        chunk += b"event: notice\nid: %b\ndata: %b\n\n" % (notice.id.encode(), encode(notice))
                    if listener.heartbeat_due:
                        # The id keeps the cursor of a quiet reader from expiring.
                        listener.heartbeat_due = False
                        chunk += b": heartbeat\nid: %b\n\n" % after.encode()
                    if chunk:
                        yield chunk
                    if page.next is None:
                        await listener.woken.wait()
            finally:
                self._listeners[reader].remove(listener)
                if not self._listeners[reader]:
                    del self._listeners[reader]
