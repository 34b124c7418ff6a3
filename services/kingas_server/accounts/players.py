"""Players: signing up, and their names."""

from collections.abc import Awaitable, Callable

from kingas_client.wire.accounts import NewPlayer, Player, PlayerToken, SignInMethod
from kingas_projections.leaderboard import standing_of
from kingas_projections.ratings import rating_of
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.rights import ALLOWED, NEWEST_KEY
from kingas_server.accounts.tokens import add_device, announce_change, lock_player, new_id
from kingas_server.core.callers import Caller
from kingas_server.core.rate_limits import RateLimits
from kingas_server.policy.players import PlayerRow
from kingas_store.database import Connection, Database
from kingas_store.errors import NotFound

_SIGN_UP = "INSERT INTO players (id, name, frontend, external_id, kept_by_club) VALUES (%s, %s, %s, %s, %s)"
_FIND = f"""
    SELECT id, name, array_remove(frontend || ARRAY(SELECT frontend FROM frontend_links WHERE player = id), NULL),
        (SELECT p.frontend FROM {NEWEST_KEY.format("p.frontend")} f WHERE 'account' = ANY({ALLOWED})), claimed
    FROM players p WHERE id = %s
"""
_KNOWN = """
    SELECT player FROM frontend_links WHERE frontend = %(frontend)s AND external_id = %(external_id)s
    UNION ALL SELECT id FROM players WHERE frontend = %(frontend)s AND external_id = %(external_id)s
"""


async def find_player(source: Database | Connection, player: str) -> PlayerRow | None:
    rows = await (source.read if isinstance(source, Database) else source.fetch)(_FIND, [player])
    return PlayerRow(*rows[0]) if rows else None


async def existing_player(source: Database | Connection, player: str) -> PlayerRow:
    if found := await find_player(source, player):
        return found
    raise NotFound("player")


async def player_known_as(connection: Connection, frontend: str, external_id: str) -> str | None:
    """Holds the id until the transaction ends. No index can keep it unique, since it may be in either table."""
    await connection.fetch(
        "SELECT pg_advisory_xact_lock(hashtext(%s), hashtext(%s))", [frontend, external_id]
    )
    rows = await connection.fetch(_KNOWN, {"frontend": frontend, "external_id": external_id})
    return rows[0][0] if rows else None


async def add_unclaimed_player(database: Database, player: str, name: str) -> None:
    """A club's guest: a player without a token, who can claim the account with a link code."""
    await database.read(
        "INSERT INTO players (id, name, claimed, kept_by_club) VALUES (%s, %s, false, true) ON CONFLICT DO NOTHING",
        [player, name],
    )


async def unclaimed_among(database: Database, players: list[str]) -> set[str]:
    rows = await database.read("SELECT id FROM players WHERE id = ANY(%s) AND NOT claimed", [players])
    return {player for (player,) in rows}


class Players:
    """`on_sign_up` is given the caller and the player, also one whom a frontend knew already."""

    def __init__(
        self,
        database: Database,
        identities: Identities,
        limits: RateLimits,
        on_sign_up: Callable[[Caller, str], Awaitable[None]],
        *,
        open_signup: bool,
    ) -> None:
        self._database = database
        self._identities = identities
        self._limits = limits
        self._on_sign_up = on_sign_up
        self._open_signup = open_signup

    async def sign_up(
        self, caller: Caller, new: NewPlayer, address: str, user_agent: str | None
    ) -> tuple[PlayerToken, bool]:
        """The player with a new token, and whether the player is new too."""
        policy.players.sign_up(caller, open_signup=self._open_signup, with_external_id=bool(new.external_id))
        if policy.players.is_member_of_the_public(caller):
            self._limits.signups.take(address)
        frontend, known = policy.players.frontend_of(caller), None
        async with self._database.transaction() as connection:
            if frontend and new.external_id:
                known = await player_known_as(connection, frontend, new.external_id)
            player = known or new_id()
            if not known:
                policy.players.make_player(caller, open_signup=self._open_signup)
                await connection.fetch(
                    _SIGN_UP, [player, new.name, frontend, new.external_id, bool(caller.confined_to)]
                )
            method: SignInMethod = "frontend" if frontend else "sign_up"
            token = await add_device(connection, player, method, user_agent, caller if frontend else None)
        await self._on_sign_up(caller, player)
        return token, not known

    async def get(self, caller: Caller, player: str) -> Player:
        policy.players.see_players(caller, open_signup=self._open_signup)
        found, standing = (
            await existing_player(self._database, player),
            await standing_of(self._database, player),
        )
        rated, rating = standing.rated, await rating_of(self._database, player)
        return Player(player, found.name, rating, rated.partijas, rated.wins, rated.result, standing.overall)

    async def rename(self, caller: Caller, player: str, name: str) -> None:
        policy.players.manage_player(caller, await existing_player(self._database, player))
        async with self._database.transaction() as connection:
            await lock_player(connection, player, caller)
            await connection.fetch("UPDATE players SET name = %s WHERE id = %s", [name, player])
            await announce_change(connection, player)
        self._identities.forget(player)
