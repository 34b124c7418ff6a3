"""Players and their tokens."""

from typing import Annotated, cast, get_args

from litestar import Response, delete, get, post
from litestar.params import FromPath, JSONBody, QueryParameter

from kingas_client.wire.accounts import Allowance, FrontendPlayer, Me, NewPlayer, Player, PlayerToken, Role
from kingas_client.wire.common import Page
from kingas_server import policy
from kingas_server.accounts.devices import Devices
from kingas_server.accounts.frontends import Frontends
from kingas_server.accounts.own_data import OwnData
from kingas_server.accounts.players import Players
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected


@post("/v1/players", guards=[Allow(policy.players.sign_up)], other_status=200)
async def create_player(
    players: Injected[Players],
    caller: Injected[Caller],
    address: Injected[str],
    user_agent: Injected[str | None],
    data: JSONBody[NewPlayer],
) -> Response[PlayerToken]:
    """Sign up. For a frontend, a known `external_id` gives 200, the same player and a new token."""
    player, is_new = await players.sign_up(caller, data, address, user_agent)
    return Response(player, status_code=201 if is_new else 200)


@get("/v1/players", guards=[Allow(policy.players.list_own_players)])
async def list_players(
    frontends: Injected[Frontends], caller: Injected[Caller], paging: Injected[Paging]
) -> Page[FrontendPlayer]:
    """A frontend's players: those whom it signed up, and those who linked it with a code."""
    return await frontends.list_players(caller, paging)


@get("/v1/me", guards=[Allow(policy.server.signed_in)])
async def get_me(caller: Injected[Caller]) -> Me:
    """Whose token this is."""
    allow = [it for it in get_args(Allowance) if it in caller.allowed] if caller.via else None
    return Me(caller.id, cast(Role, caller.role), caller.name, allow)


@get("/v1/players/{id:str}", guards=[Allow(policy.players.see_players)])
async def get_player(players: Injected[Players], caller: Injected[Caller], id: FromPath[str]) -> Player:
    """A player's name, rating and statistics."""
    return await players.get(caller, id)


@post("/v1/players/{id:str}/tokens", guards=[Allow(policy.players.issue_token)])
async def create_token(
    devices: Injected[Devices], caller: Injected[Caller], user_agent: Injected[str | None], id: FromPath[str]
) -> PlayerToken:
    """A token for another device."""
    return await devices.add(caller, id, user_agent)


@delete("/v1/players/{id:str}/tokens", guards=[Allow(policy.players.manage_devices)])
async def revoke_tokens(devices: Injected[Devices], caller: Injected[Caller], id: FromPath[str]) -> None:
    """Revoke all of a player's tokens, and close their streams. A linked frontend revokes only those that it got."""
    await devices.revoke_all(caller, id)


@delete(
    "/v1/players/{id:str}",
    guards=[Allow(policy.players.manage_player)],
    refusals={409: ("still_playing", "balance_outstanding", "money_contestable", "last_owner")},
)
async def erase_player(
    own_data: Injected[OwnData],
    caller: Injected[Caller],
    id: FromPath[str],
    force: Annotated[
        bool,
        QueryParameter(description="Lets an admin erase a player who has a balance, or contestable money."),
    ] = False,
) -> None:
    """Erase a player's name, credentials, tokens and texts, and cancel their open tables. Log and money stay."""
    await own_data.erase(caller, id, force=force)


HANDLERS = [create_player, list_players, get_me, get_player, create_token, revoke_tokens, erase_player]
