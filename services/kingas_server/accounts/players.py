"""Players: signing up, their names and tokens, and erasure."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from kingas_client.wire.accounts import NewPlayer, Player, PlayerToken, SignInMethod
from kingas_domain.errors import WrongMoment
from kingas_domain.partija.commands import Cancel
from kingas_projections.leaderboard import standing_of
from kingas_projections.ledger.balances import has_balance, has_contestable_money
from kingas_projections.ledger.reader import BookReader
from kingas_projections.ratings import rating_of
from kingas_projections.scoreboard import is_at_a_table, open_tables_of
from kingas_server import policy
from kingas_server.accounts.frontends import player_known_as
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.own_data import Part
from kingas_server.accounts.tokens import add_device, announce_change, delete_tokens, lock_player, new_id
from kingas_server.clubs.leaving import leave_every_club
from kingas_server.core.callers import Caller
from kingas_server.core.freshness import require_caught_up
from kingas_server.core.rate_limits import RateLimits
from kingas_server.tables.partijas import Partijas
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.now import now

# The update changes nothing. It returns the row of a player whom a node of the first release has just made.
_SIGN_UP = """
    INSERT INTO players (id, name, frontend, external_id) VALUES (%s, %s, %s, %s)
    ON CONFLICT (frontend, external_id) DO UPDATE SET name = players.name RETURNING id
"""
_FIND = """
    SELECT name, array_remove(frontend || ARRAY(SELECT frontend FROM frontend_links WHERE player = id), NULL), claimed
    FROM players WHERE id = %s
"""


class PlayerRow(Struct, frozen=True):
    """`name` is None once the player has been erased. `claimed` says whether they have ever had a token."""

    name: str | None
    frontends: list[str]
    claimed: bool


async def find_player(database: Database, player: str) -> PlayerRow | None:
    rows = await database.read(_FIND, [player])
    return PlayerRow(*rows[0]) if rows else None


async def existing_player(database: Database, player: str) -> PlayerRow:
    if found := await find_player(database, player):
        return found
    raise NotFound("player")


async def add_unclaimed_player(database: Database, player: str, name: str) -> None:
    """A player without a token, who can claim the account with a link code."""
    statement = "INSERT INTO players (id, name, claimed) VALUES (%s, %s, false) ON CONFLICT DO NOTHING"
    await database.read(statement, [player, name])


async def unclaimed_among(database: Database, players: list[str]) -> set[str]:
    rows = await database.read("SELECT id FROM players WHERE id = ANY(%s) AND NOT claimed", [players])
    return {player for (player,) in rows}


async def sign_up(
    database: Database,
    limits: RateLimits,
    caller: Caller,
    address: str,
    user_agent: str | None,
    new: NewPlayer,
    *,
    open_signup: bool,
) -> tuple[PlayerToken, bool]:
    """The player with a new token, and whether the player is new too."""
    policy.players.sign_up(caller, open_signup=open_signup, with_external_id=new.external_id is not None)
    if policy.players.is_member_of_the_public(caller):
        limits.signups.take(address)
    fresh, frontend, player = new_id(), policy.players.frontend_of(caller), None
    async with database.transaction() as connection:
        if frontend and new.external_id:
            player = await player_known_as(connection, frontend, new.external_id)
        if player is None:
            [(player,)] = await connection.fetch(_SIGN_UP, [fresh, new.name, frontend, new.external_id])
        token = await add_device(
            connection, player, "frontend" if frontend else "sign_up", user_agent, caller
        )
        return token, player == fresh


async def get_player(database: Database, caller: Caller, player: str, *, open_signup: bool) -> Player:
    policy.players.see_players(caller, open_signup=open_signup)
    found, standing = await existing_player(database, player), await standing_of(database, player)
    rated, rating = standing.rated, await rating_of(database, player)
    return Player(player, found.name, rating, rated.partijas, rated.wins, rated.result, standing.overall)


async def create_token(
    database: Database, caller: Caller, player: str, user_agent: str | None
) -> PlayerToken:
    policy.players.issue_token(caller, player, (await existing_player(database, player)).frontends)
    method: SignInMethod = "frontend" if policy.players.frontend_of(caller) else "token"
    async with database.transaction() as connection:
        return await add_device(connection, player, method, user_agent, caller)


async def rename_player(
    database: Database, identities: Identities, caller: Caller, player: str, name: str
) -> None:
    policy.players.manage_player(caller, player, (await existing_player(database, player)).frontends)
    async with database.transaction() as connection:
        await lock_player(connection, player, caller)
        await connection.fetch("UPDATE players SET name = %s WHERE id = %s", [name, player])
        await announce_change(connection, player)
    identities.forget(player)


async def revoke_tokens(database: Database, identities: Identities, caller: Caller, player: str) -> None:
    policy.players.manage_player(caller, player, (await existing_player(database, player)).frontends)
    async with database.transaction() as connection:
        await delete_tokens(connection, player)
    identities.forget(player)


async def erase_player(
    database: Database,
    partijas: Partijas,
    identities: Identities,
    parts: Sequence[Part],
    caller: Caller,
    player: str,
    *,
    force: bool,
) -> None:
    policy.players.manage_player(caller, player, (await existing_player(database, player)).frontends)
    await require_caught_up(database, "scoreboard")
    if await is_at_a_table(database, player):
        raise WrongMoment("still_playing", "The player sits at a table that is open or in play.")
    force = force and policy.players.may_erase_with_a_balance(caller)
    if not force:
        await require_caught_up(database, "ledger")
        if await has_balance(BookReader(database, None), player):
            detail = "The player owes money or is owed some. Settle it, or have an admin add `?force=true`."
            raise WrongMoment("balance_outstanding", detail)
        if await has_contestable_money(BookReader(database, None), player, now()):
            detail = "A ruling could still change the player's money: a dispute, or its window, is open."
            raise WrongMoment("money_contestable", detail)
    await leave_every_club(database, partijas.clubs, caller.id, player, force=force)
    for table in await open_tables_of(database, player):
        # The table may have started meanwhile, and then belongs to those who play at it.
        with suppress(WrongMoment):
            await partijas.execute(table, lambda *_: [Cancel(caller.actor)])
    async with database.transaction() as connection:
        # The frontend stays, so that it can repeat an erasure whose answer it lost.
        # A trigger on this update removes the credentials.
        await connection.fetch("UPDATE players SET name = NULL, external_id = NULL WHERE id = %s", [player])
        for part in parts:
            if part.erase:
                await part.erase(connection, player)
        await delete_tokens(connection, player)
    identities.forget(player)
