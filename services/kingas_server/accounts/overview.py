"""What a player sees of their own account: the ways into it, and who else has been given one."""

from kingas_client.wire.accounts import Account, FrontendLink, Passkey, Recovery
from kingas_server import policy
from kingas_server.accounts.players import existing_player
from kingas_server.core.callers import Caller
from kingas_store.database import Database

# A token from somebody else's code may replace a password that is older than itself.
MAY_RESET = """
    EXISTS (SELECT FROM tokens t WHERE t.id = %(token)s AND method = 'recovery' AND t.created_at > set_at)
"""
_PASSKEYS = """
    SELECT id, user_agent, as_timestamp(created_at), as_timestamp(last_used_at) FROM passkeys
    WHERE player = %(player)s ORDER BY created_at
"""
_FRONTENDS = """
    SELECT frontend, external_id, true FROM players WHERE id = %(player)s AND frontend IS NOT NULL
    UNION ALL SELECT frontend, external_id, false FROM frontend_links WHERE player = %(player)s
"""
_RECOVERIES = """
    SELECT r.id, issued_by, issuer_role, coalesce(
        (SELECT name FROM staff_keys WHERE id = issued_by), (SELECT name FROM players WHERE id = issued_by)
    ), as_timestamp(issued_at), as_timestamp(used_at)
    FROM recoveries r WHERE player = %(player)s ORDER BY issued_at DESC
"""


async def get_account(database: Database, caller: Caller, player: str) -> Account:
    policy.players.be_player(caller, player)
    name, given = (await existing_player(database, player)).name, {"player": player, "token": caller.token_id}
    passwords = await database.read(
        f"SELECT login, NOT {MAY_RESET} FROM passwords WHERE player = %(player)s", given
    )
    login, needs_old_password = passwords[0] if passwords else (None, False)
    passkeys = [Passkey(*row) for row in await database.read(_PASSKEYS, given)]
    frontends = [FrontendLink(*row) for row in await database.read(_FRONTENDS, given)]
    return Account(
        id=player,
        name=name,
        secured=bool(login or passkeys or any(link.external_id for link in frontends)),
        login=login,
        needs_old_password=needs_old_password,
        passkeys=passkeys,
        frontends=frontends,
        recoveries=[Recovery(*row) for row in await database.read(_RECOVERIES, given)],
    )
