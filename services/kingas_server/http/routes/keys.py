"""Staff keys."""

from msgspec import Struct

from kingas_server.accounts import accounts
from kingas_server.accounts.accounts import StaffKey
from kingas_server.accounts.callers import ADMINS, StaffRole
from kingas_server.errors import not_found
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.inputs import Input, Name, check_name
from kingas_server.http.paging import Page, PageQuery


class NewKey(Input, frozen=True):
    """Frontend keys with one name share their players and partijas, so that a key can be replaced."""

    role: StaffRole
    name: Name

    def __post_init__(self) -> None:
        check_name("name", self.name)


class KeyToken(Struct):
    """The token is shown only this once."""

    id: str
    role: StaffRole
    name: str
    token: str


@endpoint("POST", "/v1/keys", ADMINS, 201)
async def create_key(call: Call, body: NewKey) -> KeyToken:
    """Make a key for a frontend, an arbiter, an auditor or an admin."""
    key, token = await accounts.create_key(call.node.database, body.role, body.name)
    return KeyToken(key.id, key.role, key.name, token)


@endpoint("GET", "/v1/keys", ADMINS)
async def list_keys(call: Call, query: PageQuery) -> Page[StaffKey]:
    """The keys that have not been revoked, oldest first."""
    found = await accounts.list_keys(call.node.database, query.number(), query.limit + 1)
    page, cursor = query.split(found, lambda numbered: numbered[0])
    return Page([key for _, key in page], cursor)


@endpoint("DELETE", "/v1/keys/{id}", ADMINS, 204)
async def revoke_key(call: Call, id: str) -> None:
    """Revoke a key, and close its streams."""
    if not await accounts.revoke_key(call.node.database, id):
        raise not_found("key")
    call.node.directory.forget()
