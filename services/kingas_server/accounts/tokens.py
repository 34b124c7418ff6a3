"""Bearer tokens. Only their hashes are stored."""

import secrets
from hashlib import sha256

from kingas_store.database import Connection


def new_id() -> str:
    # The letter keeps a spreadsheet from reading an id as a number.
    return "u" + secrets.token_hex(10)


def digest_of(token: bytes) -> bytes:
    return sha256(token).digest()


async def issue_token(connection: Connection, owner: str) -> str:
    token = "kg_" + secrets.token_urlsafe(32)
    await connection.fetch(
        "INSERT INTO tokens VALUES (%s, %s, %s)", [digest_of(token.encode()), new_id(), owner]
    )
    return token


async def delete_tokens(connection: Connection, owner: str) -> None:
    await connection.fetch("DELETE FROM tokens WHERE owner = %s", [owner])
    await connection.fetch("UPDATE identity_version SET version = gen_random_uuid()")
