"""Streams by their rows, for an audit: nothing here decodes an event, so a damaged one is listed like any other."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from kingas_domain.timestamps import Timestamp
from kingas_store.database import Database
from kingas_store.feed import HEAD

# So many rows of the feed take a few milliseconds to group.
MOST_APPENDS = 20_000

# An event's members are stored in sorted order, and `at` is the first.
_TIME = """substring(body FROM '^."at":"([^"]*)"')"""
# One statement, so that an append is either in the outbox or in the feed.
_LISTED = f"""
    WITH page AS (
        SELECT * FROM streams WHERE kind = ANY(%(kinds)s) AND {{}} ORDER BY id LIMIT %(limit)s
    ), waiting AS MATERIALIZED (
        SELECT stream, min(first_seq) AS first_seq FROM (
            SELECT stream, first_seq FROM outbox
            UNION ALL
            SELECT stream, first_seq FROM feed WHERE position > %(position)s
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
# Once a partija is settled, every hand is open to its readers. That leaves the first event's secret, which never
# opens, and free text, which depends on the reader. `type` is the last member of a stored event.
_SETTLED = """
    SELECT id, newest.seq, newest.hash, convert_to(array_to_string(ARRAY(
        SELECT CASE WHEN s.body IS NULL THEN envelope(e.hash, e.body)
            ELSE left(envelope(e.hash, e.body), -1) || ',"secret":' || s.body || '}' END
        FROM events e LEFT JOIN (
            SELECT seq, body FROM secrets WHERE stream = id AND seq > 1 ORDER BY seq OFFSET 0
        ) s ON s.seq = e.seq
        WHERE e.stream = id ORDER BY e.seq
    ), ','), 'UTF8')
    FROM unnest(%(ids)s::text[]) AS wanted,
        LATERAL (SELECT id, kind, club FROM streams WHERE id = wanted LIMIT 1) AS found,
        LATERAL (SELECT seq, hash, body FROM events WHERE stream = id ORDER BY seq DESC LIMIT 1) AS newest
    WHERE kind = 'partija' AND club IS NOT DISTINCT FROM %(club)s
        AND newest.body ~ '"type":"(partija_settled|rematch_offered)".$'
        AND (SELECT count(author) FROM secrets WHERE stream = id) = 0
"""


class Listed(NamedTuple):
    """A partija is long, so it comes with its `opening` alone. Any other stream comes with its `events`."""

    id: str
    kind: Any
    seq: int
    hash: str
    # Its last event at or before the position of the feed that was asked about.
    covered: int
    # The first event's stored hash and body.
    opening: list[str] | None
    first_at: Timestamp | None
    last_at: Timestamp | None
    # Envelopes with their secrets, as JSON.
    events: list[str]


class Catalogue:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def kind_and_club(self, stream: str) -> tuple[str | None, str | None]:
        rows = await self._database.read("SELECT kind, club FROM streams WHERE id = %s", [stream])
        return (rows[0][0], rows[0][1]) if rows else (None, None)

    async def first_times(self, streams: Collection[str]) -> dict[str, Timestamp]:
        """When each of these streams began."""
        query = f"SELECT id, (SELECT {_TIME} FROM events WHERE stream = id AND seq = 1) FROM unnest(%s::text[]) AS id"
        return {stream: at for stream, at in await self._database.read(query, [list(streams)]) if at}

    async def last_between(self, lowest: str, highest: str) -> str | None:
        query = "SELECT (SELECT id FROM streams WHERE id BETWEEN %s AND %s ORDER BY id DESC LIMIT 1)"
        last: str | None = (await self._database.read(query, [lowest, highest]))[0][0]
        return last

    async def page(
        self, club: str | None, kinds: Sequence[str], position: int, after: str, limit: int
    ) -> list[Listed]:
        return await self._listed(club, kinds, position, "id > %(which)s", after, limit)

    async def picked(
        self, club: str | None, kinds: Sequence[str], position: int, ids: list[str]
    ) -> list[Listed]:
        return await self._listed(club, kinds, position, "id = ANY(%(which)s)", ids, len(ids))

    async def changed(self, club: str | None, after: int, limit: int) -> tuple[list[str], int | None]:
        """The streams whose newest append comes soon after a position of the feed, and the position to go on from."""
        [(end,)] = await self._database.read(f"SELECT {HEAD}")
        upto = min(end, after + MOST_APPENDS)
        rows = await self._database.read(
            _CHANGED, {"club": club, "after": after, "upto": upto, "limit": limit}
        )
        if len(rows) == limit:
            upto = rows[-1][1]
        return [id for id, _ in rows], upto if upto < end else None

    async def settled_partijas(self, club: str | None, ids: Collection[str]) -> list[tuple[Any, ...]]:
        """Those that have no free text: the id, the head's seq and hash, and the envelopes with commas between."""
        return await self._database.read(_SETTLED, {"ids": list(ids), "club": club})

    async def _listed(
        self, club: str | None, kinds: Sequence[str], position: int, condition: str, which: object, limit: int
    ) -> list[Listed]:
        query = _LISTED.format(f"{'club = %(club)s' if club else 'club IS NULL'} AND {condition}")
        given = {"club": club, "kinds": list(kinds), "position": position, "which": which, "limit": limit}
        return [Listed(*row) for row in await self._database.read(query, given)]
