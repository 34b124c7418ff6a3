"""Free text, which is the one kind of secret that has an author, and can be erased."""

from kingas_domain.events import Secret
from kingas_store.database import Connection, Database
from kingas_store.log import decode_secret


async def texts_by(database: Database, author: str, skip: int, limit: int) -> list[tuple[str, int, Secret]]:
    """With the stream and the seq of each."""
    rows = await database.read(
        "SELECT stream, seq, body FROM secrets WHERE author = %s ORDER BY stream, seq OFFSET %s LIMIT %s",
        [author, skip, limit],
    )
    return [(stream, seq, decode_secret(body)) for stream, seq, body in rows]


async def erase_texts(connection: Connection, author: str) -> None:
    await connection.fetch("DELETE FROM secrets WHERE author = %s", [author])
    # A fingerprint is an unsalted hash of a request, and so of the text in it.
    await connection.fetch("DELETE FROM idempotency WHERE caller = %s", [author])
