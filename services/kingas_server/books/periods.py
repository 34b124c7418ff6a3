"""A club's closed periods: the streams of its statements."""

from collections.abc import Iterable

from kingas_domain.books.references import MOST_STATEMENTS
from kingas_domain.books.statements.contents import statement_id
from kingas_domain.books.statements.stream import STATEMENT, StatementCommand, StatementState
from kingas_store.catalogue import Catalogue
from kingas_store.database import Database
from kingas_store.streams import Streams
from kingas_store.writer import Writer


class Periods(Streams[StatementState, StatementCommand]):
    def __init__(self, database: Database, writer: Writer, catalogue: Catalogue) -> None:
        super().__init__(STATEMENT, database, writer)
        self._catalogue = catalogue

    async def count(self, club: str) -> int:
        """How many statements the club has. The event store is asked, so the answer never trails."""
        newest = await self._catalogue.last_between(
            statement_id(club, 1), statement_id(club, MOST_STATEMENTS)
        )
        return int(newest[-4:]) if newest else 0

    async def numbered(self, club: str, numbers: Iterable[int]) -> list[StatementState]:
        return await self.loader.states([statement_id(club, number) for number in numbers])
