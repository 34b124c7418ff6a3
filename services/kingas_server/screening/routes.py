"""The screening of a club's partijas."""

from litestar import get
from litestar.params import FromPath

from kingas_client.wire.screening import ClubScreening
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected, Moment
from kingas_server.screening.screenings import Screenings


@get("/v1/clubs/{id:str}/screening", guards=[Allow(policy.clubs.read_screening)])
async def get_screening(
    screenings: Injected[Screenings],
    caller: Injected[Caller],
    id: FromPath[str],
    since: Moment = None,
    before: Moment = None,
) -> ClubScreening:
    """For the club's officers: pairs and players whose play is worth a look. Ask again while any is `pending`."""
    return await screenings.of_club(caller, id, since, before)


HANDLERS = [get_screening]
