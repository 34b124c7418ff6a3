"""Score sheets, the lobby and the leaderboard."""

from typing import Annotated

from litestar import get
from litestar.params import FromPath, FromQuery, QueryParameter

from kingas_client.wire.common import Page
from kingas_client.wire.history import PartijaSummary, Ranking, Scoreboard
from kingas_domain.club.state import Club
from kingas_domain.standings import Order
from kingas_domain.terms import Status
from kingas_projections.scoreboard import Search
from kingas_server import policy
from kingas_server.clubs.standings import Standings
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Malformed
from kingas_server.core.paging import Paging
from kingas_server.core.period import read_period
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected, Moment
from kingas_server.tables.scoreboards import Scoreboards

IdPrefix = Annotated[
    str | None, QueryParameter(pattern="^[0-9a-f]{4,32}$", description="The first digits of a partija's id.")
]
NamePart = Annotated[
    str | None,
    QueryParameter(
        min_length=1,
        max_length=200,
        description="For staff: part of a player's name, in any case, with or without accents.",
    ),
]
Mine = Annotated[
    bool, QueryParameter(description="Only tables that the caller opened, or sits at, in any club.")
]
WaitingFor = Annotated[
    str | None,
    QueryParameter(
        min_length=1, max_length=64, description="A player's id: the tables at which it is their turn."
    ),
]
OpenedBy = Annotated[
    str | None,
    QueryParameter(min_length=1, max_length=64, description="A player's id: the tables that they opened."),
]
WithoutInvite = Annotated[
    bool, QueryParameter(description="Leave out the tables whose stake makes the caller need an invite.")
]
Ended = Annotated[bool | None, QueryParameter(description="Whether it is finished or void.")]


@get("/v1/partijas/{id:str}/scoreboard", guards=[Allow(policy.tables.read_partija)])
async def get_scoreboard(
    scoreboards: Injected[Scoreboards], caller: Injected[Caller], id: FromPath[str]
) -> Scoreboard:
    """The score sheet, rulings included."""
    return await scoreboards.get_scoreboard(caller, id)


@get("/v1/partijas", guards=[Allow(policy.server.anyone)])
async def list_partijas(
    scoreboards: Injected[Scoreboards],
    caller: Injected[Caller],
    paging: Injected[Paging],
    club: Injected[Club | None],
    status: FromQuery[Status | None] = None,
    player: FromQuery[str | None] = None,
    id: IdPrefix = None,
    name: NamePart = None,
    ended: Ended = None,
    mine: Mine = False,
    waiting_for: WaitingFor = None,
    opened_by: OpenedBy = None,
    without_invite: WithoutInvite = False,
) -> Page[PartijaSummary]:
    """The lobby, or with `player` a history: the partijas that the caller may read, newest first."""
    search = Search(
        status,
        ended,
        id,
        member=caller.actor if mine else None,
        opened_by=opened_by,
        open_to=caller.actor if without_invite else None,
    )
    return await scoreboards.list_partijas(
        caller, club, paging, search=search, player=player, name=name, waiting_for=waiting_for
    )


@get("/v1/leaderboard", guards=[Allow(policy.players.see_players)])
async def get_leaderboard(
    scoreboards: Injected[Scoreboards],
    caller: Injected[Caller],
    standings: Injected[Standings],
    paging: Injected[Paging],
    club: Injected[Club | None],
    by: FromQuery[Order] = "rating",
    since: Moment = None,
    before: Moment = None,
) -> Page[Ranking]:
    """Over finished, shuffled partijas without bots. Every figure follows rulings. A `club` may take a period.

    A rating is the mean less three deviations in Weng and Lin's Bradley-Terry model with full pairing, over the places
    by total. Its parameters are mu 25, sigma 25/3, beta 25/6 and tau 25/300.
    """
    if club:
        return await standings.rankings(club, read_period(since, before, None, club), by, paging)
    if since or before:
        raise Malformed("`since` and `before` go with `club`.")
    return await scoreboards.get_leaderboard(caller, paging, by)


HANDLERS = [get_scoreboard, list_partijas, get_leaderboard]
