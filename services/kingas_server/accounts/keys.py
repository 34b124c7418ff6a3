"""Staff keys, and the keys of clubs' frontends."""

from collections.abc import Callable
from typing import cast

from kingas_client.wire.accounts import KeyToken, NewKey, StaffKey
from kingas_client.wire.common import Page
from kingas_domain.errors import WrongMoment
from kingas_domain.timestamps import from_ms, to_ms
from kingas_server import policy
from kingas_server.accounts.rights import NEWEST_KEY
from kingas_server.accounts.tokens import announce_change, delete_tokens, issue_token, new_id
from kingas_server.core.errors import Malformed
from kingas_server.core.paging import Paging
from kingas_store.database import Connection, Database
from kingas_store.errors import NotFound
from kingas_store.now import now

MOST_KEYS_OF_A_CLUB = 20

# A key takes over the actor of the one before it, and with that its seats and what players have allowed it, only
# if it is in the same hands.
_CREATE = f"""
    INSERT INTO staff_keys (id, role, name, expires_at, club, frontend, holders, actor)
    VALUES (%(id)s, %(role)s, %(name)s, %(expires_at)s, %(club)s, %(frontend)s, %(holders)s, coalesce((
        SELECT actor FROM {NEWEST_KEY.format("%(frontend)s")} AS f WHERE holders = %(holders)s::text[]
    ), %(id)s))
"""
_LIVE = "SELECT id, holders FROM staff_keys WHERE club = %s AND NOT revoked"
_LIST = """
    SELECT number, id, role, name, as_timestamp(expires_at), club,
        CASE WHEN cardinality(holders) = 1 THEN holders[1] END,
        (SELECT name FROM players WHERE id = holders[1] AND cardinality(holders) = 1)
    FROM staff_keys WHERE NOT revoked AND number > %(after)s AND {of} ORDER BY number LIMIT %(limit)s
"""
_PLAYERS_TOKENS = """
    DELETE FROM tokens WHERE via = %(actor)s AND NOT EXISTS (
        SELECT FROM staff_keys WHERE actor = %(actor)s AND NOT revoked
    ) RETURNING owner
"""


class Keys:
    """None of these methods asks for permission. `forget` drops a key from this process's cache."""

    def __init__(self, database: Database, forget: Callable[[str], None] = lambda key: None) -> None:
        self._database = database
        self._forget = forget

    async def create(self, new: NewKey) -> KeyToken:
        async with self._database.transaction() as connection:
            return await add_key(connection, new_id(), new)

    async def list(self, paging: Paging, club: str | None = None) -> Page[StaffKey]:
        """A club's, or without a club all of them."""
        wanted = {"after": paging.number(), "limit": paging.limit + 1, "club": club}
        rows = await self._database.read(_LIST.format(of="club = %(club)s" if club else "true"), wanted)
        page, cursor = paging.split(rows, lambda row: row[0])
        return Page([StaffKey(*key) for _, *key in page], cursor)

    async def club_of(self, key: str) -> str | None:
        if rows := await self._database.read("SELECT club FROM staff_keys WHERE id = %s", [key]):
            return cast(str | None, rows[0][0])
        raise NotFound("key")

    async def is_live(self, key: str, club: str) -> bool:
        if await self.club_of(key) != club:
            raise NotFound("key")
        return key in dict(await self._database.read(_LIVE, [club]))

    async def revoke(self, key: str) -> None:
        async with self._database.transaction() as connection:
            await end_key(connection, key)
        self._forget(key)

    async def revoke_expired(self) -> None:
        """An expired key is refused already. This closes its streams."""
        expired = "SELECT id FROM staff_keys WHERE NOT revoked AND expires_at <= %s"
        for (key,) in await self._database.read(expired, [now()]):
            await self.revoke(key)


async def add_key(
    connection: Connection, key: str, new: NewKey, club: str | None = None, maker: str | None = None
) -> KeyToken:
    expires_at = from_ms(to_ms(new.expires_at.isoformat())) if new.expires_at else None
    if expires_at and expires_at <= now():
        raise Malformed("`expires_at` must be in the future.")
    if club and len(await connection.fetch(_LIVE, [club])) >= MOST_KEYS_OF_A_CLUB:
        raise WrongMoment("too_many", f"A club may have {MOST_KEYS_OF_A_CLUB} keys. Revoke one first.")
    row = {"id": key, "role": new.role, "name": new.name, "expires_at": expires_at, "club": club}
    frontend = policy.players.frontend_name(club, new.name) if new.role == "frontend" else None
    held = {"frontend": frontend, "holders": [maker] if maker else []}
    if await connection.fetch(
        "SELECT 1 FROM staff_keys WHERE frontend = %(frontend)s AND NOT revoked AND holders <> %(holders)s::text[]",
        held,
    ):
        raise WrongMoment(
            "name_taken", "Another owner's key has this name. Revoke it, or choose another name."
        )
    await connection.fetch(_CREATE, row | held)
    return KeyToken(key, new.role, new.name, await issue_token(connection, key), expires_at)


async def end_key(connection: Connection, key: str) -> set[str]:
    """Gives whose tokens have ended. Those that a club's frontend has made for players end with its last key."""
    revoked = await connection.fetch(
        "UPDATE staff_keys SET revoked = true WHERE id = %s RETURNING actor, club", [key]
    )
    if not revoked:
        raise NotFound("key")
    [(actor, club)] = revoked
    players = {it for (it,) in await connection.fetch(_PLAYERS_TOKENS, {"actor": actor})} if club else set()
    await delete_tokens(connection, key)
    for player in players:
        await announce_change(connection, player)
    return {key, *players}


async def end_club_keys(
    connection: Connection, club: str, is_over: Callable[[str, list[str]], bool]
) -> set[str]:
    """Ends each key for which `is_over`, given its id and its holders, says so."""
    over = [key for key, holders in await connection.fetch(_LIVE, [club]) if is_over(key, holders)]
    return {owner for key in over for owner in await end_key(connection, key)}
