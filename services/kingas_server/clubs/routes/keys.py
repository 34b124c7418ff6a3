"""A club's keys."""

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody

from kingas_client.wire.accounts import KeyToken, StaffKey
from kingas_client.wire.common import Page
from kingas_client.wire.inputs import NewName
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.clubs import keys
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_store.database import Database

_OWNER = [Allow(policy.clubs.manage_club)]
_FULL = {409: ("too_many",)}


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


HANDLERS = [create_club_key, list_club_keys, revoke_club_key]
