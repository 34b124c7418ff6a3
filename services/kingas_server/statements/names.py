"""The members' names as they were at a close. Erasing a player deletes theirs, and breaks no signature."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from kingas_client.wire.common import Page
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_store.database import Connection, Database
from kingas_store.writer import salt


class SaltedName(NamedTuple):
    name: str
    salt: str


async def current_names(database: Database, players: Collection[str]) -> dict[str, SaltedName]:
    query = "SELECT id, name FROM players WHERE id = ANY(%s) AND name IS NOT NULL"
    return {player: SaltedName(name, salt()) for player, name in await database.read(query, [list(players)])}


async def keep_names(statement: str, names: Mapping[str, SaltedName], connection: Connection) -> None:
    # The lock makes an erasure come wholly before this or wholly after it.
    await connection.fetch(
        """
        INSERT INTO statement_names
        SELECT %s, id, was.name, salt
        FROM unnest(%s::text[], %s::text[], %s::text[]) AS was(player, name, salt) JOIN players p ON id = player
        WHERE p.name IS NOT NULL FOR SHARE OF p
        """,
        [statement, list(names), [it.name for it in names.values()], [it.salt for it in names.values()]],
    )


async def kept_names(database: Database, statements: list[str]) -> dict[str, dict[str, SaltedName]]:
    """By statement, then player."""
    found: dict[str, dict[str, SaltedName]] = defaultdict(dict)
    query = "SELECT statement, player, name, salt FROM statement_names WHERE statement = ANY(%s)"
    for statement, player, *name in await database.read(query, [statements]):
        found[statement][player] = SaltedName(*name)
    return found


async def list_own_names(database: Database, me: Caller, paging: Paging) -> Page[dict[str, str]]:
    rows = await database.read(
        "SELECT statement, name FROM statement_names WHERE player = %s AND statement > %s ORDER BY 1 LIMIT %s",
        [me.id, paging.after or "", paging.limit + 1],
    )
    page, cursor = paging.split(rows, lambda row: row[0])
    return Page([{"statement": statement, "name": name} for statement, name in page], cursor)


async def erase_names(connection: Connection, player: str) -> None:
    await connection.fetch("DELETE FROM statement_names WHERE player = %s", [player])
