"""Replay: frames, and scored deals."""

from typing import Annotated

from litestar import get
from litestar.params import FromPath, PathParameter, QueryParameter

from kingas_client.wire.common import Page
from kingas_client.wire.history import ScoredDeal
from kingas_client.wire.inputs import LARGEST_NUMBER
from kingas_domain.partija.replay import Frame
from kingas_domain.terms import DEALS
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.callers import Caller
from kingas_server.http.guards import Allow
from kingas_server.http.parameters import Injected, SeatInQuery
from kingas_server.paging import Paging
from kingas_server.tables import replay
from kingas_server.tables.partijas import Partijas


@get("/v1/partijas/{id:str}/replay", guards=[Allow(policy.tables.read_partija)])
async def list_frames(
    partijas: Injected[Partijas],
    identities: Injected[Identities],
    caller: Injected[Caller],
    id: FromPath[str],
    paging: Injected[Paging],
    deal: Annotated[int | None, QueryParameter(ge=1, le=DEALS)] = None,
    seat: SeatInQuery = None,
) -> Page[Frame]:
    """A frame for each turn. A scored deal shows all hands, or with `seat` just what that seat saw."""
    return await replay.list_frames(partijas, identities, caller, id, paging, deal=deal, seat=seat)


@get("/v1/partijas/{id:str}/replay/{turn:str}", guards=[Allow(policy.tables.read_partija)])
async def get_frame(
    partijas: Injected[Partijas],
    identities: Injected[Identities],
    caller: Injected[Caller],
    id: FromPath[str],
    turn: Annotated[int, PathParameter(ge=0, le=LARGEST_NUMBER)],
    seat: SeatInQuery = None,
) -> Frame:
    """The table at one turn, and what happened next."""
    return await replay.get_frame(partijas, identities, caller, id, turn, seat)


@get(
    "/v1/partijas/{id:str}/deals/{number:str}",
    guards=[Allow(policy.tables.read_partija)],
    refusals={409: ("not_scored",)},
)
async def get_deal(
    partijas: Injected[Partijas],
    caller: Injected[Caller],
    id: FromPath[str],
    number: Annotated[int, PathParameter(ge=1, le=DEALS)],
) -> ScoredDeal:
    """A scored deal: the hands, and where each point came from."""
    return await replay.get_deal(partijas, caller, id, number)


HANDLERS = [list_frames, get_frame, get_deal]
