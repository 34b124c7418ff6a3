"""Staff keys."""

from collections.abc import Awaitable, Callable

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody

from kingas_client.wire.accounts import KeyToken, NewKey, StaffKey
from kingas_client.wire.common import Page
from kingas_server import policy
from kingas_server.accounts.keys import Keys
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected


@post("/v1/keys", guards=[Allow(policy.server.manage_keys)])
async def create_key(keys: Injected[Keys], data: JSONBody[NewKey]) -> KeyToken:
    """Make a key for a frontend, an arbiter, an auditor or an admin."""
    return await keys.create(data)


@get("/v1/keys", guards=[Allow(policy.server.manage_keys)])
async def list_keys(keys: Injected[Keys], paging: Injected[Paging]) -> Page[StaffKey]:
    """The keys that have not been revoked, oldest first."""
    return await keys.list(paging)


@delete("/v1/keys/{id:str}", guards=[Allow(policy.server.manage_keys)])
async def revoke_key(
    revoke_any_key: Injected[Callable[[Caller, str], Awaitable[None]]],
    caller: Injected[Caller],
    id: FromPath[str],
) -> None:
    """Revoke a key, and close its streams."""
    await revoke_any_key(caller, id)


HANDLERS = [create_key, list_keys, revoke_key]
