"""The feed as Postgres stores it and Redis carries it."""

from typing import Any

from msgspec import MsgspecError
from msgspec.json import Decoder
from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.connection import parse_url

from kingas_domain.feed import PAGE, Append
from kingas_store.database import Database

decode_appends = Decoder(list[Append]).decode

# The last position. For max(), a planner that believes the feed to be short would read all of it.
HEAD = "coalesce((SELECT position FROM feed ORDER BY position DESC LIMIT 1), 0)"
# The JSON that `decode_appends` reads, over rows named `placed` that are shaped like those of `feed`.
APPENDS_JSON = """
    convert_to(concat('[', string_agg(concat('[', placed.position, ',"', placed.stream, '",[', (
        SELECT string_agg(envelope(hash, body), ',' ORDER BY seq) FROM events
        WHERE stream = placed.stream AND seq BETWEEN placed.first_seq AND placed.last_seq
    ), '],"', (SELECT kind FROM streams WHERE id = placed.stream), '"]'), ',' ORDER BY placed.position), ']'), 'UTF8')
"""
_READ = f"""
    SELECT feed_epoch(), {APPENDS_JSON}
    FROM (SELECT * FROM feed WHERE position > %s ORDER BY position LIMIT %s) AS placed
"""
_NEXT = "SELECT position, stream FROM feed WHERE position > %s ORDER BY position LIMIT 1"


class HistoryChanged(Exception):
    """Postgres was restarted or restored: positions read before may mean other appends now."""


class StoredFeed:
    """The feed as far as it is in Postgres."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, epoch: str, position: int, most: int = PAGE) -> list[Append]:
        """An append that cannot be read comes without events: it stops the projections, but not the feed."""
        [(current, payload)] = await self._database.read(_READ, [position, most])
        if current != epoch:
            raise HistoryChanged
        try:
            return decode_appends(payload)
        except MsgspecError:
            if most == 1:
                [(unreadable, stream)] = await self._database.read(_NEXT, [position])
                return [Append(unreadable, stream, ())]
        half = most // 2
        first = await self.read(epoch, position, half)
        if len(first) < half:
            return first
        return first + await self.read(epoch, first[-1].position, most - half)


def redis_key(epoch: str) -> str:
    return f"kingas:feed:{epoch}"


def redis_client(url: str) -> Redis:
    timeouts = {"socket_timeout": 0.75, "socket_connect_timeout": 0.5}
    # These decide the shape of XREAD's answer, so the URL has no say in them. A pool made so never retries.
    shape = {"protocol": 2, "decode_responses": False, "legacy_responses": True}
    options: dict[str, Any] = {**timeouts, **parse_url(url), **shape}
    return Redis.from_pool(ConnectionPool(**options))
