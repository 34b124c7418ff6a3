"""Payments: money that changed hands outside the server."""

from typing import Literal

from litestar import get, post
from litestar.params import FromPath, FromQuery, JSONBody

from kingas_client.wire.books import LedgerPage, NewPayment, NewReversal, Payment
from kingas_client.wire.inputs import NewSignature
from kingas_domain.club.state import Club
from kingas_server import policy
from kingas_server.books.payments import Payments
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import AccountInQuery, Injected
from kingas_store.idempotency import IdempotencyKey


@post(
    "/v1/payments",
    guards=[Allow(policy.money.record_payment)],
    refusals={
        404: ("not_found",),
        409: ("already_paid", "carried_over"),
        422: (
            "unknown_account",
            "wrong_currency",
            "balance_too_large",
            "unknown_reference",
            "transfer_mismatch",
            "date_too_old",
        ),
    },
)
async def record_payment(
    payments: Injected[Payments],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    data: JSONBody[NewPayment],
) -> Payment:
    """Record money that changed hands: the balance of `from` rises, and that of `to` falls.

    With `club` and a statement's `reference` it pays that transfer, or a part, and its payee may record it too.
    Without `club`, a payee may record up to what the payer owes them.
    """
    return await payments.record(caller, data, key)


@get("/v1/payments", guards=[Allow(policy.money.read_account)])
async def list_payments(
    payments: Injected[Payments],
    caller: Injected[Caller],
    paging: Injected[Paging],
    book: Injected[Club | None],
    player: AccountInQuery = None,
    order: FromQuery[Literal["oldest", "newest"]] = "oldest",
) -> LedgerPage[Payment]:
    """Oldest first by default, reversed ones too. A player gets their own."""
    return await payments.list_payments(caller, book, paging, player, newest_first=order == "newest")


@post(
    "/v1/payments/{id:str}/reversal",
    guards=[Allow(policy.money.reverse_payment)],
    refusals={409: ("already_reversed",), 422: ("balance_too_large",)},
)
async def reverse_payment(
    payments: Injected[Payments],
    caller: Injected[Caller],
    id: FromPath[str],
    key: Injected[IdempotencyKey | None],
    data: JSONBody[NewReversal],
) -> Payment:
    """Undo a payment with a new entry. The treasurer may, and so may its payee until they have confirmed it."""
    return await payments.reverse(caller, id, data.reason, key)


@get("/v1/payments/{id:str}", guards=[Allow(policy.money.read_account)])
async def get_payment(payments: Injected[Payments], caller: Injected[Caller], id: FromPath[str]) -> Payment:
    """For its payer, its payee, and those who may read all accounts."""
    return await payments.get(caller, id)


@post(
    "/v1/payments/{id:str}/confirmation",
    guards=[Allow(policy.money.confirm_payment)],
    status_code=200,
    refusals={409: ("already_reversed",)},
)
async def confirm_payment(
    payments: Injected[Payments], caller: Injected[Caller], id: FromPath[str], data: JSONBody[NewSignature]
) -> Payment:
    """The payee says that the money has come, and can no longer reverse it. A repeat changes nothing."""
    return await payments.confirm(caller, id, data.signed)


@post(
    "/v1/payments/{id:str}/restoration",
    guards=[Allow(policy.money.restore_payment)],
    refusals={409: ("not_restorable", "already_paid"), 422: ("balance_too_large",)},
)
async def restore_payment(
    payments: Injected[Payments],
    caller: Injected[Caller],
    id: FromPath[str],
    key: Injected[IdempotencyKey | None],
) -> Payment:
    """The payer undoes the reversal of a payment that its payee had confirmed. Gives the new payment."""
    return await payments.restore(caller, id, key)


HANDLERS = [record_payment, list_payments, get_payment, confirm_payment, reverse_payment, restore_payment]
