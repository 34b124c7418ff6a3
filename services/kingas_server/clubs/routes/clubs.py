"""A club, its settings, seasons and results."""

from typing import Annotated

from litestar import delete, get, post, put
from litestar.params import FromPath, JSONBody, PathParameter, QueryParameter

from kingas_client.wire.clubs import (
    ClubChange,
    ClubResult,
    ClubView,
    NewClub,
    NewClubSettings,
    NewSeason,
    Season,
)
from kingas_client.wire.common import Page
from kingas_client.wire.inputs import LARGEST_NUMBER, NewName
from kingas_server import policy
from kingas_server.clubs.office import ClubOffice
from kingas_server.clubs.standings import Standings
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected, Moment
from kingas_store.idempotency import IdempotencyKey

_OWNER = [Allow(policy.clubs.manage_club)]
_Former = Annotated[
    bool, QueryParameter(description="Also a club that the caller has left, if its books name them.")
]
_FULL = {409: ("too_many",)}


@post("/v1/clubs", guards=[Allow(policy.clubs.create_club)], refusals=_FULL)
async def create_club(
    club_office: Injected[ClubOffice],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    data: JSONBody[NewClub],
) -> ClubView:
    """Found a club, and become its owner. Others join with its `invite`."""
    return await club_office.create(caller, data, key)


@get("/v1/clubs", guards=[Allow(policy.server.signed_in)])
async def list_clubs(
    club_office: Injected[ClubOffice],
    caller: Injected[Caller],
    paging: Injected[Paging],
    former: _Former = False,
) -> Page[ClubView]:
    """The caller's clubs, or for staff all of them."""
    return await club_office.page(caller, paging, former=former)


@get("/v1/clubs/{id:str}", guards=[Allow(policy.clubs.see_club)])
async def get_club(
    club_office: Injected[ClubOffice],
    caller: Injected[Caller],
    id: FromPath[str],
    invite: Annotated[str | None, QueryParameter(max_length=64)] = None,
    former: _Former = False,
) -> ClubView:
    """For its members, and for whoever has the `invite`."""
    return await club_office.get(caller, id, invite, former=former)


@get("/v1/clubs/{id:str}/history", guards=[Allow(policy.clubs.see_club)])
async def list_club_history(
    club_office: Injected[ClubOffice], caller: Injected[Caller], paging: Injected[Paging], id: FromPath[str]
) -> Page[ClubChange]:
    """For every member, newest first: changes of members, roles, settings, keys and IBANs, with who and when."""
    return await club_office.history(caller, id, paging)


@put("/v1/clubs/{id:str}/name", guards=_OWNER, refusals=_FULL)
async def rename_club(
    club_office: Injected[ClubOffice], caller: Injected[Caller], id: FromPath[str], data: JSONBody[NewName]
) -> ClubView:
    """An owner renames the club."""
    return await club_office.rename(caller, id, data.name)


@post("/v1/clubs/{id:str}/invite", guards=_OWNER, refusals=_FULL)
async def replace_invite(
    club_office: Injected[ClubOffice], caller: Injected[Caller], id: FromPath[str]
) -> ClubView:
    """An owner makes a new invitation, and the old one stops working."""
    return await club_office.replace_invite(caller, id)


@put("/v1/clubs/{id:str}/settings", guards=_OWNER, refusals=_FULL | {422: ("stake_too_high",)})
async def change_club_settings(
    club_office: Injected[ClubOffice],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewClubSettings],
) -> ClubView:
    """An owner sets the default terms, the highest stake, and whom members pay. Open tables keep their terms."""
    return await club_office.change_settings(caller, id, data)


@post("/v1/clubs/{id:str}/seasons", guards=_OWNER, refusals=_FULL)
async def name_season(
    club_office: Injected[ClubOffice],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewSeason],
) -> Season:
    """An owner names a period."""
    return await club_office.name_season(caller, id, data, key)


@delete("/v1/clubs/{id:str}/seasons/{season:str}", guards=_OWNER, refusals=_FULL)
async def remove_season(
    club_office: Injected[ClubOffice],
    caller: Injected[Caller],
    id: FromPath[str],
    season: Annotated[int, PathParameter(ge=1, le=LARGEST_NUMBER)],
) -> None:
    """An owner takes a season's name away. Its partijas stay."""
    await club_office.remove_season(caller, id, season)


@get("/v1/clubs/{id:str}/results", guards=[Allow(policy.clubs.see_club)])
async def list_club_results(
    standings: Injected[Standings],
    caller: Injected[Caller],
    paging: Injected[Paging],
    id: FromPath[str],
    since: Moment = None,
    before: Moment = None,
) -> Page[ClubResult]:
    """What the standings are made of, oldest first. A date is midnight in the club's time zone."""
    return await standings.results(caller, id, since, before, paging)


HANDLERS = [
    create_club,
    list_clubs,
    get_club,
    list_club_history,
    rename_club,
    replace_invite,
    change_club_settings,
    name_season,
    remove_season,
    list_club_results,
]
