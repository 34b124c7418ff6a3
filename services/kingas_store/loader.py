"""Reading the streams of one kind from Postgres, and folding them."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Generic

from msgspec import MsgspecError, Struct
from msgspec.json import Decoder, encode

from kingas_domain.aggregate import Aggregate, State
from kingas_domain.chain import Envelope, Head, envelope_union
from kingas_domain.errors import UnknownEvent
from kingas_domain.events import Secret
from kingas_domain.feed import FeedEvent
from kingas_domain.timestamps import Timestamp
from kingas_store.database import Connection, Database, Rows
from kingas_store.errors import NotFound
from kingas_store.log import decode_secret
from kingas_store.shares import in_slices

# A whole partija has about 500 events. Disputes can add thousands, each of which is dear to fold.
MOST_FOLDED_AT_ONCE = 1000
FOLDED_IN_A_SLICE = 50
STREAMS_AT_A_TIME = 250
# Of whole partijas, this is 5 MB.
PLAIN_AT_A_TIME = 25

_TAILS = """
    SELECT id,
        (SELECT hash FROM events WHERE stream = id AND seq = %(after)s),
        (SELECT body FROM secrets WHERE stream = id AND seq = 1 AND %(after)s = 0),
        (SELECT convert_to('[' || string_agg(envelope(hash, body), ',' ORDER BY seq) || ']', 'UTF8')
         FROM events WHERE stream = id AND seq > %(after)s)
    FROM streams WHERE kind = %(kind)s AND
"""
_ONE, _MANY = _TAILS + "id = %(id)s", _TAILS + "id = ANY(%(ids)s)"
_SHORT = f"{_MANY} AND seq <= {MOST_FOLDED_AT_ONCE}"


class Snapshot(Struct, Generic[State], frozen=True, gc=False):
    """A state, with the head and the time of the event that it is folded up to."""

    state: State
    head: Head
    at: Timestamp


def snapshot_after(state: State, last: Envelope[Any]) -> Snapshot[State]:
    return Snapshot(state, Head(last.seq, last.hash), last.at)


class Loader(Generic[State]):
    def __init__(self, aggregate: Aggregate[State, Any], database: Database) -> None:
        self._aggregate = aggregate
        self._database = database
        envelope = envelope_union(aggregate.events)
        self._decoder: Decoder[list[Envelope[Any]]] = Decoder(list[envelope])  # type: ignore[valid-type]

    async def catch_up(
        self, stream: str, known: Snapshot[State] | None, within: Connection | None = None
    ) -> Snapshot[State]:
        """The stream as it is now. It is folded from the start if `known` is not in the log, as after a restore."""
        if known:
            stored_hash, _, events = await self._tail(stream, known.head.seq, within)
            if stored_hash == known.head.hash:
                if not events:
                    return known
                return snapshot_after(self._aggregate.advance(known.state, events), events[-1])
        return await self.as_of(stream, None, within)

    def advance(self, known: Snapshot[State], following: Sequence[FeedEvent]) -> Snapshot[State]:
        _, events = self._decode(following[0].stream, known.head.seq, None, encode(following))
        return snapshot_after(self._aggregate.advance(known.state, events), events[-1])

    async def as_of(self, stream: str, seq: int | None, within: Connection | None = None) -> Snapshot[State]:
        """The stream as it was after event `seq`, or as it is now."""
        _, secret, events = await self._tail(stream, 0, within)
        events = events[:seq]
        state = self._aggregate.fold(events[:MOST_FOLDED_AT_ONCE], secret)
        for start in range(MOST_FOLDED_AT_ONCE, len(events), FOLDED_IN_A_SLICE):
            await asyncio.sleep(0)
            state = self._aggregate.advance(state, events[start : start + FOLDED_IN_A_SLICE])
        return snapshot_after(state, events[-1])

    async def history(self, stream: str) -> list[Envelope[Any]]:
        return (await self._tail(stream, 0))[2]

    async def last_seqs(self, streams: Sequence[str]) -> dict[str, int]:
        """How many events each of these streams has."""
        query = "SELECT wanted, coalesce((SELECT seq FROM streams WHERE id = wanted), 0) FROM unnest(%s::text[]) wanted"
        return {row[0]: row[1] for row in await self._database.read(query, [list(streams)])}

    async def states(self, streams: Sequence[str]) -> list[State]:
        """Those of these streams that exist, in the order given."""
        found: dict[str, State] = {}
        for start in range(0, len(streams), STREAMS_AT_A_TIME):
            ids = list(streams[start : start + STREAMS_AT_A_TIME])
            rows = await self._database.read(_MANY, {"kind": self._aggregate.kind, "after": 0, "ids": ids})
            found.update(
                await in_slices((id, self._fold(*self._decode(id, 0, *rest)).state) for id, _, *rest in rows)
            )
        return [found[stream] for stream in streams if stream in found]

    async def plain(self, streams: Sequence[str]) -> dict[str, Snapshot[State]]:
        """Those of these streams that are short and can be folded. Loading another alone tells what is wrong."""

        def folded(rows: Rows) -> Iterator[tuple[str, Snapshot[State]]]:
            for id, _, *rest in rows:
                with suppress(Exception):
                    yield id, self._fold(*self._decode(id, 0, *rest))

        found: dict[str, Snapshot[State]] = {}
        for start in range(0, len(streams), PLAIN_AT_A_TIME):
            ids = list(streams[start : start + PLAIN_AT_A_TIME])
            rows = await self._database.read(_SHORT, {"kind": self._aggregate.kind, "after": 0, "ids": ids})
            found.update(await in_slices(folded(rows)))
        return found

    async def _tail(
        self, stream: str, after: int, within: Connection | None = None
    ) -> tuple[str | None, Secret, list[Envelope[Any]]]:
        """The hash of event `after`, the first event's secret if `after` is 0, and the events that follow."""
        read = within.fetch if within else self._database.read
        rows = await read(_ONE, {"kind": self._aggregate.kind, "after": after, "id": stream})
        if not rows:
            raise NotFound(self._aggregate.kind)
        _, stored_hash, secret, payload = rows[0]
        return stored_hash, *self._decode(stream, after, secret, payload)

    def _decode(
        self, stream: str, after: int, secret: str | None, payload: bytes | None
    ) -> tuple[Secret, list[Envelope[Any]]]:
        name = f"{self._aggregate.kind} {stream}"
        try:
            first_secret, events = decode_secret(secret or "{}"), self._decoder.decode(payload or "[]")
        except MsgspecError:
            raise UnknownEvent(f"The log of {name} holds an event that this release cannot read.") from None
        if events[-1].seq != after + len(events) if events else not after:
            raise UnknownEvent(f"Part of the log of {name} is missing.")
        return first_secret, events

    def _fold(self, secret: Secret, events: list[Envelope[Any]]) -> Snapshot[State]:
        return snapshot_after(self._aggregate.fold(events, secret), events[-1])
