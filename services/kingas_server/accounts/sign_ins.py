"""Signing in: a credential is exchanged for a new token."""

from kingas_client.wire.accounts import NewSignIn, PlayerToken
from kingas_server import policy
from kingas_server.accounts.guesses import at_a_code, at_a_password, guessing
from kingas_server.accounts.link_codes import LinkCodes
from kingas_server.accounts.passkeys import Passkeys
from kingas_server.accounts.passwords import Passwords, key_of
from kingas_server.core.callers import Caller
from kingas_store.database import Database


class SignIns:
    def __init__(
        self, database: Database, passwords: Passwords, passkeys: Passkeys, codes: LinkCodes
    ) -> None:
        self._database = database
        self._passwords = passwords
        self._passkeys = passkeys
        self._codes = codes

    async def sign_in(
        self, caller: Caller, new: NewSignIn, address: str, user_agent: str | None
    ) -> PlayerToken:
        policy.players.sign_in(caller, with_external_id=new.external_id is not None)
        # Anyone can make a player or a club's key, so only an operator's key is a source of its own.
        is_anyone = policy.players.is_member_of_the_public(caller) or caller.confined_to
        source = address if is_anyone else caller.actor
        if new.code:
            async with guessing(self._database, at_a_code(source, new.external_id)):
                return await self._codes.redeem(caller, new.code, new.external_id, user_agent)
        if new.login and new.password:
            async with guessing(self._database, at_a_password(source, key_of(new.login))):
                return await self._passwords.sign_in(new.login, new.password, user_agent)
        return await self._passkeys.sign_in(new.passkey or {}, user_agent)
