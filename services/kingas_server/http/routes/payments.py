"""Payments: money that changed hands outside the server."""

from datetime import date
from typing import Annotated

from msgspec import Meta, field

from kingas_domain.money.currencies import read_currency
from kingas_domain.money.payments import LARGEST_PAYMENT, PaymentRecorded
from kingas_projections.ledger.entries import Selection, list_entries
from kingas_server.accounts.callers import ADMINS
from kingas_server.books import payments
from kingas_server.books.access import BOOK_READERS, Account, account_for, let_ledger_catch_up
from kingas_server.books.payments import Payment
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.inputs import Input, Text, check_text
from kingas_server.http.paging import Page, PageQuery
from kingas_store.idempotency import once


class NewPayment(Input, frozen=True):
    """`from` handed `amount`, in minor units, to `to`."""

    payer: Account = field(name="from")
    to: Account
    amount: Annotated[int, Meta(ge=1, le=LARGEST_PAYMENT)]
    currency: Annotated[str, Meta(pattern="^[A-Za-z]{3}$", examples=["EUR"])]
    paid_on: date | None = None
    reference: Text | None = None

    def __post_init__(self) -> None:
        for member, text in (("from", self.payer), ("to", self.to), ("reference", self.reference)):
            check_text(member, text)
        read_currency(self.currency)
        if self.payer == self.to:
            raise ValueError("`from` and `to` must be different accounts")


class NewReversal(Input, frozen=True):
    reason: Text

    def __post_init__(self) -> None:
        check_text("reason", self.reason)


class PaymentsQuery(PageQuery, frozen=True):
    player: Account | None = None


@endpoint("POST", "/v1/payments", ADMINS, 201, idempotent=True, refusals={422: ("unknown_account",)})
async def record_payment(call: Call, body: NewPayment) -> Payment:
    """Record money that changed hands: the balance of `from` rises, and that of `to` falls."""
    node, claim, paid_on = call.node, call.claim(body), body.paid_on.isoformat() if body.paid_on else None
    paid = PaymentRecorded(
        call.caller.id, body.payer, body.to, body.amount, read_currency(body.currency), paid_on
    )
    payment, _ = await once(node.database, claim, lambda: payments.record(node, paid, body.reference, claim))
    return (await payments.read_payments(node, [payment]))[0]


@endpoint("GET", "/v1/payments", BOOK_READERS)
async def list_payments(call: Call, query: PaymentsQuery) -> Page[Payment]:
    """Oldest first, reversed ones too. A player gets their own."""
    selection = Selection(account_for(call.caller, query.player), payments_only=True)
    await let_ledger_catch_up(call.node, query.after)
    found = await list_entries(call.node.database, selection, after=query.number(), limit=query.limit + 1)
    page, cursor = query.split(found, lambda entry: entry.number)
    return Page(await payments.read_payments(call.node, [entry.source.stream for entry in page]), cursor)


@endpoint(
    "POST", "/v1/payments/{id}/reversal", ADMINS, 201, idempotent=True, refusals={409: ("already_reversed",)}
)
async def reverse_payment(call: Call, id: str, body: NewReversal) -> Payment:
    """Undo a mistaken payment with a new entry."""
    node, claim = call.node, call.claim(body)
    await once(node.database, claim, lambda: payments.reverse(node, id, call.caller.id, body.reason, claim))
    return (await payments.read_payments(node, [id]))[0]
