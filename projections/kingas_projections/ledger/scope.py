"""One book among many: the server's own, or a club's.

Every query of the ledger is written once, for the server's tables. For a club, a WITH clause gives those
names to the club's rows instead, and Postgres plans the query as if it had been written for them.
"""

from collections.abc import Mapping

from kingas_projections.ports import Params, Reader, Rows

LEDGER_TABLES = ("ledger_entries", "ledger_postings", "ledger_balances")


def in_book(club: str | None, query: str, params: Params = ()) -> tuple[str, Params]:
    """A query that begins with SELECT or UPDATE, and its parameters, as they read this book."""
    if club is None:
        return query, params
    if isinstance(params, Mapping):
        placeholder, params = "%(club)s", {**params, "club": club}
    else:
        placeholder, params = "%s", [*(club for _ in LEDGER_TABLES), *params]
    shadows = (
        f"{table} AS NOT MATERIALIZED (SELECT * FROM club_{table} WHERE club = {placeholder})"
        for table in LEDGER_TABLES
    )
    return f"WITH {', '.join(shadows)} {query}", params


def table_of(club: str | None, table: str) -> str:
    """The table that a book's rows are written to."""
    return f"club_{table}" if club else table


class BookReader:
    def __init__(self, database: Reader, club: str | None) -> None:
        self._database = database
        self._club = club

    async def read(self, query: str, params: Params = ()) -> Rows:
        return await self._database.read(*in_book(self._club, query, params))
