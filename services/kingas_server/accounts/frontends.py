"""The ids under which frontends know a player."""

from msgspec.structs import replace

from kingas_client.wire.accounts import FrontendPlayer
from kingas_client.wire.common import Page
from kingas_domain.errors import WrongMoment
from kingas_server import policy
from kingas_server.accounts.tokens import announce_change, lock_player
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.notices.reading import announce_turns_again
from kingas_store.database import Connection, Database
from kingas_store.errors import NotFound

_KNOWN = """
    SELECT player FROM frontend_links WHERE frontend = %(frontend)s AND external_id = %(external_id)s
    UNION ALL SELECT id FROM players WHERE frontend = %(frontend)s AND external_id = %(external_id)s
"""
_PLAYERS = """
    SELECT DISTINCT ON (id) * FROM ((
        SELECT id, name, external_id FROM players
        WHERE frontend = %(frontend)s AND id > %(after)s AND name IS NOT NULL ORDER BY frontend, id LIMIT %(limit)s
    ) UNION ALL (
        SELECT DISTINCT ON (player) player, (SELECT name FROM players WHERE id = player), external_id
        FROM frontend_links WHERE frontend = %(frontend)s AND player > %(after)s ORDER BY player LIMIT %(limit)s
    )) AS known ORDER BY id, external_id LIMIT %(limit)s
"""
_FRONTENDS = """
    SELECT frontend FROM players WHERE id = %(player)s AND name IS NOT NULL
    UNION ALL SELECT frontend FROM frontend_links WHERE player = %(player)s
"""


async def list_players(database: Database, caller: Caller, paging: Paging) -> Page[FrontendPlayer]:
    policy.players.list_own_players(caller)
    wanted = {
        "frontend": policy.players.frontend_of(caller),
        "after": paging.after or "",
        "limit": paging.limit + 1,
    }
    page, cursor = paging.split(await database.read(_PLAYERS, wanted), lambda row: row[0])
    return Page([FrontendPlayer(*row) for row in page], cursor)


async def reading_for(database: Database, caller: Caller, player: str) -> Caller:
    """A frontend of this player, with the player's right to read their own tables. Any other caller as they are."""
    if policy.players.frontend_of(caller) is None:
        return caller
    frontends = [name for (name,) in await database.read(_FRONTENDS, {"player": player}) if name]
    return (
        replace(caller, actor=player) if policy.players.acts_for_player(caller, player, frontends) else caller
    )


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
        await announce_turns_again(connection, player)
    elif known != player:
        raise WrongMoment(
            "already_linked", "This `external_id` is another player's. The code is still unused."
        )


async def unlink_frontend(database: Database, caller: Caller, player: str, frontend: str) -> None:
    policy.players.be_player(caller, player)
    async with database.transaction() as connection:
        await lock_player(connection, player, caller)
        if not await connection.fetch(
            "DELETE FROM frontend_links WHERE player = %s AND frontend = %s RETURNING 1", [player, frontend]
        ):
            raise NotFound("linked frontend")
        # A frontend's socket acts for the player without a token of theirs.
        await announce_change(connection, player)
