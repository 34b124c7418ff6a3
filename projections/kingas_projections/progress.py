"""How far the projections have come."""

import asyncio
import math
import time

from msgspec import Struct

from kingas_domain.timestamps import Timestamp, to_ms
from kingas_projections.ports import Database

# A reader of the feed that trails by more than this is said to be behind.
BEHIND_S = 5

FEED_HEAD = "coalesce((SELECT position FROM feed ORDER BY position DESC LIMIT 1), 0)"
# A count would read the whole backlog. This also takes in the ids that were drawn and rolled back.
_UNPLACED = """
    coalesce((SELECT id FROM outbox ORDER BY id DESC LIMIT 1) - (SELECT id FROM outbox ORDER BY id LIMIT 1) + 1, 0)
"""
# The time is cut out of the text, so that an event which is no JSON cannot fail a health check.
_DECIDED_AT = r"""(
    SELECT substring(body FROM '"at": ?"([-0-9]{10}T[:.0-9]{12}Z)"') FROM events
    WHERE stream = next.stream AND seq = next.first_seq
)"""
_WAITING_SINCE = f"""
    SELECT name, least(
        (SELECT {_DECIDED_AT} FROM feed next WHERE position = reader.position + 1),
        (SELECT {_DECIDED_AT} FROM (SELECT * FROM outbox ORDER BY id LIMIT 1) next))
    FROM (SELECT projection, position FROM checkpoints UNION ALL SELECT 'feed', %s::bigint) reader(name, position)
"""


class Progress(Struct, frozen=True):
    """`lag` counts the appends not yet applied. `stopped` says why a projection cannot go on."""

    projection: str
    position: int
    lag: int
    stopped: str | None


async def progress(database: Database, within_s: float) -> list[Progress]:
    rows = await database.read(
        f"""
        SELECT projection, position, {FEED_HEAD} + {_UNPLACED} - position, stopped
        FROM checkpoints ORDER BY projection
        """,
        seconds=within_s,
    )
    return [Progress(*row) for row in rows]


async def seconds_behind(
    database: Database, now: Timestamp, within_s: float, feed_position: int | None = None
) -> dict[str, int]:
    """The age of the first append that each projection lacks, and under `feed` that a reader at this position lacks.

    Those that lack none are left out.
    """
    rows = await database.read(_WAITING_SINCE, [feed_position], within_s)
    return {name: max(1, math.ceil((to_ms(now) - to_ms(at)) / 1000)) for name, at in rows if at}


async def stopped_projections(database: Database, within_s: float) -> list[str]:
    rows = await database.read(
        "SELECT projection FROM checkpoints WHERE stopped IS NOT NULL ORDER BY 1", seconds=within_s
    )
    return [name for (name,) in rows]


async def caught_up(database: Database, projection: str, within_s: float) -> bool:
    """Wait until a projection holds all that had been committed at the call. False if it takes too long."""
    give_up = time.monotonic() + within_s
    [(waiting, target)] = await database.read(
        f"SELECT (SELECT id FROM outbox ORDER BY id DESC LIMIT 1), {FEED_HEAD}"
    )
    while True:
        [(unplaced, head, position, stopped)] = await database.read(
            f"""
            SELECT EXISTS (SELECT FROM outbox WHERE id <= %s), {FEED_HEAD}, position, stopped
            FROM checkpoints WHERE projection = %s
            """,
            [waiting or 0, projection],
        )
        if waiting and not unplaced:
            waiting, target = None, head
        if not waiting and position >= target:
            return True
        if stopped or time.monotonic() > give_up:
            return False
        await asyncio.sleep(0.02)
