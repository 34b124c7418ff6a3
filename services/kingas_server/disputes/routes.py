"""Disputes and rulings."""

from typing import Annotated

from litestar import Response, delete, get, post
from litestar.params import FromPath, FromQuery, JSONBody, PathParameter

from kingas_client.wire.common import Page
from kingas_client.wire.disputes import (
    DisputeView,
    NewAcceptance,
    NewDispute,
    NewRemark,
    NewRuling,
    RulingAnswer,
)
from kingas_client.wire.sheets import NewSheetDispute
from kingas_domain.club.state import Club
from kingas_domain.disputes.state import DisputeStatus
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.disputes.disputes import Disputes
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_store.idempotency import IdempotencyKey


@post(
    "/v1/partijas/{id:str}/disputes",
    guards=[Allow(policy.disputes.open_dispute)],
    refusals={
        403: ("not_seated",),
        409: ("window_closed", "not_scored", "already_open", "already_void", "too_many"),
        422: ("turn_not_in_deal",),
    },
)
async def open_dispute(
    disputes: Injected[Disputes],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewDispute],
) -> DisputeView:
    """A seat disputes a scored deal until `contestable_until`; an arbiter any deal, at any time. Play goes on."""
    return await disputes.dispute_partija(caller, id, data, key)


@post(
    "/v1/sheets/{id:str}/disputes",
    guards=[Allow(policy.sheets.dispute_sheet)],
    refusals={
        403: ("not_seated",),
        409: ("window_closed", "not_scored", "already_open", "already_void", "too_many"),
    },
)
async def dispute_sheet(
    disputes: Injected[Disputes],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewSheetDispute],
) -> DisputeView:
    """It joins the club's other disputes, with the sheet's id as its `partija`, and is ruled on as they are."""
    return await disputes.dispute_sheet(caller, id, data, key)


@get("/v1/disputes", guards=[Allow(policy.server.signed_in)])
async def list_disputes(
    disputes: Injected[Disputes],
    caller: Injected[Caller],
    paging: Injected[Paging],
    book: Injected[Club | None],
    status: FromQuery[DisputeStatus | None] = None,
    partija: FromQuery[str | None] = None,
) -> Page[DisputeView]:
    """Oldest first: all of them for staff and a club's officers, and for others those of their own partijas."""
    return await disputes.page(caller, book, paging, status=status, partija=partija)


@get("/v1/disputes/{id:str}", guards=[Allow(policy.server.signed_in)])
async def get_dispute(
    disputes: Injected[Disputes], caller: Injected[Caller], id: FromPath[str]
) -> DisputeView:
    """One dispute, readable as soon as it is opened."""
    return await disputes.get(caller, id)


@post(
    "/v1/disputes/{id:str}/ruling",
    guards=[Allow(policy.disputes.rule_on_dispute)],
    other_status=200,
    refusals={409: ("already_ruled", "already_withdrawn", "not_scored", "already_void", "scores_changed")},
)
async def rule_on_dispute(
    disputes: Injected[Disputes],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewRuling],
    key: Injected[IdempotencyKey | None],
    preview: FromQuery[bool] = False,
) -> Response[RulingAnswer]:
    """Rule on a dispute. With `preview` the answer is 200, and nothing is stored."""
    answer = await disputes.rule(caller, id, data, key, preview=preview)
    return Response(answer, status_code=200 if preview else 201)


@delete(
    "/v1/disputes/{id:str}",
    guards=[Allow(policy.disputes.withdraw_dispute)],
    refusals={409: ("already_ruled", "too_many")},
)
async def withdraw_dispute(disputes: Injected[Disputes], caller: Injected[Caller], id: FromPath[str]) -> None:
    """Take back a dispute that you opened. It stays in the log, and needs no ruling."""
    await disputes.withdraw(caller, id)


@post(
    "/v1/disputes/{id:str}/acceptances",
    guards=[Allow(policy.disputes.accept_arbiter)],
    refusals={
        403: ("not_seated",),
        409: ("already_ruled", "already_withdrawn", "too_many"),
        422: ("not_an_arbiter",),
    },
)
async def accept_arbiter(
    disputes: Injected[Disputes],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewAcceptance],
) -> DisputeView:
    """Accept a club's arbiter who was appointed after the partija began. They may rule once all its players have."""
    return await disputes.accept_arbiter(caller, id, data.arbiter, key)


@post(
    "/v1/disputes/{id:str}/remarks",
    guards=[Allow(policy.disputes.add_remark)],
    refusals={403: ("not_seated",), 409: ("already_ruled", "already_withdrawn", "too_many")},
)
async def add_remark(
    disputes: Injected[Disputes],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewRemark],
) -> DisputeView:
    """Add a statement to your open dispute, or answer another's. The other seats see it once play is over."""
    return await disputes.add_remark(caller, id, data.text, key)


@delete(
    "/v1/disputes/{id:str}/remarks/{number:str}",
    guards=[Allow(policy.disputes.withdraw_remark)],
    refusals={409: ("already_ruled", "already_withdrawn", "too_many")},
)
async def withdraw_remark(
    disputes: Injected[Disputes],
    caller: Injected[Caller],
    id: FromPath[str],
    number: Annotated[int, PathParameter(ge=1, le=1000)],
) -> None:
    """Take back your remark while the dispute is open. Only you and staff can then read it."""
    await disputes.withdraw_remark(caller, id, number)


HANDLERS = [
    open_dispute,
    list_disputes,
    get_dispute,
    rule_on_dispute,
    withdraw_dispute,
    accept_arbiter,
    add_remark,
    withdraw_remark,
]
