"""Disputes and rulings."""

from typing import Annotated

from litestar import Response, delete, get, post
from litestar.params import FromPath, FromQuery, JSONBody, PathParameter

from kingas_client.wire.common import Page
from kingas_client.wire.disputes import DisputeView, NewDispute, NewRemark, NewRuling, RulingAnswer
from kingas_domain.club.state import Club
from kingas_domain.disputes.state import DisputeStatus
from kingas_domain.sheet.state import is_sheet
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.disputes import disputes, hearing
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.sheets import disputes as on_paper
from kingas_server.sheets.access import Sheets
from kingas_server.tables.partijas import Partijas
from kingas_store.database import Database
from kingas_store.idempotency import IdempotencyKey
from kingas_store.log import Log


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
    partijas: Injected[Partijas],
    log: Injected[Log],
    identities: Injected[Identities],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewDispute],
) -> DisputeView:
    """A seat disputes a scored deal until `contestable_until`; an arbiter any deal, at any time. Play goes on."""
    return await disputes.open_dispute(partijas, log, identities, caller, id, data, key)


@get("/v1/disputes", guards=[Allow(policy.server.signed_in)])
async def list_disputes(
    database: Injected[Database],
    sheets: Injected[Sheets],
    clubs: Injected[Clubs],
    partijas: Injected[Partijas],
    log: Injected[Log],
    identities: Injected[Identities],
    caller: Injected[Caller],
    paging: Injected[Paging],
    club: Injected[Club | None],
    status: FromQuery[DisputeStatus | None] = None,
    partija: FromQuery[str | None] = None,
) -> Page[DisputeView]:
    """Oldest first: all of them for staff and a club's officers, and for others those of their own partijas."""
    return await disputes.list_disputes(
        database,
        partijas,
        sheets,
        clubs,
        log,
        identities,
        caller,
        club,
        paging,
        status=status,
        partija=partija,
    )


@get("/v1/disputes/{id:str}", guards=[Allow(policy.server.signed_in)])
async def get_dispute(
    sheets: Injected[Sheets],
    clubs: Injected[Clubs],
    partijas: Injected[Partijas],
    log: Injected[Log],
    identities: Injected[Identities],
    caller: Injected[Caller],
    id: FromPath[str],
) -> DisputeView:
    """One dispute, readable as soon as it is opened."""
    if is_sheet(id):
        return await on_paper.get_dispute(sheets, clubs, log, identities, caller, id)
    return await disputes.get_dispute(partijas, log, identities, caller, id)


@post(
    "/v1/disputes/{id:str}/ruling",
    guards=[Allow(policy.disputes.rule_on_dispute)],
    other_status=200,
    refusals={409: ("already_ruled", "already_withdrawn", "not_scored", "already_void")},
)
async def rule_on_dispute(
    sheets: Injected[Sheets],
    clubs: Injected[Clubs],
    partijas: Injected[Partijas],
    log: Injected[Log],
    identities: Injected[Identities],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewRuling],
    key: Injected[IdempotencyKey | None],
    preview: FromQuery[bool] = False,
) -> Response[RulingAnswer]:
    """Rule on a dispute. With `preview` the answer is 200, and nothing is stored."""
    if is_sheet(id):
        answer = await on_paper.rule(sheets, clubs, log, identities, caller, id, data, key, preview=preview)
        return Response(answer, status_code=200 if preview else 201)
    if preview:
        return Response(
            await disputes.preview_ruling(partijas, log, identities, caller, id, data), status_code=200
        )
    return Response(await disputes.rule(partijas, log, identities, caller, id, data, key))


@delete(
    "/v1/disputes/{id:str}",
    guards=[Allow(policy.disputes.withdraw_dispute)],
    refusals={409: ("already_ruled", "too_many")},
)
async def withdraw_dispute(
    partijas: Injected[Partijas], sheets: Injected[Sheets], caller: Injected[Caller], id: FromPath[str]
) -> None:
    """Take back a dispute that you opened. It stays in the log, and needs no ruling."""
    await hearing.withdraw_dispute(partijas, sheets, caller, id)


@post(
    "/v1/disputes/{id:str}/remarks",
    guards=[Allow(policy.disputes.add_remark)],
    refusals={403: ("not_seated",), 409: ("already_ruled", "already_withdrawn", "too_many")},
)
async def add_remark(
    partijas: Injected[Partijas],
    sheets: Injected[Sheets],
    log: Injected[Log],
    identities: Injected[Identities],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewRemark],
) -> DisputeView:
    """Add a statement to your open dispute, or answer another's. The other seats see it once play is over."""
    return await hearing.add_remark(partijas, sheets, log, identities, caller, id, data.text, key)


@delete(
    "/v1/disputes/{id:str}/remarks/{number:str}",
    guards=[Allow(policy.disputes.withdraw_remark)],
    refusals={409: ("already_ruled", "already_withdrawn", "too_many")},
)
async def withdraw_remark(
    partijas: Injected[Partijas],
    sheets: Injected[Sheets],
    caller: Injected[Caller],
    id: FromPath[str],
    number: Annotated[int, PathParameter(ge=1, le=1000)],
) -> None:
    """Take back your remark while the dispute is open. Only you and staff can then read it."""
    await hearing.withdraw_remark(partijas, sheets, caller, id, number)


HANDLERS = [
    open_dispute,
    list_disputes,
    get_dispute,
    rule_on_dispute,
    withdraw_dispute,
    add_remark,
    withdraw_remark,
]
