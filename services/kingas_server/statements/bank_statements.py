"""A bank file's preview, and holding recorded payments against it. Nothing is booked, and the file is not kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from msgspec import Raw
from msgspec.structs import replace

from kingas_bankfiles.statement import ReadingOptions
from kingas_client.wire.banks import BankPreview, FirstRows
from kingas_domain.books.bank_check import Recorded
from kingas_domain.books.bank_matching import Owing
from kingas_domain.books.bank_parties import Party
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.references import statement_named
from kingas_domain.books.statements.contents import Contents
from kingas_domain.club.state import Club
from kingas_projections.ledger.entries import Selection, pages_of_entries
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.books.ledger import Ledger
from kingas_server.books.payments import Payments
from kingas_server.books.periods import Periods
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.freshness import require_caught_up
from kingas_server.core.workers import Workers
from kingas_server.statements import bank_preview
from kingas_server.statements.bank_accounts import accounts_of
from kingas_server.statements.bank_bookings import BankBookings
from kingas_store.errors import NotFound

_NO_END = 2**62


@dataclass(frozen=True)
class BankFiles:
    clubs: Clubs
    identities: Identities
    ledger: Ledger
    periods: Periods
    payments: Payments
    bookings: BankBookings
    workers: Workers

    async def first_rows(self, caller: Caller, club: str, file: bytes, options: ReadingOptions) -> FirstRows:
        options = replace(options, time_zone=(await self._club(caller, club)).time_zone)
        return FirstRows(await self.workers.run(bank_preview.top_of, file, options))

    async def preview(
        self, caller: Caller, club_id: str, file: bytes, options: ReadingOptions, statement: str | None
    ) -> BankPreview:
        club = await self._club(caller, club_id)
        options = replace(options, time_zone=club.time_zone)
        read = await self.workers.run(bank_preview.read, file, club.currency, options)
        await require_caught_up(self.ledger.database, "ledger")
        names = await self.identities.names(club.members)
        parties, owing = await self._parties(club, names), await self._owing(caller, club, read.references)
        slots, histories = await self.bookings.slots(club.id, read.counts)
        # A release that kept no list of bookings may have booked these very rows.
        booked = {history.payment for history in histories.values()}
        owing = replace(owing, by_hand=[it for it in owing.by_hand if it.id not in booked])
        rows: Any = Raw(
            await self.workers.run(bank_preview.previewed, read.rows, slots, histories, parties, owing)
        )
        if statement is None:
            return BankPreview(rows, names)
        check = await self._check(club, statement)
        checked = await self.workers.run(bank_preview.checked, read.rows, parties, club.currency, check)
        return BankPreview(rows, names, checked)

    async def _club(self, caller: Caller, club: str) -> Club:
        state = (await self.clubs.current(club)).state
        policy.money.audit_books(caller, state)
        return state

    async def _parties(self, club: Club, names: Mapping[str, str | None]) -> list[Party]:
        owners = {player: player for player in club.members} | {HOUSE: club.id}
        accounts = await accounts_of(self.ledger.database, owners.values())
        parties = []
        for account, owner in owners.items():
            bank = accounts.get(owner)
            called = (names.get(account), bank.name if bank else None)
            parties.append(Party(account, tuple(filter(None, called)), bank.iban if bank else None))
        return parties

    async def _owing(self, caller: Caller, club: Club, references: set[str]) -> Owing:
        if not (count := await self.periods.count(club.id)):
            return Owing(club.currency, by_hand=await self.bookings.by_hand(await self._recorded(club, 0)))
        named = {statement_named(club.id, reference) or count for reference in references}
        newest, *older = await self.periods.numbered(club.id, [count, *(it for it in named if it < count)])
        left: dict[str, int] = {}
        for state in (newest, *older):
            left |= await self.payments.instalments.left(state)
        return Owing(
            club.currency,
            newest.contents.transfers,
            [transfer for state in older for transfer in state.contents.transfers],
            left,
            _first_day(newest.contents),
            await self.bookings.by_hand(await self._recorded(club, newest.contents.checkpoint.seq)),
            frozenset({HOUSE, caller.id}),
        )

    async def _check(self, club: Club, statement: str) -> bank_preview.Check:
        """A statement's payments are those until the next close. The first also has all before it."""
        state = (await self.periods.current(statement)).state
        if (contents := state.contents).club != club.id:
            raise NotFound("statement")
        upto = (
            (await self.periods.current(state.next)).state.contents.checkpoint.seq if state.next else _NO_END
        )
        payments = await self._recorded(club, contents.checkpoint.seq if contents.number > 1 else 0, upto)
        return bank_preview.Check(payments, contents.transfers, _first_day(contents))

    async def _recorded(self, club: Club, after: int, upto: int = _NO_END) -> list[Recorded]:
        """The payments that stand, among these entries of the ledger."""
        recorded = {}
        async for page in pages_of_entries(
            self.ledger.book(club), Selection(payments_only=True), after=after, upto=upto
        ):
            for it in await self.payments.streams.loader.states([entry.source.stream for entry in page]):
                if it.reversed_by is None:
                    recorded[it.id] = Recorded(it.id, it.paid.payer, it.paid.to, it.paid.amount)
        return list(recorded.values())


def _first_day(contents: Contents) -> str:
    """The day on which a period ended is the first on which its statement can be paid."""
    if contents.number == 1:
        return ""
    return datetime.fromisoformat(contents.before).astimezone(ZoneInfo(contents.time_zone)).date().isoformat()
