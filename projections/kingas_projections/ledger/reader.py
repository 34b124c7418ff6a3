"""One book among many: the server's own, or a club's."""

from typing import Any, NamedTuple

from kingas_projections.ports import Reader, Rows

IN_BOOK = "book = %(book)s"


def book_key(club: str | None) -> str:
    """What the ledger's tables hold as `book`."""
    return club or ""


class BookReader(NamedTuple):
    database: Reader
    club: str | None

    async def read(self, query: str, **params: Any) -> Rows:
        """The query is given `book` beside these parameters."""
        return await self.database.read(query, params | {"book": book_key(self.club)})
