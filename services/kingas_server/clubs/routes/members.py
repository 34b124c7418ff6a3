"""A club's members."""

from typing import Annotated

from litestar import Response, delete, get, post, put
from litestar.params import FromPath, JSONBody, QueryParameter

from kingas_client.wire.clubs import ClubMember, NewMember, NewRoles
from kingas_client.wire.common import Page
from kingas_server import policy
from kingas_server.clubs.leaving import Departures
from kingas_server.clubs.members import Members
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_store.idempotency import IdempotencyKey

_OWNER = [Allow(policy.clubs.manage_club)]
_MEMBER = "/v1/clubs/{id:str}/members/{player:str}"
_FORCE = "Lets an owner remove a member who owes or is owed. The books keep the balance."


@post(
    "/v1/clubs/{id:str}/members",
    guards=[Allow(policy.clubs.add_member)],
    other_status=200,
    refusals={409: ("suspended", "too_many")},
)
async def add_member(
    members: Injected[Members],
    caller: Injected[Caller],
    key: Injected[IdempotencyKey | None],
    id: FromPath[str],
    data: JSONBody[NewMember],
) -> Response[ClubMember]:
    """Join with the `invite`; 200 if already a member. Or an owner adds a guest by `name`."""
    if data.name is not None:
        return Response(await members.add_guest(caller, id, data.name, key))
    member, was_one = await members.join(caller, id, data.invite or "")
    return Response(member, status_code=200 if was_one else 201)


@get("/v1/clubs/{id:str}/members", guards=[Allow(policy.clubs.see_club)])
async def list_members(
    members: Injected[Members], caller: Injected[Caller], paging: Injected[Paging], id: FromPath[str]
) -> Page[ClubMember]:
    """In the order in which they first joined, with those who have left."""
    return await members.page(caller, id, paging)


@put(_MEMBER, guards=_OWNER, refusals={409: ("last_owner", "still_a_guest", "too_many")})
async def change_roles(
    members: Injected[Members],
    caller: Injected[Caller],
    id: FromPath[str],
    player: FromPath[str],
    data: JSONBody[NewRoles],
) -> ClubMember:
    """An owner sets a member's roles."""
    return await members.change_roles(caller, id, player, data.roles)


@delete(
    _MEMBER,
    guards=[Allow(policy.clubs.remove_member)],
    refusals={409: ("last_owner", "still_playing", "balance_outstanding", "money_contestable")},
)
async def remove_member(
    departures: Injected[Departures],
    caller: Injected[Caller],
    id: FromPath[str],
    player: FromPath[str],
    force: Annotated[bool, QueryParameter(description=_FORCE)] = False,
) -> None:
    """A member leaves, or an owner removes one."""
    await departures.remove_member(caller, id, player, force=force)


@put(f"{_MEMBER}/suspension", status_code=204, guards=_OWNER, refusals={409: ("last_owner", "too_many")})
async def suspend_member(
    members: Injected[Members], caller: Injected[Caller], id: FromPath[str], player: FromPath[str]
) -> None:
    """A suspended member still sees the standings and their account, but cannot sit, open a table or use a role."""
    await members.change_suspension(caller, id, player, suspended=True)


@delete(f"{_MEMBER}/suspension", guards=_OWNER, refusals={409: ("too_many",)})
async def lift_suspension(
    members: Injected[Members], caller: Injected[Caller], id: FromPath[str], player: FromPath[str]
) -> None:
    """An owner lifts a suspension."""
    await members.change_suspension(caller, id, player, suspended=False)


HANDLERS = [add_member, list_members, change_roles, remove_member, suspend_member, lift_suspension]
