"""What should be in the ledger, read from the event store and from no read model."""

from typing import Any, Literal

from msgspec import MsgspecError, Struct
from msgspec.json import decode

from kingas_projections.database import Database

# One statement, so that an append is either in the outbox or in the feed, and the checkpoint fits both.
# The first event is searched as text: a damaged one must be listed, neither hide nor make the query fail.
_SOURCES = """
    WITH page AS (
        SELECT * FROM streams WHERE {} ORDER BY id LIMIT %(limit)s
    ), waiting AS MATERIALIZED (
        SELECT stream, min(first_seq) AS first_seq FROM (
            SELECT stream, first_seq FROM outbox
            UNION ALL
            SELECT stream, first_seq FROM feed
            WHERE position > (SELECT position FROM checkpoints WHERE projection = 'ledger')
        ) AS appends GROUP BY stream
    )
    SELECT id, kind, seq, hash, coalesce(first_seq - 1, seq),
        (SELECT strpos(body, '"stake":null') > 0 AND encode(sha256(convert_to(body, 'UTF8')), 'hex') = hash
         FROM events WHERE stream = id AND seq = 1),
        ARRAY(
            SELECT concat(left(envelope(e.hash, e.body), -1), (
                SELECT ',"secret":' || body FROM secrets WHERE stream = id AND seq = e.seq
            ), '}}') FROM events e WHERE kind = 'payment' AND e.stream = id ORDER BY e.seq)
    FROM page LEFT JOIN waiting ON stream = id ORDER BY id
"""


class LedgerSource(Struct):
    """A staked partija or a payment. `seq` and `hash` are its newest event's.

    The ledger has taken in its events up to `covered`; it is merely behind with the rest.
    `events` holds a payment's envelopes with their secrets, and is empty for a partija, which has a record.
    """

    id: str
    kind: Literal["partija", "payment"]
    seq: int
    hash: str
    covered: int
    events: list[dict[str, Any]]


async def list_sources(database: Database, after: str, limit: int) -> tuple[list[LedgerSource], str | None]:
    """Those among the next `limit` streams, and the cursor to go on from."""
    rows = await database.read(_SOURCES.format("id > %(after)s"), {"after": after, "limit": limit + 1})
    return _with_money(rows[:limit]), rows[limit - 1][0] if len(rows) > limit else None


async def find_source(database: Database, stream: str) -> LedgerSource | None:
    rows = await database.read(_SOURCES.format("id = %(id)s"), {"id": stream, "limit": 1})
    return next(iter(_with_money(rows)), None)


def _with_money(rows: list[tuple[Any, ...]]) -> list[LedgerSource]:
    return [
        LedgerSource(stream, kind, seq, head, covered, [_envelope(event) for event in events])
        for stream, kind, seq, head, covered, unstaked, events in rows
        if not unstaked
    ]


def _envelope(stored: str) -> dict[str, Any]:
    try:
        return decode(stored, type=dict[str, Any])
    except MsgspecError:
        return {}
