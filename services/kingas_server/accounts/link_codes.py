"""Short codes that sign a player in once: on another device, in a frontend, or after losing everything."""

import secrets
from collections.abc import Awaitable, Callable

from kingas_client.wire.accounts import Allowance, LinkCode, PlayerToken, SignInMethod
from kingas_domain.timestamps import later
from kingas_server import policy
from kingas_server.accounts.credentials import Tell
from kingas_server.accounts.frontends import Frontends
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.players import existing_player
from kingas_server.accounts.tokens import add_device, announce_change, digest_of, lock_player, new_id
from kingas_server.core.callers import Caller
from kingas_server.core.errors import WrongCredentials
from kingas_server.core.qr import qr_image
from kingas_server.core.rate_limits import RateLimits
from kingas_server.core.workers import Workers
from kingas_store.database import Database
from kingas_store.now import now

CODE_LIFE_MS = 10 * 60 * 1000
MOST_CODES = 10

# Crockford's base 32, whose letters cannot be taken for one another. Ten of them hold 50 bits.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_AS_MEANT = str.maketrans("OIL", "011", "-‐‑–")
_DROP_OLDEST = """
    DELETE FROM link_codes WHERE digest = ANY(ARRAY(
        SELECT digest FROM link_codes WHERE player = %s ORDER BY expires_at DESC OFFSET %s
    ))
"""


class LinkCodes:
    """`hosts` says whether a caller is the owner of a club that has this player as a member."""

    def __init__(
        self,
        database: Database,
        identities: Identities,
        limits: RateLimits,
        workers: Workers,
        frontends: Frontends,
        tell: Tell,
        hosts: Callable[[Caller, str], Awaitable[bool]],
    ) -> None:
        self._database = database
        self._identities = identities
        self._limits = limits
        self._workers = workers
        self._frontends = frontends
        self._tell = tell
        self._hosts = hosts

    async def create(
        self, caller: Caller, player: str, allow: list[Allowance] | None, site_url: str
    ) -> LinkCode:
        """A code from anybody but the player or the frontend that made them is recorded, and shown to the player."""
        self._limits.account_work.take(f"{caller.id} {player}")
        is_host = not (await existing_player(self._database, player)).claimed and await self._hosts(
            caller, player
        )
        code, at = "".join(secrets.choice(_ALPHABET) for _ in range(10)), now()
        recovery, expires_at = None, later(at, CODE_LIFE_MS)
        async with self._database.transaction() as connection:
            await lock_player(connection, player, caller)
            found = await existing_player(connection, player)
            policy.players.issue_link_code(caller, found, is_host=is_host, allows=bool(allow))
            if not policy.players.keeps_account(caller, found):
                row = [recovery := new_id(), player, caller.id, caller.role, at]
                await connection.fetch("INSERT INTO recoveries VALUES (%s, %s, %s, %s, %s)", row)
            await connection.fetch(_DROP_OLDEST, [player, MOST_CODES - 1])
            await connection.fetch(
                "INSERT INTO link_codes VALUES (%s, %s, %s, %s, %s)",
                [_digest(code), player, recovery, expires_at, allow],
            )
        shown = f"{code[:5]}-{code[5:]}"
        # A browser sends nothing after the # to a server, so the code reaches no log.
        url = f"{site_url}/#/sign-in?code={shown}"
        return LinkCode(shown, expires_at, url, await self._workers.run(qr_image, url))

    async def redeem(
        self, caller: Caller, code: str, external_id: str | None, user_agent: str | None
    ) -> PlayerToken:
        digest, at, is_frontend = _digest(code), now(), policy.players.frontend_of(caller) is not None
        wrong = WrongCredentials("The code is wrong, used or more than ten minutes old.")
        async with self._database.transaction() as connection:
            found = await connection.fetch("SELECT player FROM link_codes WHERE digest = %s", [digest])
            if not found:
                raise wrong
            [(player,)] = found
            await lock_player(connection, player)
            taken = await connection.fetch(
                "DELETE FROM link_codes WHERE digest = %s AND expires_at > %s RETURNING recovery, allow",
                [digest, at],
            )
            if not taken:
                raise wrong
            [(recovery, allow)] = taken
            policy.players.redeem_link_code(caller, is_for_a_frontend=allow is not None)
            if recovery:
                await connection.fetch("UPDATE recoveries SET used_at = %s WHERE id = %s", [at, recovery])
            if is_frontend:
                await self._frontends.link(connection, caller, player, external_id, allow or [])
            else:
                await self._tell(connection, player, "device_linked")
            method: SignInMethod = "recovery" if recovery else "link_code"
            token = await add_device(connection, player, method, user_agent, caller if is_frontend else None)
            if is_frontend:
                # A second code may allow less than the first did.
                await announce_change(connection, player)
        self._identities.forget(player)
        return token


def _digest(typed: str) -> bytes:
    return digest_of("".join(typed.split()).upper().translate(_AS_MEANT).encode())
