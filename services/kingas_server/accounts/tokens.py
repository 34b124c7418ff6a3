"""Bearer tokens. Only their hashes are stored.

A transaction that changes an account locks the player's row first and announces its change last, so that two
of them cannot deadlock.
"""

import secrets
from hashlib import sha256

from kingas_client.wire.accounts import PlayerToken, SignInMethod
from kingas_server import policy
from kingas_server.core.callers import NOBODY, Caller
from kingas_server.core.errors import Unauthenticated
from kingas_store.database import Connection
from kingas_store.errors import NotFound
from kingas_store.now import now

# Each method and each frontend is counted apart, so that none can push out the player's phone or another's token.
MOST_TOKENS_PER_METHOD = 32

# Whoever signed in by one of these has just proved who they are.
_PROOFS = ("password", "passkey", "recovery")

_ISSUE = """
    INSERT INTO tokens (digest, id, owner, method, user_agent, created_at, last_used_at, club, via, proved_at)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
"""
_RETIRE_UNUSED = """
    DELETE FROM tokens WHERE id = ANY(ARRAY(
        SELECT id FROM tokens WHERE owner = %s AND method = %s AND via IS NOT DISTINCT FROM %s
        ORDER BY id = %s DESC, last_used_at DESC OFFSET %s
    )) RETURNING 1
"""
_ANNOUNCE = """
    WITH old AS (SELECT version FROM identity_version FOR UPDATE),
    new AS (UPDATE identity_version SET version = gen_random_uuid() FROM old RETURNING old.version AS before,
        identity_version.version AS after)
    INSERT INTO identity_changes (before, after, owner, at) SELECT before, after, %s, %s FROM new
"""


def new_id() -> str:
    # The letter keeps a spreadsheet from reading an id as a number.
    return "u" + secrets.token_hex(10)


def digest_of(token: bytes) -> bytes:
    return sha256(token).digest()


async def lock_player(connection: Connection, player: str, caller: Caller | None = None) -> str:
    """Gives the name. A node trusts a revoked token for a moment, in which it must not make a new way in."""
    rows = await connection.fetch("SELECT name FROM players WHERE id = %s FOR NO KEY UPDATE", [player])
    if not rows or rows[0][0] is None:
        raise NotFound("player")
    own_token = caller.token_id if caller and caller.id == player else None
    if own_token and not await connection.fetch("SELECT 1 FROM tokens WHERE id = %s", [own_token]):
        raise Unauthenticated("The token has been revoked.")
    return str(rows[0][0])


async def hold_player(connection: Connection, player: str) -> None:
    """For an append that takes a player in. Their erasure then comes wholly before it, or wholly after."""
    if not await connection.fetch(
        "SELECT 1 FROM players WHERE id = %s AND name IS NOT NULL FOR SHARE", [player]
    ):
        raise Unauthenticated("The player has been erased.")


async def issue_token(
    connection: Connection,
    owner: str,
    method: SignInMethod | None = None,
    user_agent: str | None = None,
    maker: Caller = NOBODY,
) -> str:
    """A token is confined as its maker is, and comes through the same frontend."""
    token, at = "kg_" + secrets.token_urlsafe(32), now()
    row = [digest_of(token.encode()), new_id(), owner, method, user_agent, at, at]
    via, proved_at = policy.players.through(maker), at if method in _PROOFS else None
    await connection.fetch(_ISSUE, [*row, maker.confined_to, via, proved_at])
    return token


async def add_device(
    connection: Connection,
    player: str,
    method: SignInMethod,
    user_agent: str | None,
    maker: Caller | None = None,
) -> PlayerToken:
    """A token for a player. Past the limit, it replaces the one that has gone unused longest."""
    name, maker = await lock_player(connection, player, maker), maker or NOBODY
    via = policy.players.through(maker)
    # The lock makes the key's revocation, which ends its tokens, come wholly before this or wholly after it.
    if maker.confined_to and not await connection.fetch(
        "SELECT 1 FROM staff_keys WHERE actor = %s AND NOT revoked FOR SHARE", [via]
    ):
        raise Unauthenticated("The key has been revoked.")
    if via is None and await connection.fetch(
        "UPDATE players SET claimed = true WHERE id = %s AND NOT claimed RETURNING 1", [player]
    ):
        # Whoever added the player by name must not keep a way in.
        await connection.fetch("DELETE FROM link_codes WHERE player = %s", [player])
    retired = await connection.fetch(
        _RETIRE_UNUSED, [player, method, via, maker.token_id, MOST_TOKENS_PER_METHOD - 1]
    )
    token = await issue_token(connection, player, method, user_agent, maker)
    if retired:
        await announce_change(connection, player)
    return PlayerToken(player, name, token)


async def delete_tokens(connection: Connection, owner: str, *, but: str = "") -> None:
    """Unused link codes go too, since a lost device could have made one."""
    await connection.fetch("SELECT FROM players WHERE id = %s FOR NO KEY UPDATE", [owner])
    await connection.fetch("DELETE FROM link_codes WHERE player = %s", [owner])
    await connection.fetch("DELETE FROM tokens WHERE owner = %s AND id <> %s", [owner, but])
    await announce_change(connection, owner)


async def announce_change(connection: Connection, owner: str) -> None:
    """Makes every node forget the tokens and the name that it has cached for this player or key."""
    await connection.fetch(_ANNOUNCE, [owner, now()])
