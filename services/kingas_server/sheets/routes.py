"""Paper sheets."""

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery, JSONBody

from kingas_client.wire.common import Page
from kingas_client.wire.sheets import (
    NewConfirmation,
    NewCorrection,
    NewRefusal,
    NewSheet,
    NewVoid,
    PossibleScores,
    SheetView,
)
from kingas_domain.sheet.state import SheetStatus
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.sheets.paper import Paper
from kingas_store.idempotency import IdempotencyKey


@post(
    "/v1/clubs/{id:str}/sheets",
    guards=[Allow(policy.sheets.enter_sheet)],
    refusals={
        403: ("suspended",),
        422: ("impossible_score", "bad_players", "not_a_member", "stake_too_high", "date_too_old"),
    },
)
async def enter_sheet(
    paper: Injected[Paper],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewSheet],
) -> SheetView:
    """A member enters a partija that was played with real cards. If they played in it, that confirms it for them."""
    return await paper.enter(caller, id, data, key)


@get("/v1/clubs/{id:str}/sheets", guards=[Allow(policy.sheets.list_sheets)])
async def list_sheets(
    paper: Injected[Paper],
    caller: Injected[Caller],
    paging: Injected[Paging],
    id: FromPath[str],
    player: FromQuery[str | None] = None,
    status: FromQuery[SheetStatus | None] = None,
    waiting: FromQuery[bool | None] = None,
) -> Page[SheetView]:
    """Newest first. A sheet is `waiting` while it, or a proposal to change it, lacks a confirmation."""
    return await paper.page(caller, id, paging, player=player, status=status, waiting=waiting)


@get("/v1/clubs/{id:str}/possible-scores", guards=[Allow(policy.clubs.see_club)])
async def get_possible_scores(
    paper: Injected[Paper], caller: Injected[Caller], id: FromPath[str]
) -> PossibleScores:
    """The rows that a sheet may have, so that a score pad can check each as it is written."""
    return await paper.possible_scores(caller, id)


@get("/v1/sheets/{id:str}", guards=[Allow(policy.sheets.read_sheet)])
async def get_sheet(paper: Injected[Paper], caller: Injected[Caller], id: FromPath[str]) -> SheetView:
    """A sheet as it stands, with who has confirmed it and how it has been changed."""
    return await paper.get(caller, id)


@post(
    "/v1/sheets/{id:str}/confirmations",
    guards=[Allow(policy.sheets.confirm_sheet)],
    other_status=200,
    refusals={
        403: ("not_seated",),
        409: ("sheet_changed", "already_void"),
        422: ("bad_players", "not_a_member"),
    },
)
async def confirm_sheet(
    paper: Injected[Paper],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewConfirmation],
) -> Response[SheetView]:
    """Confirm a sheet, or the proposal to change it; 200 if that was done already. The fourth settles and books it."""
    sheet, had_confirmed = await paper.confirm(caller, id, data, key)
    return Response(sheet, status_code=200 if had_confirmed else 201)


@post(
    "/v1/sheets/{id:str}/refusals",
    guards=[Allow(policy.sheets.answer_sheet)],
    refusals={403: ("not_seated",), 409: ("sheet_changed", "already_confirmed", "already_void")},
)
async def refuse_sheet(
    paper: Injected[Paper],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewRefusal],
) -> SheetView:
    """Say no to a pending sheet, which then waits to be corrected or to lapse. Or end the proposal to change one."""
    return await paper.refuse(caller, id, data, key)


@post(
    "/v1/sheets/{id:str}/corrections",
    guards=[Allow(policy.sheets.amend_sheet)],
    refusals={
        403: ("not_seated",),
        409: ("already_void", "too_many"),
        422: ("impossible_score", "bad_scores"),
    },
)
async def correct_sheet(
    paper: Injected[Paper],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewCorrection],
) -> SheetView:
    """All four then confirm anew. An arbiter who may rule on it corrects a settled sheet at once."""
    return await paper.amend(caller, id, data.rows, data.reason, data.signed, key)


@post(
    "/v1/sheets/{id:str}/void",
    guards=[Allow(policy.sheets.amend_sheet)],
    refusals={403: ("not_seated",), 409: ("already_void", "too_many")},
)
async def void_sheet(
    paper: Injected[Paper],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewVoid],
) -> SheetView:
    """At once if an arbiter who may rule asks, or the author before others confirm. A settled one takes all four."""
    return await paper.amend(caller, id, None, data.reason, data.signed, key)


HANDLERS = [
    enter_sheet,
    list_sheets,
    get_possible_scores,
    get_sheet,
    confirm_sheet,
    refuse_sheet,
    correct_sheet,
    void_sheet,
]
