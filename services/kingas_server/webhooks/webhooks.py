"""A frontend's webhooks, and their failures. All of one frontend's keys reach the same ones."""

import secrets
from typing import Any

from kingas_client.wire.common import Page
from kingas_client.wire.notices import FailedDelivery, NewWebhook, Webhook, WebhookSecret
from kingas_domain.errors import WrongMoment
from kingas_domain.terms import DAY_S
from kingas_domain.timestamps import later
from kingas_server import policy
from kingas_server.accounts.tokens import new_id
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.rate_limits import Networks
from kingas_server.notices.reading import READABLE, decode_notice, reader_of
from kingas_server.webhooks.addresses import check_url
from kingas_server.webhooks.signatures import spelled
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.now import now

MOST_WEBHOOKS = 10
SECRET_BYTES = 32

_SHOWN = "id, url, types, as_timestamp(created_at), as_timestamp(stopped_at), as_timestamp(paused_until)"
# It starts with the turns that are open now, which a bot would otherwise never hear of.
_CREATE = """
    WITH hook AS (
        INSERT INTO webhooks (id, reader, actor, club, url, types, secret, created_at, sent_id)
        SELECT %(id)s, %(reader)s, %(actor)s, %(club)s, %(url)s, %(types)s, %(secret)s, %(now)s, last_id
        FROM notice_progress RETURNING id, types
    )
    INSERT INTO webhook_retries (webhook, notice, first_at, next_at)
    SELECT hook.id, n.id, %(now)s, %(now)s FROM hook, notices n
    WHERE n.reader = %(reader)s AND n.type = 'your_turn' AND (types IS NULL OR n.type = ANY(types))
"""
_REPLACE_SECRET = f"""
    UPDATE webhooks SET secret = %(secret)s, old_secret = secret, old_secret_until = %(until)s
    WHERE id = %(id)s AND reader = %(reader)s RETURNING {_SHOWN}
"""
_FAILURES = f"""
    SELECT notice, body, attempts, as_timestamp(last_at), status, error, as_timestamp(next_at)
    FROM webhook_retries, LATERAL (SELECT body FROM notices n WHERE id = notice AND {READABLE} LIMIT 1) AS found
    WHERE webhook = %(id)s AND notice > %(after)s AND attempts > 0 ORDER BY notice LIMIT %(limit)s
"""
# What got a 410 is due again too, or a bot would never hear of a turn that came as its webhook stopped.
_RESUME = """
    WITH resumed AS (UPDATE webhooks SET stopped_at = NULL, paused_until = NULL WHERE id = %(id)s)
    UPDATE webhook_retries SET next_at = %(now)s WHERE webhook = %(id)s AND status = 410
"""
_SEND_AGAIN = f"""
    INSERT INTO webhook_retries (webhook, notice, first_at, next_at)
    SELECT %(id)s, n.id, %(now)s, %(now)s FROM notices n WHERE id = %(notice)s AND {READABLE}
    ON CONFLICT (webhook, notice) DO UPDATE SET next_at = excluded.next_at RETURNING 1
"""


def _owner(caller: Caller) -> dict[str, object]:
    policy.players.manage_webhooks(caller)
    return reader_of(caller)._asdict()


class Webhooks:
    def __init__(self, database: Database, networks: Networks) -> None:
        self._database = database
        self._networks = networks

    async def _own(self, caller: Caller, webhook: str) -> dict[str, object]:
        """The parameters that name this webhook and its reader, if it is the caller's."""
        names = _owner(caller) | {"id": webhook}
        if not await self._database.read(
            "SELECT 1 FROM webhooks WHERE id = %(id)s AND reader = %(reader)s", names
        ):
            raise NotFound("webhook")
        return names

    async def create(self, caller: Caller, new: NewWebhook) -> WebhookSecret:
        owner = _owner(caller)
        check_url(new.url, self._networks)
        secret = secrets.token_bytes(SECRET_BYTES)
        made = WebhookSecret(
            new_id(),
            new.url,
            new.types and list(dict.fromkeys(new.types)),
            now(),
            None,
            None,
            spelled(secret),
        )
        row = {
            "id": made.id,
            "actor": caller.actor,
            "url": made.url,
            "types": made.types,
            "now": made.created_at,
        }
        async with self._database.transaction() as connection:
            await connection.fetch(
                "SELECT pg_advisory_xact_lock(hashtext('webhooks'), hashtext(%(reader)s))", owner
            )
            [(count,)] = await connection.fetch(
                "SELECT count(*) FROM webhooks WHERE reader = %(reader)s", owner
            )
            if count >= MOST_WEBHOOKS:
                raise WrongMoment(
                    "too_many", f"A frontend may have {MOST_WEBHOOKS} webhooks. Delete one first."
                )
            await connection.fetch(_CREATE, owner | row | {"secret": secret})
        return made

    async def page(self, caller: Caller, paging: Paging) -> Page[Webhook]:
        rows = await self._database.read(
            f"""
            SELECT number, {_SHOWN} FROM webhooks WHERE reader = %(reader)s AND number > %(after)s
            ORDER BY number LIMIT %(limit)s
            """,
            _owner(caller) | {"after": paging.number(), "limit": paging.limit + 1},
        )
        page, cursor = paging.split(rows, lambda row: row[0])
        return Page([Webhook(*shown) for _, *shown in page], cursor)

    async def delete(self, caller: Caller, webhook: str) -> None:
        names = await self._own(caller, webhook)
        async with self._database.connection() as connection:
            await connection.fetch("DELETE FROM webhooks WHERE id = %(id)s", names)

    async def replace_secret(self, caller: Caller, webhook: str) -> WebhookSecret:
        secret = secrets.token_bytes(SECRET_BYTES)
        change = _owner(caller) | {"id": webhook, "secret": secret, "until": later(now(), 1000 * DAY_S)}
        async with self._database.connection() as connection:
            rows = await connection.fetch(_REPLACE_SECRET, change)
        if not rows:
            raise NotFound("webhook")
        shown: list[Any] = [*rows[0], spelled(secret)]
        return WebhookSecret(*shown)

    async def failures(self, caller: Caller, webhook: str, paging: Paging) -> Page[FailedDelivery]:
        names = await self._own(caller, webhook)
        rows = await self._database.read(
            _FAILURES, names | {"after": paging.number(), "limit": paging.limit + 1}
        )
        page, cursor = paging.split(rows, lambda row: row[0])
        return Page([FailedDelivery(decode_notice(body), *rest) for _, body, *rest in page], cursor)

    async def send_again(self, caller: Caller, webhook: str, notice: str) -> None:
        names = await self._own(caller, webhook)
        number = int(notice) if notice.isdigit() and len(notice) <= 18 else 0
        async with self._database.transaction() as connection:
            await connection.fetch(_RESUME, names | {"now": now()})
            if not await connection.fetch(_SEND_AGAIN, names | {"notice": number, "now": now()}):
                raise NotFound("notice")
