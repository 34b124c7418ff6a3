"""What no request sets off: ending expired keys, noting which tokens are in use, and clearing out what has run out."""

import asyncio
import time

from kingas_server.accounts.identities import Identities
from kingas_server.accounts.keys import Keys
from kingas_store.database import Database
from kingas_store.now import now

EXPIRY_POLL_S = 1.0
UPKEEP_S = 60.0

# Every node does this, so none waits for a row that another, or a request, is holding.
_NOTE_USE = """
    UPDATE tokens SET last_used_at = %(now)s WHERE id = ANY(ARRAY(
        SELECT id FROM tokens WHERE id = ANY(%(used)s)
        AND (last_used_at IS NULL OR last_used_at < %(now)s::timestamptz - interval '1 hour') FOR UPDATE SKIP LOCKED
    ))
"""
_CLEAR = """
    DELETE FROM {table} WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM {table} WHERE {column} < %s::timestamptz - interval '1 minute'
        LIMIT 50000 FOR UPDATE SKIP LOCKED
    ))
"""
_RUN_OUT = {
    "guesses": "full_at",
    "link_codes": "expires_at",
    "passkey_challenges": "expires_at",
    "identity_changes": "at",
}


async def keep_up(database: Database, identities: Identities, keys: Keys) -> None:
    tidied = time.monotonic()
    while True:
        await asyncio.sleep(EXPIRY_POLL_S)
        await keys.revoke_expired()
        if time.monotonic() - tidied > UPKEEP_S:
            tidied = time.monotonic()
            async with database.connection() as connection:
                await connection.fetch(_NOTE_USE, {"used": identities.take_used_tokens(), "now": now()})
                for table, column in _RUN_OUT.items():
                    await connection.fetch(_CLEAR.format(table=table, column=column), [now()])
