"""A player's own data: downloading all of it, and the parts that erasure removes."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.json import encode

from kingas_client.wire.accounts import PlayerData
from kingas_client.wire.common import Page
from kingas_server.core.callers import Caller
from kingas_server.core.paging import ITEMS_AT_A_TIME, Paging
from kingas_store.database import Connection, Database
from kingas_store.log import decode_secret


@dataclass(frozen=True)
class Part:
    """One list in the download. `read` gives a page of it, and `erase` runs in the transaction of the erasure."""

    name: str
    read: Callable[[Caller, Paging], Awaitable[Page[Any]]]
    erase: Callable[[Connection, str], Awaitable[None]] | None = None


async def as_json(head: PlayerData, parts: Sequence[Part], me: Caller) -> AsyncGenerator[bytes, None]:
    """One object, of the members of `head` and a list for each part, which is never all in memory."""
    yield encode(head)[:-1]
    for part in parts:
        yield b',\n"%b":[' % part.name.encode()
        after, comma = None, b""
        while True:
            page = await part.read(me, Paging(after, ITEMS_AT_A_TIME))
            if page.items:
                yield comma + b",\n".join(map(encode, page.items))
                comma = b",\n"
            if (after := page.next) is None:
                break
        yield b"]"
    yield b"}\n"


async def list_texts(database: Database, me: Caller, paging: Paging) -> Page[dict[str, object]]:
    """What the player has written, such as the reason of a dispute, and at which event."""
    start = paging.number()
    rows = await database.read(
        "SELECT stream, seq, body FROM secrets WHERE author = %s ORDER BY stream, seq OFFSET %s LIMIT %s",
        [me.id, start, paging.limit + 1],
    )
    page, cursor = paging.split(rows, lambda _: start + paging.limit)
    texts = [(stream, seq, decode_secret(body)) for stream, seq, body in page]
    return Page(
        [{"stream": stream, "seq": seq, "text": it.reason or it.reference} for stream, seq, it in texts],
        cursor,
    )


async def erase_texts(connection: Connection, player: str) -> None:
    await connection.fetch("DELETE FROM secrets WHERE author = %s", [player])
    # A fingerprint is an unsalted hash of a request, and so of the text in it.
    await connection.fetch("DELETE FROM idempotency WHERE caller = %s", [player])
