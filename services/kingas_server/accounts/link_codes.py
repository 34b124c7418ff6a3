"""Short codes that sign a player in once: on another device, in a frontend, or after losing everything."""

import secrets

from msgspec.structs import replace

from kingas_client.wire.accounts import LinkCode, PlayerToken
from kingas_domain.timestamps import later
from kingas_server import policy
from kingas_server.accounts.frontends import link_frontend
from kingas_server.accounts.players import existing_player
from kingas_server.accounts.tokens import add_device, digest_of, lock_player, new_id
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.members import is_owners_guest
from kingas_server.core.callers import Caller
from kingas_server.core.errors import WrongCredentials
from kingas_server.core.qr import qr_image
from kingas_store.database import Connection, Database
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


async def create_link_code(database: Database, clubs: Clubs, caller: Caller, player: str) -> LinkCode:
    found = await existing_player(database, player)
    frontends = found.frontends
    if found.claimed or not await is_owners_guest(database, clubs, caller, player):
        policy.players.manage_player(caller, player, frontends)
    async with database.transaction() as connection:
        recorded = not policy.players.acts_for_player(caller, player, frontends)
        issued = await issue_link_code(connection, player, caller, recorded=recorded)
        # A guest may have claimed the account between the check above and the lock.
        if not found.claimed and await connection.fetch(
            "SELECT 1 FROM players WHERE id = %s AND claimed", [player]
        ):
            policy.players.manage_player(caller, player, frontends)
        return issued


async def issue_link_code(
    connection: Connection, player: str, issuer: Caller, *, recorded: bool = True
) -> LinkCode:
    """Asks no permission, and needs a transaction. A recorded code is shown to the player, with who issued it."""
    await lock_player(connection, player, issuer)
    code, at = "".join(secrets.choice(_ALPHABET) for _ in range(10)), now()
    recovery, expires_at = new_id() if recorded else None, later(at, CODE_LIFE_MS)
    if recovery:
        await connection.fetch(
            "INSERT INTO recoveries VALUES (%s, %s, %s, %s, %s)",
            [recovery, player, issuer.id, issuer.role, at],
        )
    await connection.fetch(_DROP_OLDEST, [player, MOST_CODES - 1])
    await connection.fetch(
        "INSERT INTO link_codes VALUES (%s, %s, %s, %s)", [_digest(code), player, recovery, expires_at]
    )
    return LinkCode(f"{code[:5]}-{code[5:]}", expires_at)


async def with_qr(issued: LinkCode, site_url: str) -> LinkCode:
    # A browser sends nothing after the # to a server, so the code reaches no log.
    url = f"{site_url}/#/sign-in?code={issued.code}"
    return replace(issued, url=url, qr=await qr_image(url))


async def redeem_link_code(
    database: Database, caller: Caller, code: str, user_agent: str | None, link: tuple[str, str] | None
) -> PlayerToken:
    """`link` is a frontend's name and its own id for the player."""
    digest, at = _digest(code), now()
    wrong = WrongCredentials("The code is wrong, used or more than ten minutes old.")
    async with database.transaction() as connection:
        found = await connection.fetch("SELECT player FROM link_codes WHERE digest = %s", [digest])
        if not found:
            raise wrong
        [(player,)] = found
        await lock_player(connection, player)
        taken = await connection.fetch(
            "DELETE FROM link_codes WHERE digest = %s AND expires_at > %s RETURNING recovery", [digest, at]
        )
        if not taken:
            raise wrong
        [(recovery,)] = taken
        if recovery:
            await connection.fetch("UPDATE recoveries SET used_at = %s WHERE id = %s", [at, recovery])
        if link:
            await link_frontend(connection, player, *link)
        return await add_device(
            connection,
            player,
            "recovery" if recovery else "link_code",
            user_agent,
            caller if caller.confined_to else None,
        )


def _digest(typed: str) -> bytes:
    return digest_of("".join(typed.split()).upper().translate(_AS_MEANT).encode())
