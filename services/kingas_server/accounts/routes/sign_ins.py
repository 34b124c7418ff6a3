"""Signing in, and the credentials for it."""

from litestar import post
from litestar.params import FromPath, JSONBody

from kingas_client.wire.accounts import LinkCode, NewSignIn, PlayerToken
from kingas_server import policy
from kingas_server.accounts import link_codes, sign_ins
from kingas_server.callers import Caller
from kingas_server.http.guards import Allow
from kingas_server.http.parameters import Injected
from kingas_store.database import Database


@post(
    "/v1/sign-ins",
    guards=[Allow(policy.sign_in)],
    refusals={
        401: ("unauthenticated", "wrong_credentials"),
        409: ("already_linked",),
        429: ("too_many_guesses",),
    },
)
async def sign_in(
    database: Injected[Database],
    caller: Injected[Caller],
    address: Injected[str],
    user_agent: Injected[str | None],
    data: JSONBody[NewSignIn],
) -> PlayerToken:
    """Exchange a link code for a new token."""
    return await sign_ins.sign_in(database, caller, address, user_agent, data)


@post("/v1/players/{id:str}/link-codes", guards=[Allow(policy.manage_player)])
async def create_link_code(
    database: Injected[Database], caller: Injected[Caller], id: FromPath[str]
) -> LinkCode:
    """A code that signs the player in once, within ten minutes. An admin's is recorded, and the player sees it."""
    return await link_codes.create_link_code(database, caller, id)


HANDLERS = [sign_in, create_link_code]
