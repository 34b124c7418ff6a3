"""Passkeys. A challenge is kept in Postgres, so that any node can take the answer, and only once."""

import secrets

from kingas_client.wire.accounts import Passkey, PasskeyChallenge, PlayerToken
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.timestamps import later
from kingas_server import policy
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


async def start_registration(
    database: Database, party: RelyingParty, caller: Caller, player: str
) -> PasskeyChallenge:
    policy.players.be_player(caller, player)
    async with database.connection() as connection:
        known, challenge = (
            await _known_while_there_is_room(connection, player),
            await _challenge(connection, player),
        )
    return PasskeyChallenge(party.creation_options(challenge, player, caller.name, known))


async def add_passkey(
    database: Database,
    party: RelyingParty,
    caller: Caller,
    player: str,
    credential: Json,
    user_agent: str | None,
) -> Passkey:
    policy.players.be_player(caller, player)
    refused = AgainstTheRules(
        "bad_passkey",
        "The passkey is known already, was made at another address, or answers no open challenge.",
    )
    answer, passkey = party.check_registration(credential), Passkey(new_id(), user_agent, now(), None)
    if answer is None or len(answer.credential_id) > LONGEST_CREDENTIAL_ID:
        raise refused
    row = [
        passkey.id,
        player,
        answer.credential_id,
        answer.public_key,
        answer.sign_count,
        user_agent,
        passkey.created_at,
    ]
    async with database.transaction() as connection:
        await lock_player(connection, player, caller)
        await _known_while_there_is_room(connection, player)
        if not await _take_challenge(connection, answer, player) or not await connection.fetch(
            "INSERT INTO passkeys VALUES (%s, %s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING RETURNING 1", row
        ):
            raise refused
    return passkey


async def remove_passkey(database: Database, caller: Caller, player: str, passkey: str) -> None:
    policy.players.be_player(caller, player)
    async with database.transaction() as connection:
        await lock_player(connection, player, caller)
        if not await connection.fetch(
            "DELETE FROM passkeys WHERE id = %s AND player = %s RETURNING 1", [passkey, player]
        ):
            raise NotFound("passkey")


async def start_sign_in(database: Database, party: RelyingParty) -> PasskeyChallenge:
    async with database.connection() as connection:
        return PasskeyChallenge(party.request_options(await _challenge(connection, "")))


async def sign_in_with_passkey(
    database: Database, party: RelyingParty, credential: Json, user_agent: str | None
) -> PlayerToken:
    wrong = WrongCredentials("The passkey is unknown here, or its answer does not hold.")
    rows = await database.read(
        "SELECT id, player, public_key, sign_count FROM passkeys WHERE credential_id = %s",
        [credential_id_of(credential)],
    )
    if not rows:
        raise wrong
    [(passkey, player, public_key, sign_count)] = rows
    if (answer := party.check_assertion(credential, public_key, sign_count)) is None:
        raise wrong
    async with database.transaction() as connection:
        await lock_player(connection, player)
        if not await _take_challenge(connection, answer, "") or not await connection.fetch(
            "UPDATE passkeys SET sign_count = greatest(sign_count, %s), last_used_at = %s WHERE id = %s RETURNING 1",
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
