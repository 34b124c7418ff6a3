"""Looking after an account: its name, its devices, its frontends and its data."""

import time
from typing import Annotated, Any

from litestar import Request, Response, delete, get, put
from litestar.params import FromPath, JSONBody, QueryParameter

from kingas_client.wire.accounts import Account, BoundKey, Device, NewAllowances, NewDeviceKey, PlayerData
from kingas_client.wire.common import Page
from kingas_client.wire.inputs import NewName
from kingas_server import policy
from kingas_server.accounts.devices import Devices
from kingas_server.accounts.frontends import Frontends
from kingas_server.accounts.own_data import OwnData
from kingas_server.accounts.players import Players
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.routing.responses import Streamed, attachment

FrontendName = Annotated[str, QueryParameter(max_length=200, description="The frontend's name.")]
# The longest that browsers keep a cookie.
SPARE_LIFE_S = 400 * 86_400


@get("/v1/players/{id:str}/account", guards=[Allow(policy.players.read_own_data)])
async def get_account(own_data: Injected[OwnData], caller: Injected[Caller], id: FromPath[str]) -> Account:
    """Your login, passkeys and frontends, and the link codes that others have issued for you."""
    return await own_data.account(caller, id)


@put("/v1/players/{id:str}/name", guards=[Allow(policy.players.manage_player)], status_code=204)
async def rename_player(
    players: Injected[Players], caller: Injected[Caller], id: FromPath[str], data: JSONBody[NewName]
) -> None:
    """Change a player's name, in past partijas too."""
    await players.rename(caller, id, data.name)


@put("/v1/me/key", guards=[Allow(policy.server.signed_in)])
async def bind_key(
    devices: Injected[Devices],
    caller: Injected[Caller],
    site_url: Injected[str],
    data: JSONBody[NewDeviceKey],
    request: Request[Any, Any, Any],
) -> Response[BoundKey]:
    """Bind your token to a device's key, without which it then binds no money. A repeat changes nothing."""
    # No script can read this cookie, so it is not stolen with the token, and it outlasts a site's other storage.
    cookie = f"kingas_spare_{caller.id}"
    response = Response(BoundKey(caller.id, data.key, int(time.time())))
    if spare := await devices.bind_key(caller, data.key, request.cookies.get(cookie, "")):
        secure = site_url.startswith("https:")
        response.set_cookie(
            cookie, spare, SPARE_LIFE_S, path="/v1/me/key", secure=secure, httponly=True, samesite="strict"
        )
    return response


@get("/v1/players/{id:str}/devices", guards=[Allow(policy.players.manage_devices)])
async def list_devices(
    devices: Injected[Devices], caller: Injected[Caller], paging: Injected[Paging], id: FromPath[str]
) -> Page[Device]:
    """One for each of the player's tokens. A linked frontend sees only those that it got."""
    return await devices.list(caller, id, paging)


@delete("/v1/players/{id:str}/devices", guards=[Allow(policy.players.be_player)])
async def revoke_other_devices(
    devices: Injected[Devices], caller: Injected[Caller], id: FromPath[str]
) -> None:
    """Revoke every token of yours but the one that you call with, and your unused link codes."""
    await devices.revoke_others(caller, id)


@delete("/v1/players/{id:str}/devices/{device:str}", guards=[Allow(policy.players.manage_devices)])
async def revoke_device(
    devices: Injected[Devices], caller: Injected[Caller], id: FromPath[str], device: FromPath[str]
) -> None:
    """Revoke one token, and close its streams."""
    await devices.revoke(caller, id, device)


@put("/v1/players/{id:str}/frontends", guards=[Allow(policy.players.allow_frontend)], status_code=204)
async def allow_frontend(
    frontends: Injected[Frontends],
    caller: Injected[Caller],
    id: FromPath[str],
    name: FrontendName,
    data: JSONBody[NewAllowances],
) -> None:
    """Say what a frontend of yours may do. It holds for the tokens and streams that the frontend has, too."""
    await frontends.allow(caller, id, name, data.allow)


@delete("/v1/players/{id:str}/frontends", guards=[Allow(policy.players.be_player)])
async def unlink_frontend(
    frontends: Injected[Frontends], caller: Injected[Caller], id: FromPath[str], name: FrontendName
) -> None:
    """Take back all that a frontend is allowed, and revoke its tokens. It gets no more."""
    await frontends.unlink(caller, id, name)


@get("/v1/players/{id:str}/data", guards=[Allow(policy.players.read_own_data)])
async def download_data(
    own_data: Injected[OwnData], caller: Injected[Caller], id: FromPath[str]
) -> Response[PlayerData]:
    """All that is kept about you, as one file. The moves of each partija are in its record."""
    return await Streamed.start(
        own_data.download(caller, id), "application/json", attachment(f"kingas-{caller.id}.json")
    )


HANDLERS = [
    get_account,
    rename_player,
    bind_key,
    list_devices,
    revoke_other_devices,
    revoke_device,
    allow_frontend,
    unlink_frontend,
    download_data,
]
