"""Sitting down, seating bots, and leaving."""

from typing import Annotated

from msgspec import Meta

from kingas_domain.partija.commands import Command, LeaveSeat, TakeSeat
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View
from kingas_domain.values import Seat
from kingas_server.accounts.callers import OPENERS, is_invited, require_opener, require_reader
from kingas_server.errors import forbidden
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.inputs import Input
from kingas_store.idempotency import Made, once

_NO_SEAT = ("seat_taken", "table_full", "not_open", "too_many")
# In Python, `$` would also match before a final newline.
_Entropy = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{0,64}\Z")]


class NewSeat(Input, frozen=True):
    """Give some random `entropy`: then the server cannot have picked the cards."""

    seat: Seat | None = None
    invite: str | None = None
    entropy: _Entropy = ""


class NewBot(Input, frozen=True):
    seat: Seat | None = None


@endpoint("POST", "/v1/partijas/{id}/seats", frozenset({"player"}), 201, 200, refusals={409: _NO_SEAT})
async def take_seat(call: Call, id: str, body: NewSeat) -> View:
    """Sit down, by default in the lowest free seat; 200 if already seated. The fourth seat starts play."""
    caller = call.caller

    def plan(state: Partija, at: str) -> list[Command]:
        seated = state.seat_of(caller.id) is not None
        if not (seated or caller.actor == state.terms.opened_by or is_invited(state, body.invite)):
            require_reader(caller, state)
            if state.terms.stake:
                raise forbidden("Sitting at a table with a stake takes its invite.")
        call.status = 200 if seated else 201
        return [TakeSeat(caller.id, body.seat, body.entropy)]

    return await call.view(await call.node.tables.execute(id, plan))


@endpoint(
    "POST",
    "/v1/partijas/{id}/bots",
    OPENERS,
    201,
    idempotent=True,
    refusals={409: _NO_SEAT, 422: ("no_bots_for_stakes",)},
)
async def seat_bot(call: Call, id: str, body: NewBot) -> View:
    """The opener seats a bot."""
    claim = call.claim(body)

    def plan(state: Partija, at: str) -> list[Command]:
        require_opener(call.caller, state)
        return [TakeSeat(None, body.seat)]

    async def make() -> Made:
        return id, (await call.node.tables.execute(id, plan, claim=claim)).head.seq

    await once(call.node.database, claim, make)
    return await call.view(await call.table(id))


@endpoint("DELETE", "/v1/partijas/{id}/seats/{seat}", OPENERS, 204, refusals={409: ("not_open",)})
async def leave_seat(call: Call, id: str, seat: Seat) -> None:
    """Leave before play starts. The opener can also send a bot away."""

    def plan(state: Partija, at: str) -> list[Command]:
        sitter = state.seats[seat]
        player = sitter.player if sitter else None
        require_reader(call.caller, state)
        if player not in (None, call.caller.id):
            raise forbidden(f"Seat {seat} is another player's.")
        if state.is_bot(seat):
            require_opener(call.caller, state)
        return [LeaveSeat(seat, player)]

    await call.node.tables.execute(id, plan)
