"""What each move of a scored deal was worth."""

from typing import Annotated

from litestar import get
from litestar.params import FromPath, PathParameter

from kingas_domain.analysis.results import Analysis
from kingas_domain.terms import DEALS
from kingas_server import policy
from kingas_server.analysis.analyses import Analyses
from kingas_server.callers import Caller
from kingas_server.http.guards import Allow
from kingas_server.http.parameters import Injected


@get(
    "/v1/partijas/{id:str}/deals/{number:str}/analysis",
    guards=[Allow(policy.read_partija)],
    refusals={409: ("not_scored",)},
)
async def get_analysis(
    analyses: Injected[Analyses],
    caller: Injected[Caller],
    id: FromPath[str],
    number: Annotated[int, PathParameter(ge=1, le=DEALS)],
) -> Analysis:
    """Two figures for every legal move of a scored deal. The first request waits while they are worked out."""
    return await analyses.of_deal(caller, id, number)


HANDLERS = [get_analysis]
