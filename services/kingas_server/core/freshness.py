"""Deciding by a projection, which trails the log."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from kingas_projections.progress import caught_up
from kingas_store.database import Connection, Database
from kingas_store.errors import Unavailable
from kingas_store.log import has_acted_since
from kingas_store.writer import Also

MOST_ATTEMPTS = 10


class Overtaken(Exception):
    """What was decided on has changed, and nothing was stored."""


async def require_caught_up(database: Database, projection: str) -> None:
    if not await caught_up(database, projection, within_s=3):
        raise Unavailable(f"The {projection} is behind, so this cannot be checked yet.")


async def as_the_player_stands(
    database: Database, player: str, attempt: Callable[[Also], Awaitable[None]]
) -> None:
    """Let a player go on the word of the projections, unless they have since sat down, confirmed, joined or paid.

    `attempt` waits for the projections, checks, and stores. Its transaction takes the lock that keeps such acts
    out, and then calls what it was given. If the player had got in first, it is all done again.
    """

    async def has_not_acted(position: int, connection: Connection) -> None:
        if await has_acted_since(connection, player, position):
            raise Overtaken

    for _ in range(MOST_ATTEMPTS):
        [(position,)] = await database.read("SELECT feed_head()")
        with suppress(Overtaken):
            return await attempt(partial(has_not_acted, position))
    raise Unavailable("The player's affairs keep changing. Send the request again.")
