"""Payments: money that changed hands outside the server."""

from litestar import get, post
from litestar.params import FromPath, JSONBody

from kingas_client.wire.books import LedgerPage, NewPayment, NewReversal, Payment
from kingas_domain.club.state import Club
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.books.payments import Payments, page_of_payments, record, reverse
from kingas_server.callers import Caller
from kingas_server.clubs.access import Clubs
from kingas_server.http.guards import Allow
from kingas_server.http.parameters import AccountInQuery, Injected
from kingas_server.paging import Paging
from kingas_store.database import Database
from kingas_store.idempotency import IdempotencyKey
from kingas_store.log import Log


@post(
    "/v1/payments",
    guards=[Allow(policy.record_payments)],
    refusals={404: ("not_found",), 422: ("unknown_account", "wrong_currency", "balance_too_large")},
)
async def record_payment(
    database: Injected[Database],
    payments: Injected[Payments],
    clubs: Injected[Clubs],
    log: Injected[Log],
    identities: Injected[Identities],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    data: JSONBody[NewPayment],
) -> Payment:
    """Record money that changed hands: the balance of `from` rises, and that of `to` falls."""
    return await record(database, payments, clubs, log, identities, caller, data, key)


@get("/v1/payments", guards=[Allow(policy.read_account)])
async def list_payments(
    database: Injected[Database],
    payments: Injected[Payments],
    log: Injected[Log],
    identities: Injected[Identities],
    caller: Injected[Caller],
    paging: Injected[Paging],
    club: Injected[Club | None],
    player: AccountInQuery = None,
) -> LedgerPage[Payment]:
    """Oldest first, reversed ones too. A player gets their own."""
    return await page_of_payments(database, payments, log, identities, caller, club, paging, player)


@post(
    "/v1/payments/{id:str}/reversal",
    guards=[Allow(policy.record_payments)],
    refusals={409: ("already_reversed",), 422: ("balance_too_large",)},
)
async def reverse_payment(
    database: Injected[Database],
    payments: Injected[Payments],
    clubs: Injected[Clubs],
    log: Injected[Log],
    identities: Injected[Identities],
    caller: Injected[Caller],
    id: FromPath[str],
    key: Injected[IdempotencyKey | None],
    data: JSONBody[NewReversal],
) -> Payment:
    """Undo a mistaken payment with a new entry."""
    return await reverse(database, payments, clubs, log, identities, caller, id, data.reason, key)


HANDLERS = [record_payment, list_payments, reverse_payment]
