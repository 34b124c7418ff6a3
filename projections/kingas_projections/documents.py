"""Read tables that keep one JSON document for each id, beside the columns that their queries need."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from msgspec.json import Decoder, encode

from kingas_projections.ports import Connection

T = TypeVar("T")


async def insert_rows(connection: Connection, table: str, rows: list[dict[str, Any]]) -> None:
    statement = f"INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, %s::json)"
    await connection.fetch(statement, [encode(rows).decode()])


async def replace_rows(
    connection: Connection, table: str, ids: Iterable[str], rows: list[dict[str, Any]]
) -> None:
    """Make these the only rows that have these ids."""
    await connection.fetch(f"DELETE FROM {table} WHERE id = ANY(%s)", [list(ids)])
    await insert_rows(connection, table, rows)


class Documents(Generic[T]):
    def __init__(
        self, table: str, shape: type[T], columns: Callable[[T], dict[str, Any]] = lambda _: {}
    ) -> None:
        self.table = table
        self.decode: Callable[[str], T] = Decoder(shape).decode
        self._columns = columns

    async def load(self, connection: Connection, ids: Iterable[str]) -> dict[str, T]:
        rows = await connection.fetch(
            f"SELECT id, document FROM {self.table} WHERE id = ANY(%s)", [list(ids)]
        )
        return {key: self.decode(document) for key, document in rows}

    async def save(self, connection: Connection, documents: Mapping[str, T]) -> None:
        rows = [
            {"id": key, "document": encode(document).decode(), **self._columns(document)}
            for key, document in documents.items()
        ]
        if rows:
            await replace_rows(connection, self.table, documents, rows)
