"""Opening a table, and its seats."""

from typing import Any

from litestar import Request, Response, delete, get, post
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec.json import decode

from kingas_client.wire.tables import Invitation, NewBot, NewPartija, NewRematch, NewSeat, OpenedView
from kingas_domain.partija.view import View
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected, SeatInPath
from kingas_server.tables.rematch import Rematches
from kingas_server.tables.seating import Seating
from kingas_store.idempotency import IdempotencyKey

_NO_SEAT = ("seat_taken", "seat_reserved", "table_full", "not_open", "too_many")


@post(
    "/v1/partijas",
    guards=[Allow(policy.tables.open_partija)],
    refusals={
        403: ("suspended",),
        404: ("not_found",),
        409: ("too_many",),
        422: ("wrong_currency", "stake_too_high", "window_too_short"),
    },
)
async def open_partija(
    seating: Injected[Seating],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    data: JSONBody[NewPartija],
    request: Request[Any, Any, Any],
) -> OpenedView:
    """Open a table. This seats nobody."""
    given = decode(await request.body()).keys()
    return await seating.open_partija(caller, data, given, key)


@get("/v1/partijas/{id:str}/invitation", guards=[Allow(policy.tables.read_invitation)])
async def get_invitation(
    seating: Injected[Seating],
    caller: Injected[Caller],
    id: FromPath[str],
    invite: FromQuery[str | None] = None,
) -> Invitation:
    """The invite, for the opener and the seats. Whoever gives it learns the status, even once play has begun."""
    return await seating.get_invitation(caller, id, invite)


@delete("/v1/partijas/{id:str}", guards=[Allow(policy.tables.cancel_partija)], refusals={409: ("not_open",)})
async def cancel_partija(seating: Injected[Seating], caller: Injected[Caller], id: FromPath[str]) -> None:
    """Cancel a table before play starts: its opener may, and an admin."""
    await seating.cancel_partija(caller, id)


@post(
    "/v1/partijas/{id:str}/seats",
    guards=[Allow(policy.tables.take_seat)],
    other_status=200,
    refusals={403: ("suspended",), 409: _NO_SEAT},
)
async def take_seat(
    seating: Injected[Seating], caller: Injected[Caller], id: FromPath[str], data: JSONBody[NewSeat]
) -> Response[View]:
    """Sit down, by default in the lowest free seat; 200 if already seated. The fourth seat starts play."""
    view, was_seated = await seating.take_seat(caller, id, data)
    return Response(view, status_code=200 if was_seated else 201)


@post(
    "/v1/partijas/{id:str}/bots",
    guards=[Allow(policy.tables.seat_bot)],
    refusals={409: _NO_SEAT, 422: ("no_bots_for_stakes",)},
)
async def seat_bot(
    seating: Injected[Seating],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewBot],
) -> View:
    """The opener seats a bot."""
    return await seating.seat_bot(caller, id, data.seat, key)


@delete(
    "/v1/partijas/{id:str}/seats/{seat:str}",
    guards=[Allow(policy.tables.free_seat)],
    refusals={409: ("not_open",)},
)
async def leave_seat(
    seating: Injected[Seating], caller: Injected[Caller], id: FromPath[str], seat: SeatInPath
) -> None:
    """Leave before play starts. The opener can also send a bot away."""
    await seating.leave_seat(caller, id, seat)


@post(
    "/v1/partijas/{id:str}/rematch",
    status_code=200,
    guards=[Allow(policy.tables.take_seat)],
    refusals={
        403: ("not_seated", "suspended"),
        409: ("not_finished", "not_open", "too_many"),
        422: ("stake_too_high",),
    },
)
async def join_rematch(
    rematches: Injected[Rematches], caller: Injected[Caller], id: FromPath[str], data: JSONBody[NewRematch]
) -> View:
    """Take your seat at a finished partija's rematch, which the first to ask opens. Gives the new table's view."""
    return await rematches.join_rematch(caller, id, data)


HANDLERS = [open_partija, get_invitation, cancel_partija, take_seat, seat_bot, leave_seat, join_rematch]
