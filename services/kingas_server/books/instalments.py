"""How much of a statement's transfers has been paid."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

from kingas_domain.books.payments import PaymentCommand, PaymentState
from kingas_domain.books.statements.stream import StatementState
from kingas_projections.ledger.entries import NO_LIMIT, Selection, pages_of_entries
from kingas_projections.ledger.reader import BookReader
from kingas_server.books.ledger import Ledger
from kingas_server.books.transfers import after_period
from kingas_store.streams import Streams


@dataclass(frozen=True)
class Instalments:
    ledger: Ledger
    payments: Streams[PaymentState, PaymentCommand]

    async def left(self, state: StatementState) -> dict[str, int]:
        """By reference. Every payment from a transfer's payer to its payee counts, whatever it says that it is for.

        Since the close, such a payment is stored together with an event of the statement, so the ledger need not
        have caught up. The ledger adds those from before, and the reversals of what the statement had counted.
        """
        contents, upto = state.contents, NO_LIMIT
        if not contents.transfers:
            return {}
        if state.next:
            upto = (await self.ledger.periods.current(state.next)).state.contents.checkpoint.seq
        book, selection = (
            BookReader(self.ledger.database, contents.club),
            Selection(since=after_period(contents), without_partijas=True),
        )
        entries = [
            it
            async for page in pages_of_entries(book, selection, upto=upto)
            for it in page
            if not contents.counts(it)
        ]
        ids = {
            *chain(*state.payments.values()),
            *(it.source.stream for it in entries if it.kind == "payment"),
        }
        paid = Counter[tuple[str, ...]]()
        for payment in await self.payments.loader.states(list(ids)):
            if payment.reversed_by is None:
                paid[payment.paid.payer, payment.paid.to] += payment.paid.amount
        for reversal in (it for it in entries if it.source.stream not in ids):
            payer, payee = reversal.postings
            paid.update(
                {(payer.account, payee.account): payer.amount, (payee.account, payer.account): payee.amount}
            )
        return {
            it.reference: min(it.amount, max(0, it.amount - paid[it.payer, it.to]))
            for it in contents.transfers
        }
