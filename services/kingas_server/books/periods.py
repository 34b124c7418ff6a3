"""A club's closed periods: the streams of its statements."""

from collections.abc import Iterable

from kingas_domain.books.references import MOST_STATEMENTS
from kingas_domain.books.statements.contents import statement_id
from kingas_domain.books.statements.stream import STATEMENT, StatementCommand, StatementState
from kingas_domain.timestamps import Timestamp
from kingas_projections.ledger.entries import Cut
from kingas_store.catalogue import Catalogue
from kingas_store.database import Database
from kingas_store.loader import Snapshot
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

    async def newest(self, club: str) -> Snapshot[StatementState] | None:
        number = await self.count(club)
        snapshot = await self.current(statement_id(club, number)) if number else None
        while snapshot and snapshot.state.next:
            snapshot = await self.current(snapshot.state.next)
        return snapshot

    async def cut(self, club: str | None, at: Timestamp | None) -> Cut | None:
        """A closed period takes no more entries: one that was on its way during the close counts in the next."""
        if at is None:
            return None
        found, low, high = Cut(at), 1, await self.count(club) if club else 0
        while club and low <= high:
            contents = (await self.current(statement_id(club, (low + high) // 2))).state.contents
            if contents.before >= at:
                found, high = Cut(at, contents.checkpoint.seq), contents.number - 1
            else:
                low = contents.number + 1
        return found
