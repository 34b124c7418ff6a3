"""Replay: frames, and scored deals."""

from typing import Annotated, Any

from litestar import Request, Response, get
from litestar.params import FromPath, PathParameter, QueryParameter

from kingas_client.wire.common import Page
from kingas_client.wire.history import ScoredDeal
from kingas_client.wire.inputs import LARGEST_NUMBER
from kingas_domain.partija.replay import Frame
from kingas_domain.terms import DEALS
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.tagged import by_content
from kingas_server.routing.conditional import unless_known
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected, SeatInQuery
from kingas_server.tables.replay import Replays


@get("/v1/partijas/{id:str}/replay", guards=[Allow(policy.tables.read_partija)], tagged=True)
async def list_frames(
    replays: Injected[Replays],
    caller: Injected[Caller],
    request: Request[Any, Any, Any],
    id: FromPath[str],
    paging: Injected[Paging],
    deal: Annotated[int | None, QueryParameter(ge=1, le=DEALS)] = None,
    seat: SeatInQuery = None,
) -> Response[Page[Frame]]:
    """A frame for each turn. A scored deal shows all hands, or with `seat` just what that seat saw."""
    return await unless_known(request, await replays.list_frames(caller, id, paging, deal=deal, seat=seat))


@get("/v1/partijas/{id:str}/replay/{turn:str}", guards=[Allow(policy.tables.read_partija)], tagged=True)
async def get_frame(
    replays: Injected[Replays],
    caller: Injected[Caller],
    request: Request[Any, Any, Any],
    id: FromPath[str],
    turn: Annotated[int, PathParameter(ge=0, le=LARGEST_NUMBER)],
    seat: SeatInQuery = None,
) -> Response[Frame]:
    """The table at one turn, and what happened next."""
    return await unless_known(request, await replays.get_frame(caller, id, turn, seat))


@get(
    "/v1/partijas/{id:str}/deals/{number:str}",
    guards=[Allow(policy.tables.read_partija)],
    tagged=True,
    refusals={409: ("not_scored",)},
)
async def get_deal(
    replays: Injected[Replays],
    caller: Injected[Caller],
    request: Request[Any, Any, Any],
    id: FromPath[str],
    number: Annotated[int, PathParameter(ge=1, le=DEALS)],
) -> Response[ScoredDeal]:
    """A scored deal: the hands, and where each point came from."""
    return await unless_known(request, by_content(await replays.get_deal(caller, id, number)))


HANDLERS = [list_frames, get_frame, get_deal]
