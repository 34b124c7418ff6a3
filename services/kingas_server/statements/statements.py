"""Statements, whole for those who may read all accounts and as an extract for a member, and their transfers."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import asdict, replace

from kingas_client.wire.books import NewPayment, Payment
from kingas_client.wire.common import Page
from kingas_client.wire.statements import (
    BankAccount,
    DisputedMoney,
    HowToPay,
    NewTransferPayment,
    Statement,
    StatementTransfer,
)
from kingas_domain.books.debts import Debts, debts_in
from kingas_domain.books.ledger import Posting
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.sepa import epc_text
from kingas_domain.books.statements.contents import OrderedTransfer, extract, sign
from kingas_domain.books.statements.stream import ReportTransfer, StatementState
from kingas_domain.club.state import Club
from kingas_domain.errors import WrongMoment
from kingas_projections.ledger.entries import Selection, pages_of_entries
from kingas_projections.ledger.reader import BookReader
from kingas_server import policy
from kingas_server.books.ledger import Ledger
from kingas_server.books.payments import Payments
from kingas_server.books.periods import Periods
from kingas_server.books.spreadsheet import CsvLocale
from kingas_server.books.transfers import Transfers
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.qr import qr_image
from kingas_server.core.workers import Workers
from kingas_server.statements import bank_accounts, exports
from kingas_server.statements.names import kept_names
from kingas_store.errors import NotFound
from kingas_store.idempotency import IdempotencyKey

MOST_ON_A_PAGE = 24


@dataclass(frozen=True)
class Statements:
    ledger: Ledger
    periods: Periods
    payments: Payments
    transfers: Transfers
    workers: Workers

    async def get_statement(self, caller: Caller, statement: str) -> Statement:
        state, club = await self._visible(caller, statement)
        await self.ledger.catch_up()
        return (await self.views([state], policy.money.read_account(caller, club, None)))[0]

    async def list_statements(self, caller: Caller, club: str, paging: Paging) -> Page[Statement]:
        account = policy.money.read_account(caller, await self.ledger.club_for(caller, club), None)
        first = await self.periods.count(club)
        if paging.after is not None:
            first = min(first, paging.number() - 1)
        numbers = range(first, 0, -1)[: min(paging.limit, MOST_ON_A_PAGE)]
        await self.ledger.catch_up(paging.after)
        views = await self.views(await self.periods.numbered(club, numbers), account)
        return Page(views, str(numbers[-1]) if numbers and numbers[-1] > 1 else None)

    async def export(
        self, statement: Statement, format: exports.ExportFormat, locale: CsvLocale
    ) -> tuple[bytes, str, str]:
        return await self.workers.run(exports.export, statement, format, locale)

    async def how_to_pay(self, caller: Caller, statement: str, reference: str) -> HowToPay:
        state, club, transfer = await self._transfer(caller, statement, reference)
        await self.ledger.catch_up()
        view, account = await self._transfer_view(state, transfer), BankAccount()
        if not (view.paid or state.next):
            account = await bank_accounts.read(
                self.ledger.database, club.id if transfer.to == HOUSE else transfer.to
            )
        epc = None
        if account.iban and account.name:
            epc = epc_text(account.name, account.iban, view.left, club.currency, reference)
        earlier = await self.periods.numbered(club.id, [state.contents.number - 1])
        parts = await self.transfers.parts(
            club, transfer, club.currency, earlier[0].contents if earlier else None, state.contents
        )
        changed_at = bank_accounts.recent_change(club, transfer.to) if account.iban else None
        return HowToPay(
            view, account, epc, await self.workers.run(qr_image, epc) if epc else None, parts, changed_at
        )

    async def mark_paid(
        self,
        caller: Caller,
        statement: str,
        reference: str,
        data: NewTransferPayment,
        key: IdempotencyKey | None,
    ) -> Payment:
        state, club, it = await self._transfer(caller, statement, reference)
        # With nothing left, the payment is refused, unless this is a repeat of the request that paid it.
        amount = data.amount or (await self.payments.instalments.left(state))[reference] or it.amount
        new = NewPayment(
            it.payer, it.to, amount, club.currency, data.paid_on, reference, club.id, data.insist
        )
        return await self.payments.record(caller, new, key)

    async def report_paid(self, caller: Caller, statement: str, reference: str) -> StatementTransfer:
        state, _, transfer = await self._transfer(caller, statement, reference)
        policy.money.report_transfer(caller, transfer.payer)
        if not (await self.payments.instalments.left(state))[reference]:
            raise WrongMoment("already_paid", "The transfer has been paid already.")
        reported = await self.periods.execute(
            statement, lambda *_: [ReportTransfer(reference, caller.id, caller.via)]
        )
        return await self._transfer_view(reported.state, transfer)

    async def views(self, states: Sequence[StatementState], account: str | None) -> list[Statement]:
        kept = await kept_names(self.ledger.database, [state.contents.id for state in states])
        views = []
        for state in states:
            contents = extract(state.contents, account) if account else state.contents
            left, disputed = await self.payments.instalments.left(state), await self._disputed(state)
            names = {who: it for who, it in kept[contents.id].items() if who in contents.name_hashes}
            parties = (party for it in contents.transfers for party in (it.payer, it.to))
            accounts = sorted({*contents.name_hashes, *parties, *(it.account for it in contents.balances)})
            debts = Debts(debt for it in disputed for debt in debts_in(it.postings))
            transfers = tuple(_transfer_view(state, it, left, debts) for it in contents.transfers)
            views.append(
                Statement(
                    **asdict(replace(contents, transfers=transfers)),
                    receipt=sign(self.ledger.signer, contents) if account else state.receipt,
                    names={who: names[who].name if who in names else None for who in accounts},
                    name_salts={who: it.salt for who, it in sorted(names.items())},
                    next=state.next,
                    disputed=tuple(
                        DisputedMoney(it.source, own)
                        for it in disputed
                        if (
                            own := tuple(
                                posting for posting in it.postings if account in (None, posting.account)
                            )
                        )
                    ),
                )
            )
        return views

    async def _disputed(self, state: StatementState) -> list[DisputedMoney]:
        """Each partija's money as the statement has it. Once that is carried over, the next statement shows it."""
        contents, standing = state.contents, dict[str, tuple[Posting, ...]]()
        if state.next is None:
            book = BookReader(self.ledger.database, contents.club)
            async for page in pages_of_entries(book, Selection(disputed_only=True)):
                for entry in filter(contents.counts, page):
                    standing[entry.source.stream] = (
                        tuple(entry.postings) if entry.kind == "settlement" else ()
                    )
        return [DisputedMoney(source, postings) for source, postings in standing.items()]

    async def _transfer_view(self, state: StatementState, transfer: OrderedTransfer) -> StatementTransfer:
        debts = Debts(debt for it in await self._disputed(state) for debt in debts_in(it.postings))
        return _transfer_view(state, transfer, await self.payments.instalments.left(state), debts)

    async def _visible(self, caller: Caller, statement: str) -> tuple[StatementState, Club]:
        state = (await self.periods.current(statement)).state
        with suppress(NotFound):
            if club := await self.ledger.club_for(caller, state.contents.club):
                return state, club
        raise NotFound("statement")

    async def _transfer(
        self, caller: Caller, statement: str, reference: str
    ) -> tuple[StatementState, Club, OrderedTransfer]:
        state, club = await self._visible(caller, statement)
        transfer = state.transfer(reference)
        if transfer is None or not policy.money.may_see_between(caller, club, transfer.payer, transfer.to):
            raise NotFound("transfer")
        return state, club, transfer


def _transfer_view(
    state: StatementState, transfer: OrderedTransfer, left: Mapping[str, int], disputed: Debts
) -> StatementTransfer:
    reference, payments = transfer.reference, state.payments.get(transfer.reference, ())
    return StatementTransfer(
        **asdict(transfer),
        paid=not left[reference],
        payment=payments[-1] if payments else None,
        payments=payments,
        left=left[reference],
        reported_at=state.reported.get(reference) if left[reference] else None,
        disputed=min(transfer.amount, abs(disputed.between(transfer.payer, transfer.to))),
    )
