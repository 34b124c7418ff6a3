"""Staff keys."""

from kingas_client.wire.accounts import KeyToken, NewKey, StaffKey
from kingas_client.wire.common import Page
from kingas_domain.timestamps import from_ms, to_ms
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.tokens import delete_tokens, issue_token, new_id
from kingas_server.errors import Malformed
from kingas_server.paging import Paging
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.now import now

_CREATE = """
    INSERT INTO staff_keys (id, role, name, expires_at, actor)
    VALUES (%(id)s, %(role)s, %(name)s, %(expires_at)s, coalesce((
        SELECT actor FROM staff_keys WHERE role = 'frontend' AND role = %(role)s AND name = %(name)s
        ORDER BY number LIMIT 1
    ), %(id)s))
"""


async def create_key(database: Database, new: NewKey) -> KeyToken:
    key, expires_at = new_id(), from_ms(to_ms(new.expires_at.isoformat())) if new.expires_at else None
    if expires_at and expires_at <= now():
        raise Malformed("`expires_at` must be in the future.")
    async with database.transaction() as connection:
        await connection.fetch(
            _CREATE, {"id": key, "role": new.role, "name": new.name, "expires_at": expires_at}
        )
        return KeyToken(key, new.role, new.name, await issue_token(connection, key), expires_at)


async def list_keys(database: Database, paging: Paging) -> Page[StaffKey]:
    rows = await database.read(
        """
        SELECT number, id, role, name, as_timestamp(expires_at) FROM staff_keys
        WHERE NOT revoked AND number > %s ORDER BY number LIMIT %s
        """,
        [paging.number(), paging.limit + 1],
    )
    page, cursor = paging.split(rows, lambda row: row[0])
    return Page([StaffKey(*key) for _, *key in page], cursor)


async def revoke_key(database: Database, identities: Identities, key: str) -> None:
    async with database.transaction() as connection:
        if not await connection.fetch(
            "UPDATE staff_keys SET revoked = true WHERE id = %s RETURNING 1", [key]
        ):
            raise NotFound("key")
        await delete_tokens(connection, key)
    identities.forget(key)
