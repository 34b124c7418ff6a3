"""Signing in: a credential is exchanged for a new token."""

from kingas_client.wire.accounts import NewSignIn, PlayerToken
from kingas_server import policy
from kingas_server.accounts import guesses, passwords
from kingas_server.accounts.hasher import Hasher
from kingas_server.accounts.link_codes import redeem_link_code
from kingas_server.accounts.passkeys import sign_in_with_passkey
from kingas_server.accounts.relying_party import RelyingParty
from kingas_server.core.callers import Caller
from kingas_store.database import Database


async def sign_in(
    database: Database,
    hasher: Hasher,
    party: RelyingParty,
    caller: Caller,
    address: str,
    user_agent: str | None,
    new: NewSignIn,
) -> PlayerToken:
    frontend = policy.players.sign_in(caller, with_external_id=new.external_id is not None)
    # Anyone can make a player or a club's key, so only an operator's key is a source of its own.
    source = address if policy.players.is_member_of_the_public(caller) or caller.confined_to else caller.actor
    if new.code:
        link = (frontend, new.external_id) if frontend and new.external_id else None
        async with guesses.guessing(database, guesses.at_a_code(source, new.external_id)):
            return await redeem_link_code(database, caller, new.code, user_agent, link)
    if new.login and new.password:
        async with guesses.guessing(database, guesses.at_a_password(source, passwords.key_of(new.login))):
            return await passwords.sign_in_with_password(
                database, hasher, new.login, new.password, user_agent
            )
    return await sign_in_with_passkey(database, party, new.passkey or {}, user_agent)
