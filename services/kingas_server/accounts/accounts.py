"""Making and unmaking players, staff keys and tokens."""

import secrets

from msgspec import Struct

from kingas_projections.database import Connection, Database, fetch
from kingas_server.accounts.callers import StaffRole
from kingas_server.accounts.directory import digest_of


class PlayerRow(Struct, frozen=True):
    id: str
    name: str | None
    frontend: str | None


class StaffKey(Struct, frozen=True):
    id: str
    role: StaffRole
    name: str


def _new_id() -> str:
    # The letter keeps a spreadsheet from reading an id as a number.
    return "u" + secrets.token_hex(10)


async def issue_token(connection: Connection, owner: str) -> str:
    token = "kg_" + secrets.token_urlsafe(32)
    await fetch(
        connection, "INSERT INTO tokens VALUES (%s, %s, %s)", [digest_of(token.encode()), _new_id(), owner]
    )
    return token


async def revoke_tokens(connection: Connection, owner: str) -> None:
    await fetch(connection, "DELETE FROM tokens WHERE owner = %s", [owner])
    await fetch(connection, "UPDATE identity_version SET version = gen_random_uuid()")


async def sign_up(
    database: Database, name: str, frontend: str | None, external_id: str | None
) -> tuple[PlayerRow, str, bool]:
    """The player, a new token, and whether the player is new too."""
    new_id = _new_id()
    async with database.transaction() as connection:
        # The update changes nothing. It is there to lock and return the row of a known player.
        [row] = await fetch(
            connection,
            """
            INSERT INTO players VALUES (%s, %s, %s, %s)
            ON CONFLICT (frontend, external_id) DO UPDATE SET name = players.name RETURNING id, name, frontend
            """,
            [new_id, name, frontend, external_id],
        )
        player = PlayerRow(*row)
        return player, await issue_token(connection, player.id), player.id == new_id


async def find_player(database: Database, player: str) -> PlayerRow | None:
    rows = await database.read("SELECT id, name, frontend FROM players WHERE id = %s", [player])
    return PlayerRow(*rows[0]) if rows else None


async def erase_player(database: Database, player: str) -> None:
    async with database.transaction() as connection:
        # The frontend stays, so that it can repeat an erasure whose answer it lost.
        await fetch(connection, "UPDATE players SET name = NULL, external_id = NULL WHERE id = %s", [player])
        await fetch(connection, "DELETE FROM secrets WHERE author = %s", [player])
        # A fingerprint is an unsalted hash of a request, and so of the text in it.
        await fetch(connection, "DELETE FROM idempotency WHERE caller = %s", [player])
        await revoke_tokens(connection, player)


async def create_key(database: Database, role: StaffRole, name: str) -> tuple[StaffKey, str]:
    key = StaffKey(_new_id(), role, name)
    async with database.transaction() as connection:
        await fetch(
            connection,
            """
            INSERT INTO staff_keys (id, role, name, actor) VALUES (%(id)s, %(role)s, %(name)s, coalesce((
                SELECT actor FROM staff_keys WHERE role = 'frontend' AND role = %(role)s AND name = %(name)s
                ORDER BY number LIMIT 1
            ), %(id)s))
            """,
            {"id": key.id, "role": role, "name": name},
        )
        return key, await issue_token(connection, key.id)


async def list_keys(database: Database, after: int, limit: int) -> list[tuple[int, StaffKey]]:
    rows = await database.read(
        "SELECT number, id, role, name FROM staff_keys WHERE NOT revoked AND number > %s ORDER BY number LIMIT %s",
        [after, limit],
    )
    return [(number, StaffKey(*key)) for number, *key in rows]


async def revoke_key(database: Database, key: str) -> bool:
    async with database.transaction() as connection:
        found = await fetch(
            connection, "UPDATE staff_keys SET revoked = true WHERE id = %s RETURNING 1", [key]
        )
        if found:
            await revoke_tokens(connection, key)
        return bool(found)
