"""Looking after an account: its name, its devices, its frontends and its data."""

from typing import Annotated

from litestar import Response, delete, get, put
from litestar.params import FromPath, JSONBody, QueryParameter

from kingas_client.wire.accounts import Account, Device, PlayerData
from kingas_client.wire.common import Page
from kingas_client.wire.inputs import NewName
from kingas_server import policy
from kingas_server.accounts import devices, frontends, overview, own_data, players
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.rate_limits import RateLimits
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.routing.responses import Streamed, attachment
from kingas_store.database import Database
from kingas_store.now import now


@get("/v1/players/{id:str}/account", guards=[Allow(policy.players.be_player)])
async def get_account(database: Injected[Database], caller: Injected[Caller], id: FromPath[str]) -> Account:
    """Your login, passkeys and frontends, and the link codes that others have issued for you."""
    return await overview.get_account(database, caller, id)


@put("/v1/players/{id:str}/name", guards=[Allow(policy.players.manage_player)], status_code=204)
async def rename_player(
    database: Injected[Database],
    identities: Injected[Identities],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewName],
) -> None:
    """Change a player's name, in past partijas too."""
    await players.rename_player(database, identities, caller, id, data.name)


@get("/v1/players/{id:str}/devices", guards=[Allow(policy.players.manage_player)])
async def list_devices(
    database: Injected[Database], caller: Injected[Caller], paging: Injected[Paging], id: FromPath[str]
) -> Page[Device]:
    """One for each of the player's tokens."""
    return await devices.list_devices(database, caller, id, paging)


@delete("/v1/players/{id:str}/devices", guards=[Allow(policy.players.be_player)])
async def revoke_other_devices(
    database: Injected[Database],
    identities: Injected[Identities],
    caller: Injected[Caller],
    id: FromPath[str],
) -> None:
    """Revoke every token of yours but the one that you call with, and your unused link codes."""
    await devices.revoke_other_devices(database, identities, caller, id)


@delete("/v1/players/{id:str}/devices/{device:str}", guards=[Allow(policy.players.manage_player)])
async def revoke_device(
    database: Injected[Database],
    identities: Injected[Identities],
    caller: Injected[Caller],
    id: FromPath[str],
    device: FromPath[str],
) -> None:
    """Revoke one token, and close its streams."""
    await devices.revoke_device(database, identities, caller, id, device)


@delete("/v1/players/{id:str}/frontends", guards=[Allow(policy.players.be_player)])
async def unlink_frontend(
    database: Injected[Database],
    caller: Injected[Caller],
    id: FromPath[str],
    name: Annotated[str, QueryParameter(max_length=200, description="The frontend's name.")],
) -> None:
    """Stop a frontend that redeemed your code from getting more tokens. Those that it has are among your devices."""
    await frontends.unlink_frontend(database, caller, id, name)


@get("/v1/players/{id:str}/data", guards=[Allow(policy.players.be_player)])
async def download_data(
    database: Injected[Database],
    limits: Injected[RateLimits],
    personal_data: Injected[list[own_data.Part]],
    caller: Injected[Caller],
    id: FromPath[str],
) -> Response[PlayerData]:
    """All that is kept about you, as one file. The moves of each partija are in its record."""
    limits.account_work.take(caller.id)
    account = await overview.get_account(database, caller, id)
    head = PlayerData(now(), account, await players.get_player(database, caller, id, open_signup=False))
    chunks = own_data.as_json(head, personal_data, caller)
    return await Streamed.start(chunks, "application/json", attachment(f"kingas-{caller.id}.json"))


HANDLERS = [
    get_account,
    rename_player,
    list_devices,
    revoke_other_devices,
    revoke_device,
    unlink_frontend,
    download_data,
]
