"""A club's keys."""

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody

from kingas_client.wire.accounts import KeyToken, StaffKey
from kingas_client.wire.common import Page
from kingas_client.wire.inputs import NewName
from kingas_server import policy
from kingas_server.clubs.keys import ClubKeys
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected

_OWNER = [Allow(policy.clubs.manage_club)]


@post("/v1/clubs/{id:str}/keys", guards=_OWNER, refusals={409: ("too_many", "name_taken")})
async def create_club_key(
    club_keys: Injected[ClubKeys], caller: Injected[Caller], id: FromPath[str], data: JSONBody[NewName]
) -> KeyToken:
    """An owner makes a key. It and the tokens that it makes reach this club alone, and end with the role."""
    return await club_keys.create(caller, id, data.name)


@get("/v1/clubs/{id:str}/keys", guards=_OWNER)
async def list_club_keys(
    club_keys: Injected[ClubKeys], caller: Injected[Caller], paging: Injected[Paging], id: FromPath[str]
) -> Page[StaffKey]:
    """The club's keys that have not been revoked, oldest first, with who made each."""
    return await club_keys.list(caller, id, paging)


@delete("/v1/clubs/{id:str}/keys/{key_id:str}", guards=_OWNER)
async def revoke_club_key(
    club_keys: Injected[ClubKeys], caller: Injected[Caller], id: FromPath[str], key_id: FromPath[str]
) -> None:
    """An owner revokes one of the club's keys."""
    await club_keys.revoke(caller, id, key_id)


HANDLERS = [create_club_key, list_club_keys, revoke_club_key]
