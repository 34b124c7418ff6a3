"""Push subscriptions. Each is a webhook of one player, so it has a cursor, retries and a sender like any other.

A turn is held back for a few seconds. Meanwhile any node at which the player has the table open holds it for longer.
"""

import asyncio

from msgspec.json import encode

from kingas_client.wire.common import Page
from kingas_client.wire.notices import NewPushSubscription, PushSubscription
from kingas_domain.timestamps import Timestamp, later
from kingas_server import policy
from kingas_server.accounts.tokens import lock_player, new_id
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.rate_limits import Networks
from kingas_server.live.hub import Hub
from kingas_server.webhooks.addresses import check_url
from kingas_server.webhooks.push import check_keys
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.now import now

MOST_SUBSCRIPTIONS = 20
HOLD_S = 8.0
LOOK_AT_HELD_EVERY_S = 2.0

# One that is made again unchanged keeps its place, so that nothing is pushed twice.
_SAME = "reader = %(player)s AND url = %(url)s"
_RENEW = f"""
    UPDATE webhooks SET device = %(device)s WHERE {_SAME} AND secret = %(keys)s RETURNING id, as_timestamp(created_at)
"""
_MAKE_ROOM = f"""
    DELETE FROM webhooks WHERE {_SAME} OR id = ANY(ARRAY(
        SELECT id FROM webhooks WHERE reader = %(player)s AND url <> %(url)s
        ORDER BY number DESC OFFSET {MOST_SUBSCRIPTIONS - 1}
    ))
"""
_CREATE = """
    WITH hook AS (
        INSERT INTO webhooks (id, reader, device, url, secret, contact, created_at, sent_id)
        SELECT %(id)s, %(player)s, %(device)s, %(url)s, %(keys)s, %(contact)s, %(now)s, last_id FROM notice_progress
    )
    INSERT INTO webhook_retries (webhook, notice, first_at, next_at, held_at)
    SELECT %(id)s, id, %(now)s, %(held_until)s, turn_at FROM notices WHERE reader = %(player)s AND type = 'your_turn'
"""
_LIST = """
    SELECT number, id, url, device, as_timestamp(created_at) FROM webhooks WHERE reader = %s AND number > %s
    ORDER BY number LIMIT %s
"""
_HELD = """
    SELECT webhook, notice, (SELECT reader FROM webhooks WHERE id = webhook), held_at FROM webhook_retries
    WHERE held_at IS NOT NULL ORDER BY held_at
"""
_HOLD = """
    UPDATE webhook_retries SET next_at = greatest(next_at, %s) WHERE ctid = ANY(ARRAY(
        SELECT found.ctid FROM unnest(%s::text[], %s::bigint[]) AS held(webhook, notice), LATERAL (
            SELECT ctid FROM webhook_retries r WHERE (r.webhook, r.notice) = (held.webhook, held.notice)
            FOR UPDATE SKIP LOCKED
        ) AS found
    ))
"""


def held_until() -> Timestamp:
    return later(now(), round(1000 * HOLD_S))


class PushSubscriptions:
    def __init__(self, database: Database, networks: Networks, hub: Hub) -> None:
        self._database = database
        self._networks = networks
        self._hub = hub

    async def subscribe(
        self, caller: Caller, player: str, new: NewPushSubscription, host: str
    ) -> PushSubscription:
        """`host` is this server's name, by which a push service can find its operator."""
        policy.players.be_player(caller, player)
        check_url(new.endpoint, self._networks, "endpoint")
        check_keys(new.keys)
        row = {"player": player, "device": caller.token_id, "url": new.endpoint, "keys": encode(new.keys)}
        async with self._database.transaction() as connection:
            await lock_player(connection, player, caller)
            if renewed := await connection.fetch(_RENEW, row):
                return PushSubscription(renewed[0][0], new.endpoint, caller.token_id, renewed[0][1])
            made = PushSubscription(new_id(), new.endpoint, caller.token_id, now())
            first = {
                "id": made.id,
                "contact": f"kingas@{host}",
                "now": made.created_at,
                "held_until": held_until(),
            }
            await connection.fetch(_MAKE_ROOM, row)
            await connection.fetch(_CREATE, row | first)
        return made

    async def page(self, caller: Caller, player: str, paging: Paging) -> Page[PushSubscription]:
        policy.players.read_own_data(caller, player)
        rows = await self._database.read(_LIST, [player, paging.number(), paging.limit + 1])
        page, cursor = paging.split(rows, lambda row: row[0])
        return Page([PushSubscription(*shown) for _, *shown in page], cursor)

    async def unsubscribe(self, caller: Caller, player: str, subscription: str) -> None:
        policy.players.be_player(caller, player)
        async with self._database.connection() as connection:
            if not await connection.fetch(
                "DELETE FROM webhooks WHERE id = %s AND reader = %s RETURNING 1", [subscription, player]
            ):
                raise NotFound("subscription")

    async def hold_turns_at_open_tables(self) -> None:
        while True:
            await asyncio.sleep(LOOK_AT_HELD_EVERY_S)
            if not self._hub.has_listeners():
                continue
            held = [row for row in await self._database.read(_HELD) if self._hub.is_following(row[2], row[3])]
            if held:
                async with self._database.connection() as connection:
                    await connection.fetch(
                        _HOLD, [held_until(), [it[0] for it in held], [it[1] for it in held]]
                    )
