"""Signing in, and the credentials for it. None of these takes an Idempotency-Key, whose fingerprint is stored."""

from litestar import delete, get, post, put
from litestar.params import FromPath, JSONBody

from kingas_client.wire.accounts import (
    LinkCode,
    NewLinkCode,
    NewPasskey,
    NewPassword,
    NewSignIn,
    Passkey,
    PasskeyChallenge,
    PlayerToken,
    Site,
)
from kingas_server import policy
from kingas_server.accounts.link_codes import LinkCodes
from kingas_server.accounts.passkeys import Passkeys
from kingas_server.accounts.passwords import Passwords
from kingas_server.accounts.sign_ins import SignIns
from kingas_server.core.callers import Caller
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected


@post(
    "/v1/sign-ins",
    guards=[Allow(policy.players.sign_in)],
    refusals={
        401: ("unauthenticated", "wrong_credentials"),
        403: ("frontend_code",),
        409: ("already_linked",),
        429: ("too_many_guesses",),
    },
)
async def sign_in(
    sign_ins: Injected[SignIns],
    caller: Injected[Caller],
    address: Injected[str],
    user_agent: Injected[str | None],
    data: JSONBody[NewSignIn],
) -> PlayerToken:
    """Exchange a login and password, a link code or a passkey's answer for a new token."""
    return await sign_ins.sign_in(caller, data, address, user_agent)


@put(
    "/v1/players/{id:str}/password",
    guards=[Allow(policy.players.be_player)],
    status_code=204,
    refusals={
        403: ("wrong_password", "fresh_sign_in_needed"),
        409: ("login_taken",),
        422: ("weak_password",),
        429: ("too_many_guesses",),
    },
)
async def set_password(
    passwords: Injected[Passwords], caller: Injected[Caller], id: FromPath[str], data: JSONBody[NewPassword]
) -> None:
    """Set or change your login and password. Your devices stay signed in, unless a club made the account.

    A token that is fresh from a passkey, or from an admin's link code, needs no `old_password`. If a club made the
    account, its first password or passkey ends every other token and code, and what its frontends were allowed.
    """
    await passwords.set(caller, id, data)


@post("/v1/players/{id:str}/link-codes", guards=[Allow(policy.players.issue_link_code)])
async def create_link_code(
    link_codes: Injected[LinkCodes],
    caller: Injected[Caller],
    site_url: Injected[str],
    id: FromPath[str],
    data: JSONBody[NewLinkCode],
) -> LinkCode:
    """A code that signs the player in once, within ten minutes. An admin's is recorded, and the player sees it."""
    return await link_codes.create(caller, id, data.allow, site_url)


@get("/v1/site", guards=[Allow(policy.server.anyone)])
async def get_site(site: Injected[Site]) -> Site:
    """Where this server's passkeys work, and the key of its pushes."""
    return site


@post("/v1/passkey-challenges", guards=[Allow(policy.players.sign_in)])
async def start_passkey_sign_in(passkeys: Injected[Passkeys]) -> PasskeyChallenge:
    """Options for `navigator.credentials.get`. Give its answer to `sign_in` within five minutes."""
    return await passkeys.start_sign_in()


@post(
    "/v1/players/{id:str}/passkey-challenges",
    guards=[Allow(policy.players.be_player)],
    refusals={403: ("fresh_sign_in_needed",), 409: ("too_many_passkeys",)},
)
async def start_passkey_registration(
    passkeys: Injected[Passkeys], caller: Injected[Caller], id: FromPath[str]
) -> PasskeyChallenge:
    """Options for `navigator.credentials.create`. Give its answer to `add_passkey` within five minutes.

    They are for `PublicKeyCredential.parseCreationOptionsFromJSON`, and the answer is the credential's `toJSON()`. The
    authenticator must verify its user, on a page of the origin that `get_site` gives, and not in another site's frame.
    """
    return await passkeys.start_registration(caller, id)


@post(
    "/v1/players/{id:str}/passkeys",
    guards=[Allow(policy.players.be_player)],
    refusals={403: ("fresh_sign_in_needed",), 409: ("too_many_passkeys",), 422: ("bad_passkey",)},
)
async def add_passkey(
    passkeys: Injected[Passkeys],
    caller: Injected[Caller],
    user_agent: Injected[str | None],
    id: FromPath[str],
    data: JSONBody[NewPasskey],
) -> Passkey:
    """Register the passkey that the browser has made."""
    return await passkeys.add(caller, id, data.credential, user_agent)


@delete(
    "/v1/players/{id:str}/passkeys/{passkey:str}",
    guards=[Allow(policy.players.be_player)],
    refusals={403: ("fresh_sign_in_needed",)},
)
async def remove_passkey(
    passkeys: Injected[Passkeys], caller: Injected[Caller], id: FromPath[str], passkey: FromPath[str]
) -> None:
    """Remove a passkey. Devices that signed in with it stay signed in."""
    await passkeys.remove(caller, id, passkey)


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
