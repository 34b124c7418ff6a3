"""What each move of a scored deal was worth, and a player's luck."""

from typing import Annotated, Any

from litestar import Request, Response, get
from litestar.params import FromPath, PathParameter

from kingas_client.wire.luck import Luck
from kingas_domain.analysis.results import Analysis
from kingas_domain.club.state import Club
from kingas_domain.terms import DEALS
from kingas_server import policy
from kingas_server.analysis.analyses import Analyses
from kingas_server.analysis.luck import LuckReports
from kingas_server.core.callers import Caller
from kingas_server.core.tagged import by_content
from kingas_server.routing.conditional import unless_known
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected


@get(
    "/v1/partijas/{id:str}/deals/{number:str}/analysis",
    guards=[Allow(policy.tables.read_partija)],
    refusals={409: ("not_scored",), 422: ("too_heavy",)},
    tagged=True,
)
async def get_analysis(
    analyses: Injected[Analyses],
    caller: Injected[Caller],
    request: Request[Any, Any, Any],
    id: FromPath[str],
    number: Annotated[int, PathParameter(ge=1, le=DEALS)],
) -> Response[Analysis]:
    """Two figures for every legal move of a scored deal. The first request waits while they are worked out."""
    return await unless_known(request, by_content(await analyses.of_deal(caller, id, number)))


@get("/v1/players/{id:str}/luck", guards=[Allow(policy.players.see_players)])
async def get_luck(
    luck: Injected[LuckReports], caller: Injected[Caller], club: Injected[Club | None], id: FromPath[str]
) -> Luck:
    """Over the shuffled ones among the player's 30 latest finished partijas that the caller may read."""
    return await luck.of_player(caller, club, id)


HANDLERS = [get_analysis, get_luck]
