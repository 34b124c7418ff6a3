"""The feed as Postgres stores it and Redis carries it."""

import hmac
from collections.abc import Sequence
from typing import Any

from msgspec import MsgspecError
from msgspec.json import Decoder
from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.connection import parse_url

from kingas_domain.feed import PAGE, Append, Excerpt, FeedEvent
from kingas_store.database import Database

decode_appends = Decoder(list[Append]).decode
_decode_events = Decoder(tuple[FeedEvent, ...]).decode

# The last position. For max(), a planner that believes the feed to be short would read all of it.
HEAD = "coalesce((SELECT position FROM feed ORDER BY position DESC LIMIT 1), 0)"
# These three are about a row named `placed` that is shaped like one of `feed`.
_ITS_EVENTS = "events WHERE stream = placed.stream AND seq BETWEEN placed.first_seq AND placed.last_seq"
ENVELOPES = f"array_to_string(ARRAY(SELECT envelope(hash, body) FROM {_ITS_EVENTS} ORDER BY seq), ',')"
ITS_STREAM = "streams WHERE id = placed.stream"

# The join gives the epoch even when there is no append.
_READ = f"""
    SELECT epoch, position, stream, convert_to('[' || {ENVELOPES} || ']', 'UTF8'),
        (SELECT ARRAY[kind, club] FROM {ITS_STREAM})
    FROM feed_epoch() AS epoch LEFT JOIN (
        SELECT * FROM feed AS placed WHERE position > %(after)s AND {{}} ORDER BY position LIMIT {PAGE}
    ) AS placed ON true ORDER BY position
"""
_ALL = _READ.format("true")
# A body is canonical JSON, so its type is the last string in it. Only what is known to be of no use is left
# out: an event that is missing, damaged or of an unknown type reaches the reader, who stops at it.
_SOME = _READ.format(f"""
    position <= %(upto)s AND last_seq - first_seq + 1 > (
        SELECT count(*) FROM {_ITS_EVENTS} AND split_part(body, '"', -2) = ANY(%(without)s))
""")


class HistoryChanged(Exception):
    """Postgres was restarted or restored: positions read before may mean other appends now."""


class StoredFeed:
    """The feed as far as it is in Postgres.

    An append that cannot be read comes without events: it stops the projections, but not the feed.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, epoch: str, position: int) -> list[Append]:
        return await self._appends(epoch, _ALL, {"after": position})

    async def excerpt(self, epoch: str, after: int, upto: int, without: Sequence[str]) -> Excerpt:
        """Leaves out each append that has only events of these types. `upto` must not be beyond the head."""
        appends = await self._appends(epoch, _SOME, {"after": after, "upto": upto, "without": list(without)})
        return Excerpt(after, appends[-1].position if len(appends) == PAGE else upto, appends)

    async def _appends(self, epoch: str, query: str, params: dict[str, Any]) -> list[Append]:
        rows = await self._database.read(query, params)
        if rows[0][0] != epoch:
            raise HistoryChanged
        return [
            Append(position, stream, _readable(events), *(row or ("", None)))
            for _, position, stream, events, row in rows
            if position
        ]


def _readable(events: bytes) -> tuple[FeedEvent, ...]:
    try:
        return _decode_events(events)
    except MsgspecError:
        return ()


class Authenticator:
    """Shows that an entry in Redis is a relay's, and of this history. Redis never sees the key."""

    def __init__(self, signing_key: bytes) -> None:
        self._key = hmac.digest(signing_key, b"kingas feed", "sha256")

    def mac(self, epoch: str, appends: bytes) -> bytes:
        return hmac.digest(self._key, b"%b %b" % (epoch.encode(), appends), "sha256").hex().encode()

    def is_authentic(self, epoch: str, entry: dict[bytes, bytes]) -> bool:
        return hmac.compare_digest(entry.get(b"mac", b""), self.mac(epoch, entry.get(b"appends", b"")))


def redis_key(epoch: str) -> str:
    return f"kingas:feed:{epoch}"


def redis_client(url: str) -> Redis:
    timeouts = {"socket_timeout": 0.75, "socket_connect_timeout": 0.5}
    # These decide the shape of XREAD's answer, so the URL has no say in them. A pool made so never retries.
    shape = {"protocol": 2, "decode_responses": False, "legacy_responses": True}
    options: dict[str, Any] = {**timeouts, **parse_url(url), **shape}
    return Redis.from_pool(ConnectionPool(**options))
