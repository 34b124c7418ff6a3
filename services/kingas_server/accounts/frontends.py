"""The ids under which frontends know a player."""

from kingas_domain.errors import WrongMoment
from kingas_server import policy
from kingas_server.accounts.tokens import announce_change, lock_player
from kingas_server.callers import Caller
from kingas_store.database import Connection, Database
from kingas_store.errors import NotFound

_KNOWN = """
    SELECT player FROM frontend_links WHERE frontend = %(frontend)s AND external_id = %(external_id)s
    UNION ALL SELECT id FROM players WHERE frontend = %(frontend)s AND external_id = %(external_id)s
"""


async def player_known_as(connection: Connection, frontend: str, external_id: str) -> str | None:
    """Holds the id until the transaction ends. No index can keep it unique, since it may be in either table."""
    await connection.fetch(
        "SELECT pg_advisory_xact_lock(hashtext(%s), hashtext(%s))", [frontend, external_id]
    )
    rows = await connection.fetch(_KNOWN, {"frontend": frontend, "external_id": external_id})
    return rows[0][0] if rows else None


async def link_frontend(connection: Connection, player: str, frontend: str, external_id: str) -> None:
    known = await player_known_as(connection, frontend, external_id)
    if known is None:
        await connection.fetch(
            "INSERT INTO frontend_links VALUES (%s, %s, %s)", [frontend, external_id, player]
        )
    elif known != player:
        raise WrongMoment(
            "already_linked", "This `external_id` is another player's. The code is still unused."
        )


async def unlink_frontend(database: Database, caller: Caller, player: str, frontend: str) -> None:
    policy.be_player(caller, player)
    async with database.transaction() as connection:
        await lock_player(connection, player, caller)
        if not await connection.fetch(
            "DELETE FROM frontend_links WHERE player = %s AND frontend = %s RETURNING 1", [player, frontend]
        ):
            raise NotFound("linked frontend")
        # A frontend's socket acts for the player without a token of theirs.
        await announce_change(connection, player)
