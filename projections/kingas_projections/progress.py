"""How far the projections have come."""

import asyncio
import time

from msgspec import Struct

from kingas_projections.ports import Database


class Progress(Struct, frozen=True):
    """`lag` counts the appends not yet applied. `stopped` says why a projection cannot go on."""

    projection: str
    position: int
    lag: int
    stopped: str | None


async def progress(database: Database, within_s: float) -> list[Progress]:
    rows = await database.read(
        """
        SELECT projection, position,
            (SELECT coalesce(max(position), 0) FROM feed) + (SELECT count(*) FROM outbox) - position, stopped
        FROM checkpoints ORDER BY projection
        """,
        seconds=within_s,
    )
    return [Progress(*row) for row in rows]


async def stopped_projections(database: Database, within_s: float) -> list[str]:
    rows = await database.read(
        "SELECT projection FROM checkpoints WHERE stopped IS NOT NULL ORDER BY 1", seconds=within_s
    )
    return [name for (name,) in rows]


async def caught_up(database: Database, projection: str, within_s: float) -> bool:
    """Wait until a projection holds all that had been committed at the call. False if it takes too long."""
    give_up = time.monotonic() + within_s
    [(waiting, target)] = await database.read("SELECT (SELECT max(id) FROM outbox), max(position) FROM feed")
    while True:
        [(unplaced, head, position, stopped)] = await database.read(
            """
            SELECT EXISTS (SELECT FROM outbox WHERE id <= %s), (SELECT max(position) FROM feed), position, stopped
            FROM checkpoints WHERE projection = %s
            """,
            [waiting or 0, projection],
        )
        if waiting and not unplaced:
            waiting, target = None, head
        if not waiting and position >= (target or 0):
            return True
        if stopped or time.monotonic() > give_up:
            return False
        await asyncio.sleep(0.02)
