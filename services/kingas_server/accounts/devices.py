"""A player's devices, which are their tokens."""

from kingas_client.wire.accounts import Device
from kingas_client.wire.common import Page
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.players import existing_player
from kingas_server.accounts.tokens import announce_change, delete_tokens, lock_player
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_store.database import Database
from kingas_store.errors import NotFound

_LIST = """
    SELECT id, id = %s, method, user_agent, as_timestamp(created_at), as_timestamp(last_used_at)
    FROM tokens WHERE owner = %s AND id > %s ORDER BY id LIMIT %s
"""


async def list_devices(database: Database, caller: Caller, player: str, paging: Paging) -> Page[Device]:
    policy.players.manage_player(caller, player, (await existing_player(database, player)).frontends)
    rows = await database.read(_LIST, [caller.token_id, player, paging.after or "", paging.limit + 1])
    page, cursor = paging.split(rows, lambda row: row[0])
    return Page([Device(*row) for row in page], cursor)


async def revoke_device(
    database: Database, identities: Identities, caller: Caller, player: str, device: str
) -> None:
    policy.players.manage_player(caller, player, (await existing_player(database, player)).frontends)
    async with database.transaction() as connection:
        await lock_player(connection, player, caller)
        if not await connection.fetch(
            "DELETE FROM tokens WHERE id = %s AND owner = %s RETURNING 1", [device, player]
        ):
            raise NotFound("device")
        if device != caller.token_id:
            # The device may be in other hands, and have made a code.
            await connection.fetch("DELETE FROM link_codes WHERE player = %s", [player])
        await announce_change(connection, player)
    identities.forget(player)


async def revoke_other_devices(
    database: Database, identities: Identities, caller: Caller, player: str
) -> None:
    policy.players.be_player(caller, player)
    async with database.transaction() as connection:
        await lock_player(connection, player, caller)
        await delete_tokens(connection, player, but=caller.token_id)
    identities.forget(player)
