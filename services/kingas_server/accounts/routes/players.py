"""Players and their tokens."""

from typing import Annotated, cast

from litestar import Response, delete, get, post
from litestar.params import FromPath, JSONBody, QueryParameter

from kingas_client.wire.accounts import FrontendPlayer, Me, NewPlayer, Player, PlayerToken, Role
from kingas_client.wire.common import Page
from kingas_server import policy
from kingas_server.accounts import frontends, players
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.own_data import Part
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.members import enrol_frontends_player
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.rate_limits import RateLimits
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.tables.partijas import Partijas
from kingas_store.database import Database


@post("/v1/players", guards=[Allow(policy.players.sign_up)], other_status=200)
async def create_player(
    database: Injected[Database],
    clubs: Injected[Clubs],
    limits: Injected[RateLimits],
    caller: Injected[Caller],
    address: Injected[str],
    user_agent: Injected[str | None],
    open_signup: Injected[bool],
    data: JSONBody[NewPlayer],
) -> Response[PlayerToken]:
    """Sign up. For a frontend, a known `external_id` gives 200, the same player and a new token."""
    player, is_new = await players.sign_up(
        database, limits, caller, address, user_agent, data, open_signup=open_signup
    )
    await enrol_frontends_player(clubs, caller, player.id)
    return Response(player, status_code=201 if is_new else 200)


@get("/v1/players", guards=[Allow(policy.players.list_own_players)])
async def list_players(
    database: Injected[Database], caller: Injected[Caller], paging: Injected[Paging]
) -> Page[FrontendPlayer]:
    """A frontend's players: those whom it signed up, and those who linked it with a code."""
    return await frontends.list_players(database, caller, paging)


@get("/v1/me", guards=[Allow(policy.server.signed_in)])
async def get_me(caller: Injected[Caller]) -> Me:
    """Whose token this is."""
    return Me(caller.id, cast(Role, caller.role), caller.name)


@get("/v1/players/{id:str}", guards=[Allow(policy.players.see_players)])
async def get_player(
    database: Injected[Database], caller: Injected[Caller], open_signup: Injected[bool], id: FromPath[str]
) -> Player:
    """A player's name, rating and statistics."""
    return await players.get_player(database, caller, id, open_signup=open_signup)


@post("/v1/players/{id:str}/tokens", guards=[Allow(policy.players.issue_token)])
async def create_token(
    database: Injected[Database],
    caller: Injected[Caller],
    user_agent: Injected[str | None],
    id: FromPath[str],
) -> PlayerToken:
    """A token for another device."""
    return await players.create_token(database, caller, id, user_agent)


@delete("/v1/players/{id:str}/tokens", guards=[Allow(policy.players.manage_player)])
async def revoke_tokens(
    database: Injected[Database],
    identities: Injected[Identities],
    caller: Injected[Caller],
    id: FromPath[str],
) -> None:
    """Revoke all of a player's tokens, and close their streams."""
    await players.revoke_tokens(database, identities, caller, id)


@delete(
    "/v1/players/{id:str}",
    guards=[Allow(policy.players.manage_player)],
    refusals={409: ("still_playing", "balance_outstanding", "money_contestable", "last_owner")},
)
async def erase_player(
    database: Injected[Database],
    partijas: Injected[Partijas],
    identities: Injected[Identities],
    caller: Injected[Caller],
    personal_data: Injected[list[Part]],
    id: FromPath[str],
    force: Annotated[
        bool,
        QueryParameter(description="Lets an admin erase a player who has a balance, or contestable money."),
    ] = False,
) -> None:
    """Erase a player's name, credentials, tokens and texts, and cancel their open tables. Log and money stay."""
    await players.erase_player(database, partijas, identities, personal_data, caller, id, force=force)


HANDLERS = [create_player, list_players, get_me, get_player, create_token, revoke_tokens, erase_player]
