"""A club's statements, and their transfers."""

from typing import Literal

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery, JSONBody

from kingas_client.wire.books import Payment
from kingas_client.wire.common import Page
from kingas_client.wire.statements import HowToPay, NewStatement, NewTransferPayment, Statement
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected, Locale
from kingas_server.routing.responses import attachment
from kingas_server.statements import exports
from kingas_server.statements.closing import Closings
from kingas_server.statements.statements import Statements
from kingas_store.idempotency import IdempotencyKey

_READER = [Allow(policy.money.read_account)]
_TRANSFER = "/v1/statements/{id:str}/transfers/{reference:str}"


@post(
    "/v1/clubs/{id:str}/statements",
    guards=[Allow(policy.money.keep_books)],
    refusals={409: ("already_closed", "too_many"), 422: ("period_not_over",)},
)
async def close_period(
    closings: Injected[Closings],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewStatement],
) -> Statement:
    """The treasurer closes the books from the end of the last statement up to `before`. It cannot be undone."""
    return await closings.close_period(caller, id, data.before, key)


@get("/v1/clubs/{id:str}/statements", guards=_READER)
async def list_statements(
    statements: Injected[Statements], caller: Injected[Caller], paging: Injected[Paging], id: FromPath[str]
) -> Page[Statement]:
    """Newest first, and at most 24 on a page."""
    return await statements.list_statements(caller, id, paging)


@get("/v1/statements/{id:str}", guards=_READER, exports=("text/csv", "text/plain", exports.XLSX))
async def get_statement(
    statements: Injected[Statements],
    caller: Injected[Caller],
    id: FromPath[str],
    format: FromQuery[Literal["json", "csv", "xlsx", "hledger"]] = "json",
    locale: Locale = "en",
) -> Response[Statement]:
    """Save the JSON for `kingas verify`. A member gets their own extract."""
    statement = await statements.get_statement(caller, id)
    if format == "json":
        return Response(statement)
    file, media_type, name = await statements.export(statement, format, locale)
    return Response(file, media_type=media_type, headers=attachment(name))  # type: ignore[arg-type]


@get(_TRANSFER, guards=_READER)
async def how_to_pay(
    statements: Injected[Statements], caller: Injected[Caller], id: FromPath[str], reference: FromPath[str]
) -> HowToPay:
    """A transfer with its payee's bank account, and a QR code for a banking app."""
    return await statements.how_to_pay(caller, id, reference)


@post(
    f"{_TRANSFER}/payment",
    guards=[Allow(policy.money.pay_transfer)],
    refusals={409: ("already_paid", "carried_over"), 422: ("balance_too_large",)},
)
async def mark_transfer_paid(
    statements: Injected[Statements],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    reference: FromPath[str],
    data: JSONBody[NewTransferPayment],
) -> Payment:
    """The payee or the treasurer says that the money has come. Reversing the payment makes it unpaid again."""
    return await statements.mark_paid(caller, id, reference, data.paid_on, key)


HANDLERS = [close_period, list_statements, get_statement, how_to_pay, mark_transfer_paid]
