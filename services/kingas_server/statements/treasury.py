"""The parts that closing and paying need, and the ways to find a club's statements."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kingas_domain.books.references import MOST_STATEMENTS
from kingas_domain.books.statements.contents import statement_id
from kingas_domain.books.statements.stream import StatementCommand, StatementState
from kingas_domain.club.state import Club
from kingas_domain.receipt import Signer
from kingas_server import policy
from kingas_server.books.payments import Payments
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.streams import Streams


@dataclass(frozen=True)
class Treasury:
    database: Database
    clubs: Clubs
    statements: Streams[StatementState, StatementCommand]
    payments: Payments
    signer: Signer

    async def count(self, club: str) -> int:
        """How many statements the club has. The event store is asked, so the answer never trails."""
        [(newest,)] = await self.database.read(
            "SELECT max(id) FROM streams WHERE id BETWEEN %s AND %s",
            [statement_id(club, 1), statement_id(club, MOST_STATEMENTS)],
        )
        return int(newest[-4:]) if newest else 0

    async def numbered(self, club: str, numbers: Iterable[int]) -> list[StatementState]:
        return await self.statements.loader.states([statement_id(club, number) for number in numbers])

    async def visible(self, caller: Caller, statement: str) -> tuple[StatementState, Club]:
        state = (await self.statements.current(statement)).state
        club = (await self.clubs.current(state.contents.club)).state
        if not policy.clubs.may_see_club(caller, club):
            raise NotFound("statement")
        return state, club

    async def paid(self, statements: Sequence[StatementState]) -> frozenset[str]:
        """The references of the transfers whose payments stand."""
        references = {payment: reference for it in statements for reference, payment in it.payments.items()}
        found = await self.payments.loader.states(list(references)) if references else []
        return frozenset(references[payment.id] for payment in found if payment.reversed_by is None)
