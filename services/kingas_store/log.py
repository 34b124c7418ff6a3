"""Reading events as the bytes that are stored, and their secrets."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.json import Decoder

from kingas_domain.events import Secret
from kingas_store.database import Connection, Database

decode_secret = Decoder(Secret).decode


class Stored(Struct, frozen=True):
    """An envelope exactly as it is stored, and its secret unless it has none or that was erased."""

    seq: int
    envelope: bytes
    secret: bytes | None


def with_member(envelope: bytes, name: str, value: bytes) -> bytes:
    return b'%b,"%b":%b}' % (envelope[:-1], name.encode(), value)


async def has_acted_since(connection: Connection, player: str, position: int) -> bool:
    """Whether another transaction's event, after a position of the feed, has the player as one of its members."""
    query = """
        SELECT 1 FROM (
            SELECT stream, first_seq, last_seq FROM outbox WHERE xmin <> pg_current_xact_id()::xid
            UNION ALL SELECT stream, first_seq, last_seq FROM feed WHERE position > %s
        ) a, LATERAL (
            SELECT FROM events e WHERE e.stream = a.stream AND seq BETWEEN first_seq AND last_seq
                AND strpos(body, %s) > 0 LIMIT 1
        ) AS found LIMIT 1
    """
    return bool(await connection.fetch(query, [position, f':"{player}"']))


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def stored(self, stream: str, after: int = 0, upto: int = 2**31 - 1) -> list[Stored]:
        rows = await self._database.read(
            """
            SELECT seq, convert_to(envelope(hash, body), 'UTF8'),
                (SELECT convert_to(s.body, 'UTF8') FROM secrets s WHERE s.stream = e.stream AND s.seq = e.seq)
            FROM events e WHERE stream = %s AND seq > %s AND seq <= %s ORDER BY seq
            """,
            [stream, after, upto],
        )
        return [Stored(*row) for row in rows]

    async def data_of(self, streams: Sequence[str], types: Sequence[str]) -> dict[str, list[str]]:
        """The `data` of each stream's events of these types, in order and as JSON."""
        # A body is canonical JSON, whose last member is its type. So the other events are never parsed.
        query = """
            SELECT stream, array_agg(body::json ->> 'data' ORDER BY seq) FROM events
            WHERE stream = ANY(%s) AND body LIKE ANY(%s::text[]) GROUP BY stream
        """
        endings = [f'%"type":"{type}"}}' for type in types]
        return dict(await self._database.read(query, [list(streams), endings]))

    async def last_hashes(self, streams: Sequence[str]) -> dict[str, str]:
        query = "SELECT wanted, (SELECT hash FROM streams WHERE id = wanted) FROM unnest(%s::text[]) wanted"
        return dict(await self._database.read(query, [list(streams)]))

    async def seqs_with_secrets(self, stream: str) -> list[int]:
        query = "SELECT ARRAY(SELECT seq FROM secrets WHERE stream = %s ORDER BY seq)"
        [(seqs,)] = await self._database.read(query, [stream])
        return list(seqs)

    async def picked(self, events: Sequence[tuple[str, int]]) -> dict[tuple[str, int], Stored]:
        """Events of any streams, given as (stream, seq)."""
        rows = await self._database.read(
            """
            SELECT stream, seq, convert_to(envelope(hash, body), 'UTF8'),
                (SELECT convert_to(s.body, 'UTF8') FROM secrets s WHERE s.stream = w.stream AND s.seq = w.seq)
            FROM unnest(%s::text[], %s::int[]) AS w(stream, seq),
                LATERAL (SELECT hash, body FROM events e WHERE e.stream = w.stream AND e.seq = w.seq LIMIT 1) AS found
            """,
            [[stream for stream, _ in events], [seq for _, seq in events]],
        )
        return {(stream, seq): Stored(seq, envelope, secret) for stream, seq, envelope, secret in rows}

    async def secrets(self, events: Sequence[tuple[str, int]]) -> dict[tuple[str, int], Secret]:
        """The secrets of events given as (stream, seq), without those that were erased."""
        rows = await self._database.read(
            """
            SELECT stream, seq, (SELECT body FROM secrets s WHERE s.stream = e.stream AND s.seq = e.seq)
            FROM unnest(%s::text[], %s::int[]) AS e(stream, seq)
            """,
            [[stream for stream, _ in events], [seq for _, seq in events]],
        )
        return {(stream, seq): decode_secret(body) for stream, seq, body in rows if body is not None}
