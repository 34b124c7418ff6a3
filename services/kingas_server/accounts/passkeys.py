"""Passkeys. A challenge is kept in Postgres, so that any node can take the answer, and only once."""

import secrets

from kingas_client.wire.accounts import Passkey, PasskeyChallenge, PlayerToken
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.timestamps import later
from kingas_server import policy
from kingas_server.accounts.credentials import Tell, claim_from_club, require_fresh_sign_in
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.relying_party import CEREMONY_MS, Answer, Json, RelyingParty, credential_id_of
from kingas_server.accounts.tokens import add_device, lock_player, new_id
from kingas_server.core.callers import Caller
from kingas_server.core.errors import WrongCredentials
from kingas_store.database import Connection, Database
from kingas_store.errors import NotFound
from kingas_store.now import now

MOST_PASSKEYS = 20
# WebAuthn's own limit, which the library does not check.
LONGEST_CREDENTIAL_ID = 1023

_NOTE_USE = (
    "UPDATE passkeys SET sign_count = greatest(sign_count, %s), last_used_at = %s WHERE id = %s RETURNING 1"
)


class Passkeys:
    def __init__(self, database: Database, identities: Identities, party: RelyingParty, tell: Tell) -> None:
        self._database = database
        self._identities = identities
        self._party = party
        self._tell = tell

    async def start_registration(self, caller: Caller, player: str) -> PasskeyChallenge:
        policy.players.be_player(caller, player)
        async with self._database.connection() as connection:
            await require_fresh_sign_in(connection, caller)
            known = await _known_while_there_is_room(connection, player)
            challenge = await _challenge(connection, player)
        return PasskeyChallenge(self._party.creation_options(challenge, player, caller.name, known))

    async def add(self, caller: Caller, player: str, credential: Json, user_agent: str | None) -> Passkey:
        policy.players.be_player(caller, player)
        refused = AgainstTheRules(
            "bad_passkey",
            "The passkey is known already, was made at another address, or answers no open challenge.",
        )
        answer, made = self._party.check_registration(credential), Passkey(new_id(), user_agent, now(), None)
        async with self._database.transaction() as connection:
            await lock_player(connection, player, caller)
            await require_fresh_sign_in(connection, caller)
            if answer is None or len(answer.credential_id) > LONGEST_CREDENTIAL_ID:
                raise refused
            await _known_while_there_is_room(connection, player)
            key = [answer.credential_id, answer.public_key, answer.sign_count]
            if not await _take_challenge(connection, answer, player) or not await connection.fetch(
                "INSERT INTO passkeys VALUES (%s, %s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING RETURNING 1",
                [made.id, player, *key, user_agent, made.created_at],
            ):
                raise refused
            # Making a passkey proves as much as signing in with it would.
            await connection.fetch("UPDATE tokens SET proved_at = %s WHERE id = %s", [now(), caller.token_id])
            await self._tell(connection, player, "passkey_added")
            await claim_from_club(connection, caller)
        self._identities.forget(player)
        return made

    async def remove(self, caller: Caller, player: str, passkey: str) -> None:
        policy.players.be_player(caller, player)
        async with self._database.transaction() as connection:
            await lock_player(connection, player, caller)
            await require_fresh_sign_in(connection, caller)
            if not await connection.fetch(
                "DELETE FROM passkeys WHERE id = %s AND player = %s RETURNING 1", [passkey, player]
            ):
                raise NotFound("passkey")
            await self._tell(connection, player, "passkey_removed")

    async def start_sign_in(self) -> PasskeyChallenge:
        async with self._database.connection() as connection:
            return PasskeyChallenge(self._party.request_options(await _challenge(connection, "")))

    async def sign_in(self, credential: Json, user_agent: str | None) -> PlayerToken:
        wrong = WrongCredentials("The passkey is unknown here, or its answer does not hold.")
        rows = await self._database.read(
            "SELECT id, player, public_key, sign_count FROM passkeys WHERE credential_id = %s",
            [credential_id_of(credential)],
        )
        if not rows:
            raise wrong
        [(passkey, player, public_key, sign_count)] = rows
        if (answer := self._party.check_assertion(credential, player, public_key, sign_count)) is None:
            raise wrong
        async with self._database.transaction() as connection:
            await lock_player(connection, player)
            if not await _take_challenge(connection, answer, "") or not await connection.fetch(
                _NOTE_USE,
                [answer.sign_count, now(), passkey],
            ):
                raise wrong
            return await add_device(connection, player, "passkey", user_agent)


async def _known_while_there_is_room(connection: Connection, player: str) -> list[bytes]:
    rows = await connection.fetch("SELECT credential_id FROM passkeys WHERE player = %s", [player])
    if len(rows) >= MOST_PASSKEYS:
        raise WrongMoment(
            "too_many_passkeys", f"A player may have {MOST_PASSKEYS} passkeys. Remove one first."
        )
    return [credential_id for (credential_id,) in rows]


async def _challenge(connection: Connection, player: str) -> bytes:
    challenge = secrets.token_bytes(32)
    await connection.fetch(
        "INSERT INTO passkey_challenges VALUES (%s, %s, %s)", [challenge, player, later(now(), CEREMONY_MS)]
    )
    return challenge


async def _take_challenge(connection: Connection, answer: Answer, player: str) -> bool:
    taken = await connection.fetch(
        "DELETE FROM passkey_challenges WHERE challenge = %s AND player = %s AND expires_at > %s RETURNING 1",
        [answer.challenge, player, now()],
    )
    return bool(taken)
