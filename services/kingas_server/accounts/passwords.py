"""Logins and passwords."""

import unicodedata

from kingas_client.wire.accounts import NewPassword, PlayerToken
from kingas_domain.errors import WrongMoment
from kingas_server import policy
from kingas_server.accounts import guesses
from kingas_server.accounts.hasher import Hasher
from kingas_server.accounts.overview import MAY_RESET
from kingas_server.accounts.tokens import add_device, lock_player
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden, WrongCredentials
from kingas_store.database import Database
from kingas_store.now import now

# The hash that the caller has to match, if any.
_IN_THE_WAY = f"SELECT hash FROM passwords WHERE player = %(player)s AND NOT {MAY_RESET}"


def key_of(login: str) -> str:
    return unicodedata.normalize("NFC", login.strip().casefold())


async def set_password(
    database: Database, hasher: Hasher, caller: Caller, player: str, new: NewPassword
) -> None:
    policy.players.be_player(caller, player)
    given = {"player": player, "token": caller.token_id}
    wrong = Forbidden("Changing a password takes the old one, as `old_password`.", "wrong_password")
    if old := await database.read(_IN_THE_WAY, given):
        async with guesses.guessing(database, guesses.at_the_old_password(caller.token_id, player)):
            # The same password proves itself, so that a first request can be repeated.
            if not await hasher.matches(old[0][0], new.old_password or new.password):
                raise wrong
    hashed = await hasher.hash(new.password)
    async with database.transaction() as connection:
        await lock_player(connection, player, caller)
        if await connection.fetch(_IN_THE_WAY, given) != old:
            raise wrong
        await connection.fetch("DELETE FROM passwords WHERE player = %s", [player])
        if not await connection.fetch(
            "INSERT INTO passwords VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING RETURNING 1",
            [player, new.login.strip(), key_of(new.login), hashed, now()],
        ):
            raise WrongMoment("login_taken", "Another player has that login.")


async def sign_in_with_password(
    database: Database, hasher: Hasher, login: str, password: str, user_agent: str | None
) -> PlayerToken:
    rows = await database.read("SELECT player, hash FROM passwords WHERE login_key = %s", [key_of(login)])
    player, stored = rows[0] if rows else ("", None)
    wrong = WrongCredentials("The login or the password is wrong.")
    if not await hasher.matches(stored, password):
        raise wrong
    async with database.transaction() as connection:
        await lock_player(connection, player)
        # It may have been changed while it was being checked.
        if await connection.fetch("SELECT hash FROM passwords WHERE player = %s", [player]) != [(stored,)]:
            raise wrong
        return await add_device(connection, player, "password", user_agent)
