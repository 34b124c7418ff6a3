"""A player's devices, which are their tokens. A frontend that is only linked reaches just the ones that it made."""

import secrets

from kingas_client.wire.accounts import Device, PlayerToken, SignInMethod
from kingas_client.wire.common import Page
from kingas_server import policy
from kingas_server.accounts.credentials import Tell
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.players import existing_player
from kingas_server.accounts.tokens import add_device, announce_change, delete_tokens, digest_of, lock_player
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_server.core.paging import Paging
from kingas_store.database import Database
from kingas_store.errors import NotFound

_REACHED = "owner = %(player)s AND (%(via)s::text IS NULL OR via = %(via)s)"
_LIST = f"""
    SELECT id, id = %(token)s, method, user_agent, as_timestamp(created_at), as_timestamp(last_used_at),
        (SELECT frontend FROM staff_keys WHERE id = via), key
    FROM tokens WHERE {_REACHED} AND id > %(after)s ORDER BY id LIMIT %(limit)s
"""
_BOUND = """
    SELECT key, spare, key IS NOT NULL OR EXISTS (SELECT FROM tokens WHERE owner = t.owner AND id <> t.id)
    FROM tokens t WHERE id = %s FOR UPDATE
"""


class Devices:
    def __init__(self, database: Database, identities: Identities, tell: Tell) -> None:
        self._database = database
        self._identities = identities
        self._tell = tell

    async def add(self, caller: Caller, player: str, user_agent: str | None) -> PlayerToken:
        async with self._database.transaction() as connection:
            # With the lock, an unlinking comes wholly before this token, or ends it.
            await lock_player(connection, player)
            policy.players.issue_token(caller, await existing_player(connection, player))
            method: SignInMethod = "frontend" if policy.players.frontend_of(caller) else "token"
            return await add_device(connection, player, method, user_agent, caller)

    async def bind_key(self, caller: Caller, key: str, spare: str) -> str | None:
        """Gives a new spare if the key is new. Only with that can a device that has lost its key bind another."""
        if key == caller.key:
            return None
        async with self._database.transaction() as connection:
            if caller.role == "player":
                await lock_player(connection, caller.id, caller)
            if not (rows := await connection.fetch(_BOUND, [caller.token_id])):
                raise Forbidden("The admin key in the server's settings cannot be bound to a key.")
            [(bound, spare_digest, is_news)] = rows
            if bound == key:
                return None
            if bound and spare_digest != digest_of(spare.encode()):
                detail = "This token is bound to another key. Sign in again to get a new token."
                raise Forbidden(detail, "signature_needed")
            spare = secrets.token_urlsafe(32)
            await connection.fetch(
                "UPDATE tokens SET key = %s, spare = %s WHERE id = %s",
                [key, digest_of(spare.encode()), caller.token_id],
            )
            # The first key of a player's only device can be news to nobody.
            if caller.role == "player" and is_news:
                await self._tell(connection, caller.id, "device_key")
            await announce_change(connection, caller.id)
        self._identities.forget(caller.id)
        return spare

    async def list(self, caller: Caller, player: str, paging: Paging) -> Page[Device]:
        page = {"token": caller.token_id, "after": paging.after or "", "limit": paging.limit + 1}
        rows = await self._database.read(_LIST, await self._reached(caller, player) | page)
        found, cursor = paging.split(rows, lambda row: row[0])
        return Page([Device(*row) for row in found], cursor)

    async def revoke(self, caller: Caller, player: str, device: str) -> None:
        reached = await self._reached(caller, player)
        async with self._database.transaction() as connection:
            await lock_player(connection, player, caller)
            if not await connection.fetch(
                f"DELETE FROM tokens WHERE id = %(device)s AND {_REACHED} RETURNING 1",
                reached | {"device": device},
            ):
                raise NotFound("device")
            if device != caller.token_id and not reached["via"]:
                # The device may be in other hands, and have made a code.
                await connection.fetch("DELETE FROM link_codes WHERE player = %s", [player])
            await announce_change(connection, player)
        self._identities.forget(player)

    async def revoke_others(self, caller: Caller, player: str) -> None:
        policy.players.be_player(caller, player)
        async with self._database.transaction() as connection:
            await lock_player(connection, player, caller)
            await delete_tokens(connection, player, but=caller.token_id)
        self._identities.forget(player)

    async def revoke_all(self, caller: Caller, player: str) -> None:
        reached = await self._reached(caller, player)
        async with self._database.transaction() as connection:
            if reached["via"]:
                await connection.fetch(f"DELETE FROM tokens WHERE {_REACHED}", reached)
                await announce_change(connection, player)
            else:
                await delete_tokens(connection, player)
        self._identities.forget(player)

    async def _reached(self, caller: Caller, player: str) -> dict[str, str | None]:
        via = policy.players.manage_devices(caller, await existing_player(self._database, player))
        return {"player": player, "via": via}
