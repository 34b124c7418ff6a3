"""Statements, whole for those who may read all accounts and as an extract for a member, and their transfers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from msgspec.structs import asdict, replace

from kingas_client.wire.books import NewPayment, Payment
from kingas_client.wire.common import Page
from kingas_client.wire.statements import BankAccount, HowToPay, Statement, StatementTransfer
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.sepa import epc_text
from kingas_domain.books.statements.contents import OrderedTransfer, extract, sign
from kingas_domain.books.statements.stream import StatementState
from kingas_domain.club.state import Club
from kingas_domain.receipt import Signer
from kingas_server import policy
from kingas_server.books.payments import Payments
from kingas_server.books.periods import Periods
from kingas_server.books.spreadsheet import CsvLocale
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.qr import qr_image
from kingas_server.core.workers import Workers
from kingas_server.statements import bank_accounts, exports
from kingas_server.statements.names import kept_names
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.idempotency import IdempotencyKey

MOST_ON_A_PAGE = 24


@dataclass(frozen=True)
class Statements:
    database: Database
    clubs: Clubs
    periods: Periods
    payments: Payments
    signer: Signer
    workers: Workers

    async def get_statement(self, caller: Caller, statement: str) -> Statement:
        state, club = await self._visible(caller, statement)
        return (await self.views([state], policy.money.read_account(caller, club, None)))[0]

    async def list_statements(self, caller: Caller, club: str, paging: Paging) -> Page[Statement]:
        account = policy.money.read_account(caller, (await self.clubs.current(club)).state, None)
        first = await self.periods.count(club)
        if paging.after is not None:
            first = min(first, paging.number() - 1)
        numbers = range(first, 0, -1)[: min(paging.limit, MOST_ON_A_PAGE)]
        views = await self.views(await self.periods.numbered(club, numbers), account)
        return Page(views, str(numbers[-1]) if numbers and numbers[-1] > 1 else None)

    async def export(
        self, statement: Statement, format: exports.ExportFormat, locale: CsvLocale
    ) -> tuple[bytes, str, str]:
        return await self.workers.run(exports.export, statement, format, locale)

    async def how_to_pay(self, caller: Caller, statement: str, reference: str) -> HowToPay:
        state, club, transfer = await self._transfer(caller, statement, reference)
        view, account = _transfer_view(state, transfer, await self.payments.paid([state])), BankAccount()
        if not (view.paid or state.next):
            account = await bank_accounts.read(
                self.database, club.id if transfer.to == HOUSE else transfer.to
            )
        epc = None
        if account.iban and account.name:
            epc = epc_text(account.name, account.iban, transfer.amount, club.currency, reference)
        return HowToPay(view, account, epc, await qr_image(epc) if epc else None)

    async def mark_paid(
        self, caller: Caller, statement: str, reference: str, paid_on: date | None, key: IdempotencyKey | None
    ) -> Payment:
        _, club, transfer = await self._transfer(caller, statement, reference)
        new = NewPayment(
            transfer.payer, transfer.to, transfer.amount, club.currency, paid_on, reference, club.id
        )
        return await self.payments.record(caller, new, key)

    async def views(self, states: Sequence[StatementState], account: str | None) -> list[Statement]:
        paid = await self.payments.paid(states)
        kept = await kept_names(self.database, [state.contents.id for state in states])
        views = []
        for state in states:
            contents = extract(state.contents, account) if account else state.contents
            names = {who: it for who, it in kept[contents.id].items() if who in contents.name_hashes}
            parties = (party for it in contents.transfers for party in (it.payer, it.to))
            accounts = sorted({*contents.name_hashes, *parties, *(it.account for it in contents.balances)})
            transfers = tuple(_transfer_view(state, transfer, paid) for transfer in contents.transfers)
            views.append(
                Statement(
                    **asdict(replace(contents, transfers=transfers)),
                    receipt=sign(self.signer, contents) if account else state.receipt,
                    names={who: names[who].name if who in names else None for who in accounts},
                    name_salts={who: it.salt for who, it in sorted(names.items())},
                    next=state.next,
                )
            )
        return views

    async def _visible(self, caller: Caller, statement: str) -> tuple[StatementState, Club]:
        state = (await self.periods.current(statement)).state
        club = (await self.clubs.current(state.contents.club)).state
        if not policy.clubs.may_see_club(caller, club):
            raise NotFound("statement")
        return state, club

    async def _transfer(
        self, caller: Caller, statement: str, reference: str
    ) -> tuple[StatementState, Club, OrderedTransfer]:
        state, club = await self._visible(caller, statement)
        transfer = state.transfer(reference)
        if transfer is None or not policy.money.may_see_transfer(caller, club, transfer):
            raise NotFound("transfer")
        return state, club, transfer


def _transfer_view(
    state: StatementState, transfer: OrderedTransfer, paid: Collection[str]
) -> StatementTransfer:
    reference = transfer.reference
    return StatementTransfer(
        **asdict(transfer), paid=reference in paid, payment=state.payments.get(reference)
    )
