"""Notices: as a list, live, or sorted into an inbox."""

from typing import Annotated

from litestar import Response, get, post, put
from litestar.params import HeaderParameter, JSONBody, QueryParameter

from kingas_client.wire.notices import Inbox, NewInboxMark, NoticePage
from kingas_client.wire.tables import Ticket
from kingas_server import policy
from kingas_server.accounts.identities import ticket_for
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.notices.inbox import Inboxes
from kingas_server.notices.live import NOTICES, NoticeStreams
from kingas_server.notices.reading import Notices
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.routing.responses import Streamed

_AFTER = "The `id` of the last notice that the client has, or a page's `cursor`."
_TICKET = "From `create_notice_ticket`, in place of a token."
_LAST_ID = "The last `id` received, which a browser sends by itself. It overrides `after`."
_STREAM = """\
An endless stream of messages. `event: notice` has a `Notice` as its `data`. Lines that start with a colon are
heartbeats, and may bring a newer `id`. If the stream ends, open it again after the last id.
"""


@get("/v1/notices", guards=[Allow(policy.players.read_notices)], refusals={409: ("cursor_expired",)})
async def list_notices(
    notices: Injected[Notices], caller: Injected[Caller], paging: Injected[Paging]
) -> NoticePage:
    """The notices of a player, or of all a frontend's players, oldest first.

    They are kept for 30 days, and a `your_turn` only for as long as it is true.
    """
    return await notices.page(caller, paging)


@get(
    "/v1/notices/stream",
    guards=[Allow(policy.players.read_notices)],
    tickets=NOTICES,
    media_type="text/event-stream",
    response_description=_STREAM,
    messages={"notice": "Notice"},
    refusals={409: ("cursor_expired",), 429: ("rate_limited", "too_many_streams")},
)
async def stream_notices(
    notice_streams: Injected[NoticeStreams],
    caller: Injected[Caller],
    after: Annotated[str | None, QueryParameter(max_length=200, description=_AFTER)] = None,
    ticket: Annotated[str | None, QueryParameter(description=_TICKET)] = None,
    last_event_id: Annotated[
        str | None, HeaderParameter(name="Last-Event-ID", max_length=200, description=_LAST_ID)
    ] = None,
) -> Response[str]:
    """Server-Sent Events: `notice` for each notice after `Last-Event-ID` or else `after`."""
    chunks = notice_streams.follow(caller, last_event_id or after)
    return await Streamed.start(chunks, "text/event-stream", {"x-accel-buffering": "no"})


@post("/v1/notices/tickets", guards=[Allow(policy.players.read_notices)])
async def create_notice_ticket(caller: Injected[Caller]) -> Ticket:
    """A ticket for `stream?ticket=`, since a browser's EventSource sends no header. It dies with its token."""
    return Ticket(ticket_for(caller, NOTICES))


@get("/v1/inbox", guards=[Allow(policy.notices.read_inbox)])
async def get_inbox(inboxes: Injected[Inboxes], caller: Injected[Caller]) -> Inbox:
    """The caller's open turns and what waits for their answer, up to 100 of each, and the latest 50 other notices.

    A notice of a payment or of changed credentials is listed until it has been seen, however old it is.
    """
    return await inboxes.read(caller)


@put("/v1/inbox/seen", guards=[Allow(policy.notices.tend_inbox)], status_code=204)
async def mark_inbox_seen(
    inboxes: Injected[Inboxes], caller: Injected[Caller], data: JSONBody[NewInboxMark]
) -> None:
    """The news up to this cursor is no longer unread, on any of the player's devices."""
    await inboxes.mark_seen(caller, data.cursor)


HANDLERS = [list_notices, stream_notices, create_notice_ticket, get_inbox, mark_inbox_seen]
