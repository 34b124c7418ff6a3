"""A club's statements, and their transfers."""

from typing import Literal

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery, JSONBody

from kingas_client.wire.books import Payment
from kingas_client.wire.common import Page
from kingas_client.wire.statements import (
    HowToPay,
    NewStatement,
    NewTransferPayment,
    OpenPeriod,
    Statement,
    StatementTransfer,
)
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
    refusals={
        409: ("already_closed", "too_many"),
        422: ("period_not_over", "before_founding", "date_too_old", "too_heavy"),
    },
)
async def close_period(
    closings: Injected[Closings],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewStatement],
) -> Statement:
    """The treasurer closes the books from the end of the last statement up to `before`. It cannot be undone."""
    return await closings.close_period(caller, id, data, key)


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
    """A transfer with what makes it up, its payee's bank account, and a QR code for a banking app."""
    return await statements.how_to_pay(caller, id, reference)


@post(
    f"{_TRANSFER}/payment",
    guards=[Allow(policy.money.record_payment)],
    refusals={
        409: ("already_paid", "carried_over"),
        422: ("balance_too_large", "transfer_mismatch", "date_too_old"),
    },
)
async def mark_transfer_paid(
    statements: Injected[Statements],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    reference: FromPath[str],
    data: JSONBody[NewTransferPayment],
) -> Payment:
    """The payee or the treasurer says that the money, or a part, has come. A reversal makes it unpaid again."""
    return await statements.mark_paid(caller, id, reference, data, key)


@post(
    f"{_TRANSFER}/report",
    guards=[Allow(policy.money.report_transfer)],
    status_code=200,
    refusals={409: ("already_paid", "carried_over")},
)
async def report_transfer_paid(
    statements: Injected[Statements], caller: Injected[Caller], id: FromPath[str], reference: FromPath[str]
) -> StatementTransfer:
    """The payer says "I have paid". The payee is told, and no money moves until they mark it as paid."""
    return await statements.report_paid(caller, id, reference)


@get("/v1/clubs/{id:str}/open-period", guards=_READER)
async def get_open_period(
    closings: Injected[Closings], caller: Injected[Caller], id: FromPath[str]
) -> OpenPeriod:
    """How the period since the last statement will be settled, and the sheets that a close would leave out."""
    return await closings.open_period(caller, id)


HANDLERS = [
    get_open_period,
    close_period,
    list_statements,
    get_statement,
    how_to_pay,
    mark_transfer_paid,
    report_transfer_paid,
]
