"""Signing in, and the credentials for it. None of these takes an Idempotency-Key, whose fingerprint is stored."""

from litestar import delete, get, post, put
from litestar.params import FromPath, JSONBody

from kingas_client.wire.accounts import (
    LinkCode,
    NewPasskey,
    NewPassword,
    NewSignIn,
    Passkey,
    PasskeyChallenge,
    PlayerToken,
    Site,
)
from kingas_server import policy
from kingas_server.accounts import link_codes, passkeys, passwords, sign_ins
from kingas_server.accounts.hasher import Hasher
from kingas_server.accounts.relying_party import RelyingParty
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.rate_limits import RateLimits
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_store.database import Database


@post(
    "/v1/sign-ins",
    guards=[Allow(policy.players.sign_in)],
    refusals={
        401: ("unauthenticated", "wrong_credentials"),
        409: ("already_linked",),
        429: ("too_many_guesses",),
    },
)
async def sign_in(
    database: Injected[Database],
    hasher: Injected[Hasher],
    relying_party: Injected[RelyingParty],
    caller: Injected[Caller],
    address: Injected[str],
    user_agent: Injected[str | None],
    data: JSONBody[NewSignIn],
) -> PlayerToken:
    """Exchange a login and password, a link code or a passkey's answer for a new token."""
    return await sign_ins.sign_in(database, hasher, relying_party, caller, address, user_agent, data)


@put(
    "/v1/players/{id:str}/password",
    guards=[Allow(policy.players.be_player)],
    status_code=204,
    refusals={403: ("wrong_password",), 409: ("login_taken",), 429: ("too_many_guesses",)},
)
async def set_password(
    database: Injected[Database],
    hasher: Injected[Hasher],
    limits: Injected[RateLimits],
    caller: Injected[Caller],
    id: FromPath[str],
    data: JSONBody[NewPassword],
) -> None:
    """Set or change your login and password. Your devices stay signed in."""
    limits.account_work.take(caller.id)
    await passwords.set_password(database, hasher, caller, id, data)


@post("/v1/players/{id:str}/link-codes", guards=[Allow(policy.players.manage_player)])
async def create_link_code(
    database: Injected[Database],
    clubs: Injected[Clubs],
    limits: Injected[RateLimits],
    caller: Injected[Caller],
    site_url: Injected[str],
    id: FromPath[str],
) -> LinkCode:
    """A code that signs the player in once, within ten minutes. An admin's is recorded, and the player sees it."""
    limits.account_work.take(f"{caller.id} {id}")
    return await link_codes.with_qr(await link_codes.create_link_code(database, clubs, caller, id), site_url)


@get("/v1/site", guards=[Allow(policy.server.anyone)])
async def get_site(public_url: Injected[str | None]) -> Site:
    """Where this server's passkeys work."""
    return Site(public_url)


@post("/v1/passkey-challenges", guards=[Allow(policy.players.sign_in)])
async def start_passkey_sign_in(
    database: Injected[Database], relying_party: Injected[RelyingParty]
) -> PasskeyChallenge:
    """Options for `navigator.credentials.get`. Give its answer to `sign_in` within five minutes."""
    return await passkeys.start_sign_in(database, relying_party)


@post(
    "/v1/players/{id:str}/passkey-challenges",
    guards=[Allow(policy.players.be_player)],
    refusals={409: ("too_many_passkeys",)},
)
async def start_passkey_registration(
    database: Injected[Database],
    relying_party: Injected[RelyingParty],
    caller: Injected[Caller],
    id: FromPath[str],
) -> PasskeyChallenge:
    """Options for `navigator.credentials.create`. Give its answer to `add_passkey` within five minutes."""
    return await passkeys.start_registration(database, relying_party, caller, id)


@post(
    "/v1/players/{id:str}/passkeys",
    guards=[Allow(policy.players.be_player)],
    refusals={409: ("too_many_passkeys",), 422: ("bad_passkey",)},
)
async def add_passkey(
    database: Injected[Database],
    relying_party: Injected[RelyingParty],
    caller: Injected[Caller],
    user_agent: Injected[str | None],
    id: FromPath[str],
    data: JSONBody[NewPasskey],
) -> Passkey:
    """Register the passkey that the browser has made."""
    return await passkeys.add_passkey(database, relying_party, caller, id, data.credential, user_agent)


@delete("/v1/players/{id:str}/passkeys/{passkey:str}", guards=[Allow(policy.players.be_player)])
async def remove_passkey(
    database: Injected[Database], caller: Injected[Caller], id: FromPath[str], passkey: FromPath[str]
) -> None:
    """Remove a passkey. Devices that signed in with it stay signed in."""
    await passkeys.remove_passkey(database, caller, id, passkey)


HANDLERS = [
    sign_in,
    set_password,
    create_link_code,
    get_site,
    start_passkey_sign_in,
    start_passkey_registration,
    add_passkey,
    remove_passkey,
]
