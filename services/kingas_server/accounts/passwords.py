"""Logins and passwords."""

import unicodedata

from kingas_client.wire.accounts import NewPassword, PlayerToken
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_server import policy
from kingas_server.accounts import guesses
from kingas_server.accounts.credentials import (
    Tell,
    claim_from_club,
    require_fresh_sign_in,
    sign_in_of,
)
from kingas_server.accounts.hasher import Hasher
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.strength import is_weak
from kingas_server.accounts.tokens import add_device, lock_player
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden, WrongCredentials
from kingas_server.core.rate_limits import RateLimits
from kingas_server.core.workers import Workers
from kingas_store.database import Database
from kingas_store.now import now

# A token from somebody else's code may replace a password that is older than itself. So may one from a passkey,
# while it is fresh.
MAY_RESET = """EXISTS (
    SELECT FROM tokens t WHERE t.id = %(token)s AND (
        (method = 'recovery' AND t.created_at > set_at) OR (method = 'passkey' AND proved_at > %(fresh_since)s)
    )
)"""
# The password that there is, and whether the caller has to match it.
_OLD = f"SELECT hash, NOT {MAY_RESET} FROM passwords WHERE player = %(player)s"


def key_of(login: str) -> str:
    return unicodedata.normalize("NFC", login.strip().casefold())


class Passwords:
    def __init__(
        self, database: Database, workers: Workers, identities: Identities, limits: RateLimits, tell: Tell
    ) -> None:
        self._database = database
        self._identities = identities
        self._limits = limits
        self._tell = tell
        self._hasher = Hasher()
        self._workers = workers

    async def set(self, caller: Caller, player: str, new: NewPassword) -> None:
        self._limits.account_work.take(caller.id)
        policy.players.be_player(caller, player)
        given = sign_in_of(caller)
        wrong = Forbidden("Changing a password takes the old one, as `old_password`.", "wrong_password")
        if (old := await self._database.read(_OLD, given)) and old[0][1]:
            async with guesses.guessing(self._database, guesses.at_the_old_password(caller.token_id, player)):
                # The same password proves itself, so that a first request can be repeated.
                if not await self._hasher.matches(old[0][0], new.old_password or new.password):
                    raise wrong
        if await self._workers.run(is_weak, new.password, [new.login.strip(), caller.name]):
            detail = (
                "This password is too easy to guess. A few words that do not belong together make a good one."
            )
            raise AgainstTheRules("weak_password", detail)
        hashed = await self._hasher.hash(new.password)
        async with self._database.transaction() as connection:
            await lock_player(connection, player, caller)
            if await connection.fetch(_OLD, given) != old:
                raise wrong
            if not old:
                await require_fresh_sign_in(connection, caller)
            await connection.fetch("DELETE FROM passwords WHERE player = %s", [player])
            if not await connection.fetch(
                "INSERT INTO passwords VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING RETURNING 1",
                [player, new.login.strip(), key_of(new.login), hashed, now()],
            ):
                raise WrongMoment("login_taken", "Another player has that login.")
            await self._tell(connection, player, "password_set")
            await claim_from_club(connection, caller)
        self._identities.forget(player)

    async def sign_in(self, login: str, password: str, user_agent: str | None) -> PlayerToken:
        query = "SELECT player, hash FROM passwords WHERE login_key = %s"
        rows = await self._database.read(query, [key_of(login)])
        player, stored = rows[0] if rows else ("", None)
        wrong = WrongCredentials("The login or the password is wrong.")
        if not await self._hasher.matches(stored, password):
            raise wrong
        async with self._database.transaction() as connection:
            await lock_player(connection, player)
            # It may have been changed while it was being checked.
            if await connection.fetch(query, [key_of(login)]) != rows:
                raise wrong
            return await add_device(connection, player, "password", user_agent)
