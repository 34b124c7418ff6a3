"""Staff keys."""

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody

from kingas_client.wire.accounts import KeyToken, NewKey, StaffKey
from kingas_client.wire.common import Page
from kingas_server import policy
from kingas_server.accounts import keys
from kingas_server.accounts.identities import Identities
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_store.database import Database


@post("/v1/keys", guards=[Allow(policy.server.manage_keys)])
async def create_key(database: Injected[Database], data: JSONBody[NewKey]) -> KeyToken:
    """Make a key for a frontend, an arbiter, an auditor or an admin."""
    return await keys.create_key(database, data)


@get("/v1/keys", guards=[Allow(policy.server.manage_keys)])
async def list_keys(database: Injected[Database], paging: Injected[Paging]) -> Page[StaffKey]:
    """The keys that have not been revoked, oldest first."""
    return await keys.list_keys(database, paging)


@delete("/v1/keys/{id:str}", guards=[Allow(policy.server.manage_keys)])
async def revoke_key(
    database: Injected[Database], identities: Injected[Identities], id: FromPath[str]
) -> None:
    """Revoke a key, and close its streams."""
    await keys.revoke_key(database, identities, id)


HANDLERS = [create_key, list_keys, revoke_key]
