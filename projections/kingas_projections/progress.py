"""How far the projections have come."""

import asyncio
import math
import time
from collections.abc import Mapping

from msgspec import Struct

from kingas_domain.timestamps import Timestamp, to_ms
from kingas_projections.ports import Database

# A reader of the feed that trails by more than this is said to be behind.
BEHIND_S = 5

# A count would read the whole backlog. This also takes in the tickets that were drawn and rolled back.
_PROGRESS = """
    SELECT projection, position,
        (SELECT feed_head() + coalesce(last_unplaced() - first_unplaced() + 1, 0)) - position, stopped
    FROM checkpoints ORDER BY projection
"""
_WAITING_SINCE = """
    SELECT projection, waiting_since(position) FROM checkpoints
    UNION ALL SELECT name, waiting_since(position) FROM unnest(%s::text[], %s::bigint[]) AS other(name, position)
"""


class Progress(Struct, frozen=True):
    """`lag` counts the appends not yet applied. `stopped` says why a projection cannot go on."""

    projection: str
    position: int
    lag: int
    stopped: str | None


async def progress(database: Database, within_s: float) -> list[Progress]:
    return [Progress(*row) for row in await database.read(_PROGRESS, seconds=within_s)]


async def seconds_behind(
    database: Database, now: Timestamp, within_s: float, others: Mapping[str, int] = {}
) -> dict[str, int]:
    """The age of the first append that each projection lacks, and that each other reader lacks at its position.

    Those that lack none are left out.
    """
    rows = await database.read(_WAITING_SINCE, [list(others), list(others.values())], within_s)
    return {name: max(1, math.ceil((to_ms(now) - to_ms(at)) / 1000)) for name, at in rows if at}


async def stopped_projections(database: Database, within_s: float) -> list[str]:
    rows = await database.read(
        "SELECT projection FROM checkpoints WHERE stopped IS NOT NULL ORDER BY 1", seconds=within_s
    )
    return [name for (name,) in rows]


async def caught_up(database: Database, projection: str, within_s: float) -> bool:
    """Wait until a projection holds all that had been committed at the call. False if it takes too long."""
    give_up = time.monotonic() + within_s
    [(waiting, target)] = await database.read("SELECT last_unplaced(), feed_head()")
    while True:
        [(unplaced, head, position, stopped)] = await database.read(
            "SELECT first_unplaced() <= %s, feed_head(), position, stopped FROM checkpoints WHERE projection = %s",
            [waiting or 0, projection],
        )
        if waiting and not unplaced:
            waiting, target = None, head
        if not waiting and position >= target:
            return True
        if stopped or time.monotonic() > give_up:
            return False
        await asyncio.sleep(0.02)
