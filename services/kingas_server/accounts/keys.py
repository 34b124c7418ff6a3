"""Staff keys."""

from kingas_client.wire.accounts import KeyToken, NewKey, StaffKey
from kingas_client.wire.common import Page
from kingas_domain.timestamps import from_ms, to_ms
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.tokens import delete_tokens, issue_token, new_id
from kingas_server.core.errors import Malformed
from kingas_server.core.paging import Paging
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.now import now

_CREATE = """
    INSERT INTO staff_keys (id, role, name, expires_at, club, actor)
    VALUES (%(id)s, %(role)s, %(name)s, %(expires_at)s, %(club)s, coalesce((
        SELECT actor FROM staff_keys WHERE role = 'frontend' AND role = %(role)s AND name = %(name)s
            AND club IS NOT DISTINCT FROM %(club)s
        ORDER BY number LIMIT 1
    ), %(id)s))
"""


async def create_key(database: Database, new: NewKey, club: str | None = None) -> KeyToken:
    key, expires_at = new_id(), from_ms(to_ms(new.expires_at.isoformat())) if new.expires_at else None
    if expires_at and expires_at <= now():
        raise Malformed("`expires_at` must be in the future.")
    async with database.transaction() as connection:
        await connection.fetch(
            _CREATE, {"id": key, "role": new.role, "name": new.name, "expires_at": expires_at, "club": club}
        )
        return KeyToken(key, new.role, new.name, await issue_token(connection, key), expires_at)


async def list_keys(database: Database, paging: Paging, club: str | None = None) -> Page[StaffKey]:
    """A club's, or without a club all of them."""
    rows = await database.read(
        f"""
        SELECT number, id, role, name, as_timestamp(expires_at) FROM staff_keys
        WHERE NOT revoked AND number > %(after)s AND {_of(club)} ORDER BY number LIMIT %(limit)s
        """,
        {"after": paging.number(), "limit": paging.limit + 1, "club": club},
    )
    page, cursor = paging.split(rows, lambda row: row[0])
    return Page([StaffKey(*key) for _, *key in page], cursor)


async def revoke_key(database: Database, identities: Identities, key: str, club: str | None = None) -> None:
    async with database.transaction() as connection:
        if not await connection.fetch(
            f"UPDATE staff_keys SET revoked = true WHERE id = %(id)s AND {_of(club)} RETURNING 1",
            {"id": key, "club": club},
        ):
            raise NotFound("key")
        await delete_tokens(connection, key)
    identities.forget(key)


def _of(club: str | None) -> str:
    return "club = %(club)s" if club else "true"
