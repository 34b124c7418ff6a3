"""A player's devices, which are their tokens. A frontend that is only linked reaches just the ones that it made."""

from kingas_client.wire.accounts import Device, PlayerToken, SignInMethod
from kingas_client.wire.common import Page
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.players import existing_player
from kingas_server.accounts.tokens import add_device, announce_change, delete_tokens, lock_player
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_store.database import Database
from kingas_store.errors import NotFound

_REACHED = "owner = %(player)s AND (%(via)s::text IS NULL OR via = %(via)s)"
_LIST = f"""
    SELECT id, id = %(token)s, method, user_agent, as_timestamp(created_at), as_timestamp(last_used_at),
        (SELECT frontend FROM staff_keys WHERE id = via)
    FROM tokens WHERE {_REACHED} AND id > %(after)s ORDER BY id LIMIT %(limit)s
"""


class Devices:
    def __init__(self, database: Database, identities: Identities) -> None:
        self._database = database
        self._identities = identities

    async def add(self, caller: Caller, player: str, user_agent: str | None) -> PlayerToken:
        policy.players.issue_token(caller, await existing_player(self._database, player))
        async with self._database.transaction() as connection:
            method: SignInMethod = "frontend" if policy.players.frontend_of(caller) else "token"
            return await add_device(connection, player, method, user_agent, caller)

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
