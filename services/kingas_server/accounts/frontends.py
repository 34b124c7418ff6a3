"""The frontends that know a player: under which ids, and what the player allows each of them."""

from collections.abc import Awaitable, Callable, Collection

from msgspec.structs import replace

from kingas_client.wire.accounts import Allowance, FrontendLink, FrontendPlayer
from kingas_client.wire.common import Page
from kingas_domain.errors import WrongMoment
from kingas_server import policy
from kingas_server.accounts.credentials import Tell
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.players import find_player, player_known_as
from kingas_server.accounts.rights import ALLOWED, NEWEST_KEY
from kingas_server.accounts.tokens import announce_change, lock_player
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_store.database import Connection, Database
from kingas_store.errors import NotFound

_PLAYERS = """
    SELECT DISTINCT ON (id) * FROM ((
        SELECT id, name, external_id FROM players
        WHERE frontend = %(frontend)s AND id > %(after)s AND name IS NOT NULL ORDER BY frontend, id LIMIT %(limit)s
    ) UNION ALL (
        SELECT DISTINCT ON (player) player, (SELECT name FROM players WHERE id = player), external_id
        FROM frontend_links WHERE frontend = %(frontend)s AND player > %(after)s ORDER BY player LIMIT %(limit)s
    )) AS known ORDER BY id, external_id LIMIT %(limit)s
"""
# The third kind has redeemed a code without giving an id of its own, and has only the token that it got for it.
_LINKS = f"""
    WITH known(name, external_id, created) AS (
        SELECT frontend, external_id, true FROM players WHERE id = %(player)s AND frontend IS NOT NULL
        UNION ALL SELECT frontend, external_id, false FROM frontend_links WHERE player = %(player)s
    ), every AS (
        TABLE known UNION SELECT name, NULL, false
        FROM (SELECT (SELECT frontend FROM staff_keys WHERE id = via) FROM allowances WHERE player = %(player)s) a(name)
        WHERE name NOT IN (SELECT name FROM known)
    )
    SELECT f.actor, every.*, array_remove({ALLOWED}, 'account'), f.club, coalesce(f.holders, '{{}}')
    FROM players p, every LEFT JOIN LATERAL {NEWEST_KEY.format("every.name")} f ON true
    WHERE p.id = %(player)s ORDER BY created DESC, every.name, every.external_id
"""
_ALLOW = "INSERT INTO allowances VALUES (%s, %s, %s) ON CONFLICT (player, via) DO UPDATE SET allow = excluded.allow"
# The frontend that made the player keeps what it has.
_TAKE_BACK = """
    WITH keys AS (
        SELECT actor FROM staff_keys WHERE frontend = %(frontend)s
            AND frontend IS DISTINCT FROM (SELECT frontend FROM players WHERE id = %(player)s)
    ), signed_out AS (DELETE FROM tokens WHERE owner = %(player)s AND via = ANY(ARRAY(TABLE keys)))
    DELETE FROM allowances WHERE player = %(player)s AND via = ANY(ARRAY(TABLE keys)) RETURNING 1
"""


async def reading_for(database: Database, caller: Caller, player: str) -> Caller:
    """A frontend of this player, with the player's right to read their own tables. Any other caller as they are."""
    frontend = policy.players.frontend_of(caller)
    if frontend and (found := await find_player(database, player)) and found.name:
        return replace(caller, actor=player) if frontend in found.frontends else caller
    return caller


class Frontends:
    """`on_link` is for a frontend that has just been linked, and runs in that transaction."""

    def __init__(
        self,
        database: Database,
        identities: Identities,
        tell: Tell,
        on_link: Callable[[Connection, str], Awaitable[None]],
    ) -> None:
        self._database = database
        self._identities = identities
        self._tell = tell
        self._on_link = on_link

    async def list_players(self, caller: Caller, paging: Paging) -> Page[FrontendPlayer]:
        policy.players.list_own_players(caller)
        frontend = policy.players.frontend_of(caller)
        wanted = {"frontend": frontend, "after": paging.after or "", "limit": paging.limit + 1}
        page, cursor = paging.split(await self._database.read(_PLAYERS, wanted), lambda row: row[0])
        return Page([FrontendPlayer(*row) for row in page], cursor)

    async def of(self, player: str) -> list[FrontendLink]:
        return [FrontendLink(*link) for _, *link in await self._database.read(_LINKS, {"player": player})]

    async def link(
        self,
        connection: Connection,
        key: Caller,
        player: str,
        external_id: str | None,
        allow: list[Allowance],
    ) -> None:
        """In the transaction that redeems a code. The caller then has the nodes forget the player."""
        frontend = policy.players.frontend_of(key) or ""
        if external_id:
            known = await player_known_as(connection, frontend, external_id)
            if known is None:
                row = [frontend, external_id, player]
                await connection.fetch("INSERT INTO frontend_links VALUES (%s, %s, %s)", row)
                await self._on_link(connection, player)
            elif known != player:
                detail = "This `external_id` is another player's. The code is still unused."
                raise WrongMoment("already_linked", detail)
        if (found := await find_player(connection, player)) and found.keeper != frontend:
            await connection.fetch(_ALLOW, [player, key.actor, _as_stored(allow)])
            await self._tell(connection, player, "frontend_linked")

    async def allow(self, caller: Caller, player: str, frontend: str, allow: list[Allowance]) -> None:
        policy.players.allow_frontend(caller, player)
        async with self._database.transaction() as connection:
            await lock_player(connection, player, caller)
            links = await connection.fetch(_LINKS, {"player": player})
            found = next(((via, FrontendLink(*it)) for via, *it in links if via and it[0] == frontend), None)
            if found is None:
                raise NotFound("linked frontend")
            await connection.fetch(_ALLOW, [player, found[0], _as_stored(allow)])
            if set(allow) - set(found[1].allow):
                await self._tell(connection, player, "frontend_allowed")
            await announce_change(connection, player)
        self._identities.forget(player)

    async def unlink(self, caller: Caller, player: str, frontend: str) -> None:
        policy.players.be_player(caller, player)
        link = {"player": player, "frontend": frontend}
        async with self._database.transaction() as connection:
            await lock_player(connection, player, caller)
            unlinked = await connection.fetch(
                "DELETE FROM frontend_links WHERE player = %(player)s AND frontend = %(frontend)s RETURNING 1",
                link,
            )
            if not await connection.fetch(_TAKE_BACK, link) and not unlinked:
                raise NotFound("linked frontend")
            await announce_change(connection, player)
        self._identities.forget(player)


def _as_stored(allow: Collection[Allowance]) -> list[Allowance]:
    return sorted(set(allow), reverse=True)
