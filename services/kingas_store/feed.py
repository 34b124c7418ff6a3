"""The feed as Postgres stores it and Redis carries it."""

from msgspec import MsgspecError
from msgspec.json import Decoder
from redis.asyncio import Redis

from kingas_domain.feed import PAGE, Append
from kingas_store.database import Connection, Database

decode_appends = Decoder(list[Append]).decode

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


async def _read(connection: Connection, epoch: str, after: int, most: int = PAGE) -> list[Append]:
    """An append that cannot be read comes without events: it stops the projections, but not the feed."""
    [(current, payload)] = await connection.fetch(_READ, [after, most])
    if current != epoch:
        raise HistoryChanged
    try:
        return decode_appends(payload)
    except MsgspecError:
        if most == 1:
            [(position, stream)] = await connection.fetch(_NEXT, [after])
            return [Append(position, stream, ())]
    half = most // 2
    first = await _read(connection, epoch, after, half)
    if len(first) < half:
        return first
    return first + await _read(connection, epoch, first[-1].position, most - half)


class StoredFeed:
    """The feed as far as it is in Postgres."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, epoch: str, position: int, most: int = PAGE) -> list[Append]:
        async with self._database.connection() as connection:
            return await _read(connection, epoch, position, most)


def redis_key(epoch: str) -> str:
    return f"kingas:feed:{epoch}"


def redis_client(url: str) -> Redis:
    # The shape of XREAD's answer depends on the protocol, and from_url never retries.
    return Redis.from_url(url, protocol=2, socket_timeout=0.75, socket_connect_timeout=0.5)
