"""Following a table: its events as a list, or live."""

from typing import Annotated

from litestar import Response, get, post
from litestar.params import FromPath, HeaderParameter, QueryParameter

from kingas_client.wire.common import Page
from kingas_client.wire.inputs import LARGEST_NUMBER
from kingas_client.wire.tables import Ticket
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.live.following import Following
from kingas_server.live.hub import Quota
from kingas_server.live.server_sent import ServerSentEvents
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.routing.responses import Streamed

_AFTER = "The seq of the last event that the client has."
_TICKET = "From `create_ticket`, in place of a token."
_LAST_ID = "The last `id` received, which a browser sends by itself. It overrides `after`."
_STREAM = """\
An endless stream of messages. `event: event` has the event's seq as its `id`, and an `Event` as its `data`.
`event: view` follows whenever the stream has caught up, with the caller's `View`. Lines that start with a
colon are heartbeats. If the stream ends, open it again after the last id: nothing is lost or repeated.
"""


@get("/v1/partijas/{id:str}/events", guards=[Allow(policy.tables.read_partija)])
async def list_events(
    following: Injected[Following], caller: Injected[Caller], id: FromPath[str], paging: Injected[Paging]
) -> Page[PartijaEnvelope]:
    """The events after the seq given as `after`. One that dealt cards to the caller has them in `private`."""
    return await following.list_events(caller, id, paging)


@get(
    "/v1/partijas/{id:str}/stream",
    guards=[Allow(policy.tables.read_partija)],
    tickets="{id}",
    media_type="text/event-stream",
    response_description=_STREAM,
    messages={"event": "Event", "view": "View"},
    refusals={429: ("rate_limited", "too_many_streams")},
)
async def stream_events(
    following: Injected[Following],
    caller: Injected[Caller],
    address: Injected[str],
    id: FromPath[str],
    after: Annotated[int, QueryParameter(ge=0, le=LARGEST_NUMBER, description=_AFTER)] = 0,
    ticket: Annotated[str | None, QueryParameter(description=_TICKET)] = None,
    last_event_id: Annotated[
        int | None, HeaderParameter(name="Last-Event-ID", ge=0, le=LARGEST_NUMBER, description=_LAST_ID)
    ] = None,
) -> Response[str]:
    """Server-Sent Events: `event` for each event after `Last-Event-ID` or else `after`, and `view` once caught up."""
    cursor = after if last_event_id is None else last_event_id
    chunks = following.follow(caller, id, cursor, Quota(caller.id or address), ServerSentEvents())
    return await Streamed.start(chunks, "text/event-stream", {"x-accel-buffering": "no"})


@post("/v1/partijas/{id:str}/tickets", guards=[Allow(policy.server.signed_in)])
async def create_ticket(
    following: Injected[Following], caller: Injected[Caller], id: FromPath[str]
) -> Ticket:
    """A ticket for `stream?ticket=`, since a browser's EventSource sends no header. It dies with its token."""
    return await following.create_ticket(caller, id)


HANDLERS = [list_events, stream_events, create_ticket]
