"""A club, its settings, seasons, results and keys."""

from typing import Annotated

from litestar import delete, get, post, put
from litestar.params import FromPath, JSONBody, PathParameter, QueryParameter

from kingas_client.wire.accounts import KeyToken, StaffKey
from kingas_client.wire.clubs import (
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
from kingas_server.accounts.identities import Identities
from kingas_server.clubs import clubs as club_cases
from kingas_server.clubs import keys, standings
from kingas_server.clubs.access import Clubs, visible_club
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.period import read_period
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected, Moment
from kingas_store.database import Database
from kingas_store.idempotency import IdempotencyKey
from kingas_store.log import Log

_OWNER = [Allow(policy.clubs.manage_club)]
_FULL = {409: ("too_many",)}


@post("/v1/clubs", guards=[Allow(policy.clubs.create_club)], refusals=_FULL)
async def create_club(
    database: Injected[Database],
    clubs: Injected[Clubs],
    log: Injected[Log],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    data: JSONBody[NewClub],
) -> ClubView:
    """Found a club, and become its owner. Others join with its `invite`."""
    return await club_cases.create_club(database, clubs, log, caller, data, key)


@get("/v1/clubs", guards=[Allow(policy.server.signed_in)])
async def list_clubs(
    database: Injected[Database],
    clubs: Injected[Clubs],
    log: Injected[Log],
    caller: Injected[Caller],
    paging: Injected[Paging],
) -> Page[ClubView]:
    """The caller's clubs, or for staff all of them."""
    return await club_cases.list_clubs(database, clubs, log, caller, paging)


@get("/v1/clubs/{id:str}", guards=[Allow(policy.clubs.see_club)])
async def get_club(
    clubs: Injected[Clubs],
    log: Injected[Log],
    caller: Injected[Caller],
    id: FromPath[str],
    invite: Annotated[str | None, QueryParameter(max_length=64)] = None,
) -> ClubView:
    """For its members, and for whoever has the `invite`."""
    return await club_cases.view_of(log, caller, await visible_club(clubs, caller, id, invite))


@put("/v1/clubs/{id:str}/name", guards=_OWNER, refusals=_FULL)
async def rename_club(
    clubs: Injected[Clubs],
    log: Injected[Log],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewName],
) -> ClubView:
    """An owner renames the club."""
    return await club_cases.rename_club(clubs, log, caller, id, data.name)


@post("/v1/clubs/{id:str}/invite", guards=_OWNER, refusals=_FULL)
async def replace_invite(
    clubs: Injected[Clubs], log: Injected[Log], caller: Injected[Caller], id: FromPath[str]
) -> ClubView:
    """An owner makes a new invitation, and the old one stops working."""
    return await club_cases.replace_invite(clubs, log, caller, id)


@put("/v1/clubs/{id:str}/settings", guards=_OWNER, refusals=_FULL | {422: ("stake_too_high",)})
async def change_club_settings(
    clubs: Injected[Clubs],
    log: Injected[Log],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewClubSettings],
) -> ClubView:
    """An owner sets the default terms, the highest stake, and whom members pay. Open tables keep their terms."""
    return await club_cases.change_settings(clubs, log, caller, id, data)


@post("/v1/clubs/{id:str}/seasons", guards=_OWNER, refusals=_FULL)
async def name_season(
    clubs: Injected[Clubs],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewSeason],
) -> Season:
    """An owner names a period."""
    return await club_cases.name_season(clubs, caller, id, data, key)


@delete("/v1/clubs/{id:str}/seasons/{season:str}", guards=_OWNER, refusals=_FULL)
async def remove_season(
    clubs: Injected[Clubs],
    caller: Injected[Caller],
    id: FromPath[str],
    season: Annotated[int, PathParameter(ge=1, le=LARGEST_NUMBER)],
) -> None:
    """An owner takes a season's name away. Its partijas stay."""
    await club_cases.remove_season(clubs, caller, id, season)


@get("/v1/clubs/{id:str}/results", guards=[Allow(policy.clubs.see_club)])
async def list_club_results(
    database: Injected[Database],
    clubs: Injected[Clubs],
    identities: Injected[Identities],
    caller: Injected[Caller],
    paging: Injected[Paging],
    id: FromPath[str],
    since: Moment = None,
    before: Moment = None,
) -> Page[ClubResult]:
    """What the standings are made of, oldest first. A date is midnight in the club's time zone."""
    club = await visible_club(clubs, caller, id)
    return await standings.list_results(
        database, identities, club, read_period(since, before, None, club), paging
    )


@post("/v1/clubs/{id:str}/keys", guards=_OWNER, refusals=_FULL)
async def create_club_key(
    database: Injected[Database],
    clubs: Injected[Clubs],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewName],
) -> KeyToken:
    """An owner makes a frontend's key. It reaches this club alone, and so do the players' tokens that it makes."""
    return await keys.create_key(database, clubs, caller, id, data.name)


@get("/v1/clubs/{id:str}/keys", guards=_OWNER)
async def list_club_keys(
    database: Injected[Database],
    clubs: Injected[Clubs],
    caller: Injected[Caller],
    paging: Injected[Paging],
    id: FromPath[str],
) -> Page[StaffKey]:
    """The club's keys that have not been revoked, oldest first."""
    return await keys.list_keys(database, clubs, caller, id, paging)


@delete("/v1/clubs/{id:str}/keys/{key_id:str}", guards=_OWNER)
async def revoke_club_key(
    database: Injected[Database],
    clubs: Injected[Clubs],
    identities: Injected[Identities],
    caller: Injected[Caller],
    id: FromPath[str],
    key_id: FromPath[str],
) -> None:
    """An owner revokes one of the club's keys."""
    await keys.revoke_key(database, clubs, identities, caller, id, key_id)


HANDLERS = [
    create_club,
    list_clubs,
    get_club,
    rename_club,
    replace_invite,
    change_club_settings,
    name_season,
    remove_season,
    list_club_results,
    create_club_key,
    list_club_keys,
    revoke_club_key,
]
