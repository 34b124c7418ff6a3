"""What passwords and passkeys have in common: changing one takes a fresh sign-in, and the player is told."""

from collections.abc import Awaitable, Callable

from kingas_client.wire.notices import CredentialsChange
from kingas_domain.timestamps import Timestamp, later
from kingas_server.accounts.tokens import delete_tokens
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_store.database import Connection
from kingas_store.now import now

FRESH_MS = 10 * 60 * 1000

# Gives a player a notice, if the connection's transaction commits.
Tell = Callable[[Connection, str, CredentialsChange], Awaitable[None]]

_STALE = """
    SELECT 1 WHERE (
        EXISTS (SELECT FROM passwords WHERE player = %(player)s)
        OR EXISTS (SELECT FROM passkeys WHERE player = %(player)s)
    ) AND NOT EXISTS (SELECT FROM tokens WHERE id = %(token)s AND proved_at > %(fresh_since)s)
"""
_ERASED = ("passwords", "passkeys", "link_codes", "frontend_links", "allowances")


def sign_in_of(caller: Caller) -> dict[str, str | Timestamp]:
    """The parameters of a statement that asks how a caller signed in."""
    return {"player": caller.id, "token": caller.token_id, "fresh_since": later(now(), -FRESH_MS)}


async def require_fresh_sign_in(connection: Connection, caller: Caller) -> None:
    """A token may have been left on a borrowed phone. An account with no other proof has only that to go by."""
    if await connection.fetch(_STALE, sign_in_of(caller)):
        detail = "This takes a token from a sign-in with your password or passkey in the last ten minutes."
        raise Forbidden(detail, "fresh_sign_in_needed")


async def claim_from_club(connection: Connection, caller: Caller) -> None:
    """At a first password or passkey: whoever made the account for a club keeps no way in, and no allowance."""
    if await connection.fetch(
        "UPDATE players SET kept_by_club = false WHERE id = %s AND kept_by_club RETURNING 1", [caller.id]
    ):
        await connection.fetch("UPDATE allowances SET allow = '{}' WHERE player = %s", [caller.id])
        await delete_tokens(connection, caller.id, but=caller.token_id)


async def erase_credentials(connection: Connection, player: str) -> None:
    for table in _ERASED:
        await connection.fetch(f"DELETE FROM {table} WHERE player = %s", [player])
