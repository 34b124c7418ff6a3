"""Following a table: its events as a list, or live."""

from typing import Annotated

from msgspec import Meta, Raw, Struct
from msgspec.json import encode

from kingas_domain.proof.chain import AnyEnvelope
from kingas_server.accounts.callers import ANYONE, SIGNED_IN
from kingas_server.accounts.directory import ticket_for
from kingas_server.errors import unauthenticated
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.inputs import Counter, Input, parse_value
from kingas_server.http.paging import Page, PageQuery
from kingas_server.http.replies import Reply, Streamed
from kingas_server.live.events import read_shown
from kingas_server.live.stream import follow


class StreamQuery(Input, frozen=True):
    after: Annotated[Counter, Meta(description="The seq of the last event that the client has.")] = 0
    ticket: Annotated[str, Meta(description="From `create_ticket`, in place of a token.")] | None = None


class Ticket(Struct):
    ticket: str


@endpoint("GET", "/v1/partijas/{id}/events", ANYONE, produces={"application/json": Page[AnyEnvelope]})
async def list_events(call: Call, id: str, query: PageQuery) -> Reply:
    """The events after the seq given as `after`. One that dealt cards to the caller has them in `private`."""
    table, after = await call.table(id), query.number()
    upto, seat = min(table.head.seq, after + query.limit), table.state.seat_of(call.caller.id)
    events = await read_shown(call.node.log, id, after, upto) if after < upto else []
    return Reply(
        encode(Page([Raw(event.to(seat)) for event in events], str(upto) if upto < table.head.seq else None))
    )


@endpoint("GET", "/v1/partijas/{id}/stream", ANYONE, produces={"text/event-stream": str})
async def stream_events(call: Call, id: str, query: StreamQuery) -> Reply:
    """Server-Sent Events: `event` for each event after `Last-Event-ID` or else `after`, and `view` once caught up."""
    caller, after = call.caller, query.after
    if query.ticket is not None:
        holder = await call.node.directory.ticket_holder(query.ticket, id)
        if holder is None:
            raise unauthenticated("The ticket is not for this stream, or its token has been revoked.")
        caller = holder
    if last_id := call.header(b"last-event-id"):
        after = parse_value(Counter, last_id.decode("latin-1"), "Last-Event-ID")
    chunks = follow(call.node, id, caller, after, caller.id or call.address())
    return await Streamed.start(chunks, b"text/event-stream", [(b"x-accel-buffering", b"no")])


@endpoint("POST", "/v1/partijas/{id}/tickets", SIGNED_IN, 201)
async def create_ticket(call: Call, id: str) -> Ticket:
    """A ticket for `stream?ticket=`, since a browser's EventSource sends no header. It dies with its token."""
    await call.table(id)
    return Ticket(ticket_for(call.caller, id))
