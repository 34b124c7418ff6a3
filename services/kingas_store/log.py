"""Reading streams."""

from collections.abc import Sequence

from msgspec import MsgspecError, Struct
from msgspec.json import Decoder

from kingas_domain.errors import UnknownEvent
from kingas_domain.partija.events import Secret
from kingas_domain.proof.chain import Envelope, Head, decode_envelopes
from kingas_projections.database import Database

decode_secret = Decoder(Secret).decode

_TAIL = """
    SELECT
        (SELECT hash FROM events WHERE stream = id AND seq = %(after)s),
        (SELECT body FROM secrets WHERE stream = id AND seq = 1 AND %(after)s = 0),
        (SELECT convert_to('[' || string_agg(envelope(hash, body), ',' ORDER BY seq) || ']', 'UTF8')
         FROM events WHERE stream = id AND seq > %(after)s)
    FROM streams WHERE id = %(stream)s AND kind = 'partija'
"""


class Tail(Struct, frozen=True):
    """A partija's events after a known head. If they start from the first, `secret` is the first's."""

    events: list[Envelope]
    secret: Secret | None


class Stored(Struct, frozen=True):
    """An envelope exactly as it is stored, and its secret unless it has none or that was erased."""

    seq: int
    envelope: bytes
    secret: bytes | None


def with_member(envelope: bytes, name: str, value: bytes) -> bytes:
    return b'%b,"%b":%b}' % (envelope[:-1], name.encode(), value)


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def tail(self, partija: str, known: Head) -> Tail | None:
        """What follows a head; or everything, if that head is not in the log, as after a restore."""
        rows = await self._database.read(_TAIL, {"stream": partija, "after": known.seq})
        if not rows:
            return None
        stored_hash, secret, payload = rows[0]
        if known.seq and stored_hash != known.hash:
            return await self.tail(partija, Head())
        try:
            tail = Tail(decode_envelopes(payload) if payload else [], secret and decode_secret(secret))
        except MsgspecError:
            raise UnknownEvent(f"Partija {partija} holds an event that this release cannot read.") from None
        whole = not tail.events or tail.events[-1].seq == known.seq + len(tail.events)
        if not whole or (not known.seq and not (tail.events and tail.secret)):
            raise UnknownEvent(f"Part of the log of partija {partija} is missing.")
        return tail

    async def stored(self, stream: str, after: int = 0, upto: int = 2**31 - 1) -> list[Stored]:
        rows = await self._database.read(
            """
            SELECT seq, convert_to(envelope(hash, e.body), 'UTF8'), convert_to(s.body, 'UTF8')
            FROM events e LEFT JOIN secrets s USING (stream, seq)
            WHERE stream = %s AND seq > %s AND seq <= %s ORDER BY seq
            """,
            [stream, after, upto],
        )
        return [Stored(*row) for row in rows]

    async def secrets(self, events: Sequence[tuple[str, int]]) -> dict[tuple[str, int], Secret]:
        """The secrets of events given as (stream, seq), without those that were erased."""
        rows = await self._database.read(
            """
            SELECT stream, seq, body
            FROM secrets JOIN unnest(%s::text[], %s::int[]) AS e(stream, seq) USING (stream, seq)
            """,
            [[stream for stream, _ in events], [seq for _, seq in events]],
        )
        return {(stream, seq): decode_secret(body) for stream, seq, body in rows}
