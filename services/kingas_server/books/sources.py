"""What should be in the ledger, read from the event store and from no read model."""

from hashlib import sha256
from typing import Any

from msgspec import MsgspecError, Struct
from msgspec.json import decode

from kingas_client.wire.books import LedgerSource
from kingas_domain.partija.events import PartijaOpened
from kingas_store.database import Database
from kingas_store.shares import in_slices

# So many rows of the feed take a few milliseconds to group.
MOST_APPENDS = 20_000

# An event's members are stored in sorted order, and `at` is the first.
_TIME = """substring(body FROM '^."at":"([^"]*)"')"""
# One statement, so that an append is either in the outbox or in the feed, and the checkpoint fits both.
_SOURCES = f"""
    WITH page AS (
        SELECT * FROM streams WHERE kind IN ('partija', 'payment', 'sheet') AND {{}} ORDER BY id LIMIT %(limit)s
    ), waiting AS MATERIALIZED (
        SELECT stream, min(first_seq) AS first_seq FROM (
            SELECT stream, first_seq FROM outbox
            UNION ALL
            SELECT stream, first_seq FROM feed
            WHERE position > (SELECT position FROM checkpoints WHERE projection = 'ledger')
        ) AS appends GROUP BY stream
    )
    SELECT id, kind, seq, hash, coalesce(first_seq - 1, seq),
        (SELECT ARRAY[hash, body] FROM events WHERE kind = 'partija' AND stream = id AND seq = 1),
        (SELECT {_TIME} FROM events WHERE stream = id AND seq = 1),
        (SELECT {_TIME} FROM events e WHERE e.stream = id AND e.seq = page.seq),
        ARRAY(
            SELECT concat(left(envelope(e.hash, e.body), -1), (
                SELECT ',"secret":' || body FROM secrets WHERE stream = id AND seq = e.seq
            ), '}}}}') FROM events e WHERE kind <> 'partija' AND e.stream = id ORDER BY e.seq)
    FROM page LEFT JOIN waiting ON stream = id ORDER BY id
"""
# Each stream counts at its newest append alone, or a busy one would be on every page.
_CHANGED = """
    SELECT stream, newest FROM (
        SELECT stream, max(position) AS newest, max(last_seq) AS last_seq
        FROM feed WHERE position > %(after)s AND position <= %(upto)s GROUP BY stream
    ) AS appended
    WHERE (SELECT seq <= last_seq AND club IS NOT DISTINCT FROM %(club)s FROM streams WHERE id = stream)
    ORDER BY newest LIMIT %(limit)s
"""


async def list_sources(
    database: Database, club: str | None, after: str, limit: int
) -> tuple[list[LedgerSource], str | None]:
    """Those among the next `limit` streams, and the cursor to go on from."""
    rows = await database.read(
        _in_book(club, "id > %(after)s"), {"club": club, "after": after, "limit": limit + 1}
    )
    return await _with_money(rows[:limit]), rows[limit - 1][0] if len(rows) > limit else None


async def list_changed_sources(
    database: Database, club: str | None, after: int, limit: int
) -> tuple[list[LedgerSource], str | None]:
    """Those whose newest append comes soon after a position of the feed, and the position to go on from."""
    [(end,)] = await database.read(
        "SELECT coalesce((SELECT position FROM feed ORDER BY position DESC LIMIT 1), 0)"
    )
    upto = min(end, after + MOST_APPENDS)
    changed = await database.read(_CHANGED, {"club": club, "after": after, "upto": upto, "limit": limit})
    if len(changed) == limit:
        upto = changed[-1][1]
    rows = await database.read(
        _in_book(club, "id = ANY(%(ids)s)"), {"club": club, "ids": [id for id, _ in changed], "limit": limit}
    )
    return await _with_money(rows), str(upto) if upto < end else None


async def ledger_progress(database: Database) -> tuple[int, str | None]:
    """The position of the feed that the ledger has reached, and why it has stopped there, if it has."""
    [(position, stopped)] = await database.read(
        "SELECT position, stopped FROM checkpoints WHERE projection = 'ledger'"
    )
    return position, stopped


async def find_source(database: Database, club: str | None, stream: str) -> LedgerSource | None:
    rows = await database.read(_in_book(club, "id = %(id)s"), {"club": club, "id": stream, "limit": 1})
    return next(iter(await _with_money(rows)), None)


async def club_of_stream(database: Database, stream: str) -> str | None:
    rows = await database.read("SELECT club FROM streams WHERE id = %s", [stream])
    return rows[0][0] if rows else None


def _in_book(club: str | None, condition: str) -> str:
    return _SOURCES.format(f"{'club = %(club)s' if club else 'club IS NULL'} AND {condition}")


async def _with_money(rows: list[tuple[Any, ...]]) -> list[LedgerSource]:
    return await in_slices(
        LedgerSource(
            stream, kind, seq, head, covered, [_envelope(event) for event in events], first_at, last_at
        )
        for stream, kind, seq, head, covered, opening, first_at, last_at, events in rows
        if not (opening and _is_unstaked(*opening))
    )


class _Opening(Struct):
    data: PartijaOpened


def _is_unstaked(stored_hash: str, body: str) -> bool:
    """False for a first event that has been damaged, so that the audit is given it and finds that."""
    try:
        return (
            sha256(body.encode()).hexdigest() == stored_hash
            and decode(body, type=_Opening).data.stake is None
        )
    except MsgspecError:
        return False


def _envelope(stored: str) -> dict[str, Any]:
    try:
        return decode(stored, type=dict[str, Any])
    except MsgspecError:
        return {}
