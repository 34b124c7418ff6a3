"""Delivering notices to webhooks and push services. Each has a cursor and a task of its own, so none waits for another.

Nothing is marked as sent before its answer has come, so a crash repeats a delivery and never loses one.
No database connection is held while a receiver is waited for.
"""

import asyncio
import logging
import time
from collections import deque
from contextlib import aclosing, suppress
from itertools import chain, zip_longest

from msgspec import Struct
from msgspec.json import decode, encode

from kingas_client.wire.notices import NewPushKeys
from kingas_domain.timestamps import later, to_ms
from kingas_server.core.rate_limits import Networks
from kingas_server.notices.inbox import Inboxes
from kingas_server.notices.reading import READABLE, decode_notice
from kingas_server.webhooks.attempts import Delivery
from kingas_server.webhooks.push import PushKey
from kingas_server.webhooks.receiver import Receiver
from kingas_server.webhooks.signatures import signed_headers
from kingas_store.database import OUTAGES, Database
from kingas_store.now import now

log = logging.getLogger("kingas.webhooks")

MOST_AT_ONCE = 16
ROUND_SIZE = 200
# A notice that was read longer ago than this is read again before it is sent, since its turn may be over.
FRESH_FOR_S = 0.5
LINGER_S = 30.0
# Between these looks at every webhook, only those with a new notice or a retry that has just come due are looked at.
LOOK_AT_ALL_EVERY_S = 15.0
# A retry may be committed a little after the time that it is due.
_LATE_COMMIT_MS = 2000

_AWAKE = "stopped_at IS NULL AND (paused_until IS NULL OR paused_until <= %(now)s)"
# A frontend whose keys are all revoked hears no more.
_WITH_WORK = f"""
    SELECT last_id, hook.* FROM notice_progress LEFT JOIN (
        SELECT id, reader, club, url, contact FROM webhooks w
        WHERE {{among}} AND {_AWAKE} AND (
            sent_id < (SELECT id FROM notices WHERE reader = w.reader ORDER BY id DESC LIMIT 1)
            OR %(now)s >= (SELECT next_at FROM webhook_retries WHERE webhook = w.id AND next_at IS NOT NULL
                ORDER BY next_at LIMIT 1)
        ) AND (device IS NOT NULL OR (SELECT true FROM staff_keys WHERE actor = w.actor AND NOT revoked LIMIT 1))
        OFFSET 0
    ) AS hook ON true
"""
_ALL = _WITH_WORK.format(among="true")
_STIRRED = _WITH_WORK.format(
    among="""id = ANY(ARRAY(
        SELECT id FROM webhooks WHERE reader = ANY(ARRAY(SELECT reader FROM notices WHERE id + 0 > %(last_id)s))
        UNION ALL SELECT webhook FROM webhook_retries
        WHERE coalesce(next_at, 'infinity') BETWEEN %(since)s::timestamptz AND %(now)s::timestamptz
    ))"""
)
# A notice that is not to be sent comes with no body, so that the cursor or the retry still gets past it.
_ROUND = f"""
    SELECT array_remove(ARRAY[secret, CASE WHEN old_secret_until > %(now)s THEN old_secret END], NULL), due.*
    FROM webhooks w, LATERAL ((
        SELECT id, CASE WHEN (w.types IS NULL OR type = ANY(w.types)) AND {READABLE} THEN body END, 0, NULL
        FROM notices n WHERE reader = w.reader AND id > w.sent_id ORDER BY id LIMIT {ROUND_SIZE}
    ) UNION ALL (
        SELECT notice, (SELECT body FROM notices n WHERE id = notice AND {READABLE}), attempts, as_timestamp(first_at)
        FROM webhook_retries WHERE webhook = w.id AND next_at <= %(now)s AND notice <= w.sent_id
        ORDER BY next_at LIMIT {ROUND_SIZE}
    )) AS due
    WHERE w.id = %(id)s AND {_AWAKE}
"""
_RECORD = """
    WITH hook AS (
        UPDATE webhooks SET sent_id = greatest(sent_id, %(sent_id)s), stopped_at = %(stopped_at)s,
            paused_until = %(paused_until)s
        WHERE id = %(id)s RETURNING id
    ), done AS (
        DELETE FROM webhook_retries WHERE webhook = (TABLE hook) AND notice = ANY(%(done)s::bigint[])
    ), expired AS (
        DELETE FROM webhook_retries WHERE webhook = (TABLE hook) AND notice <= (SELECT expired_id FROM notice_progress)
    )
    INSERT INTO webhook_retries
    SELECT hook.id, notice, attempts, first_at, last_at, next_at, status, error, held_at
    FROM hook, json_populate_recordset(NULL::webhook_retries, %(retries)s::json)
    ON CONFLICT (webhook, notice) DO UPDATE SET attempts = excluded.attempts, last_at = excluded.last_at,
        next_at = excluded.next_at, status = excluded.status, error = excluded.error
"""


class _Hook(Struct, frozen=True):
    """Only a push subscription has a `contact`."""

    id: str
    reader: str
    club: str | None
    url: str
    contact: str | None


class Deliveries:
    def __init__(self, database: Database, networks: Networks, push_key: PushKey, inboxes: Inboxes) -> None:
        self._database = database
        self._networks = networks
        self._push_key = push_key
        self._inboxes = inboxes
        self._look_at_all_at = 0.0

    async def run(self, stepped: asyncio.Event) -> None:
        """Looks for work after each step of the notifier, which has then withdrawn the turns that are over."""
        senders: dict[str, asyncio.Event] = {}
        looked: dict[str, object] = {}
        async with asyncio.TaskGroup() as tasks:
            while True:
                await stepped.wait()
                stepped.clear()
                if time.monotonic() > self._look_at_all_at:
                    looked, self._look_at_all_at = {}, time.monotonic() + LOOK_AT_ALL_EVERY_S
                with suppress(*OUTAGES):
                    rows = await self._database.read(
                        _STIRRED if looked else _ALL, looked | {"now": (at := now())}
                    )
                    looked = {"last_id": rows[0][0], "since": later(at, -_LATE_COMMIT_MS)}
                    for hook in [_Hook(*row[1:]) for row in rows if row[1]]:
                        if hook.id not in senders:
                            senders[hook.id] = asyncio.Event()
                            tasks.create_task(self._serve(hook, senders))
                        senders[hook.id].set()

    async def _serve(self, hook: _Hook, senders: dict[str, asyncio.Event]) -> None:
        has_work = senders[hook.id]
        try:
            async with aclosing(Receiver(hook.url, self._networks)) as receiver:
                while True:
                    try:
                        await asyncio.wait_for(has_work.wait(), LINGER_S)
                    except TimeoutError:
                        return
                    has_work.clear()
                    if await self._round(hook, receiver):
                        has_work.set()
        except OUTAGES:
            has_work.set()
        except Exception as error:
            log.error("Webhook %s cannot be served", hook.id, exc_info=error)
            await asyncio.sleep(LINGER_S)
        finally:
            del senders[hook.id]
            if has_work.is_set():
                self._look_at_all_at = 0.0

    async def _round(self, hook: _Hook, receiver: Receiver) -> bool:
        """Send what is due. True if more is waiting."""
        rows = await self._database.read(
            _ROUND, {"id": hook.id, "reader": hook.reader, "club": hook.club, "now": now()}
        )
        due = [Delivery(*row[1:]) for row in rows]
        new, retries = [it for it in due if not it.first_at], [it for it in due if it.first_at]
        # They take turns, so that neither starves the other at a slow receiver.
        waiting = deque(it for it in chain(*zip_longest(new, retries)) if it)
        tried: list[Delivery] = []
        stale_at = time.monotonic() + FRESH_FOR_S

        async def send() -> None:
            while waiting and time.monotonic() < stale_at:
                tried.append(delivery := waiting.popleft())
                if message := await self._message(hook, delivery, rows[0][0]):
                    delivery.failure = await receiver.post(*message)
                    if delivery.asks_for_quiet:
                        waiting.clear()

        await asyncio.gather(*(send() for _ in range(min(MOST_AT_ONCE, len(waiting)))))
        if tried:
            await self._record(hook, tried)
        return bool(waiting) or len(due) >= ROUND_SIZE

    async def _message(
        self, hook: _Hook, delivery: Delivery, secrets: list[bytes]
    ) -> tuple[dict[str, str], bytes] | None:
        """The headers and the body, unless nothing is to be sent now."""
        if delivery.body is None:
            return None
        body = delivery.body.encode()
        if hook.contact is None:
            return signed_headers(secrets, str(delivery.notice), to_ms(now()) // 1000, body), body
        notice = decode_notice(body)
        if notice.type == "your_turn" and not delivery.first_at:
            delivery.held_at = notice.partija
        elif await self._inboxes.needs_a_person(notice):
            return self._push_key.seal(
                notice, body, hook.url, decode(secrets[0], type=NewPushKeys), hook.contact
            )
        return None

    async def _record(self, hook: _Hook, tried: list[Delivery]) -> None:
        at, statuses = now(), {it.failure.status for it in tried if it.failure}
        retries = [(it, retry) for it in tried if (retry := it.retry(at))]
        pauses = [retry.next_at for it, retry in retries if it.asks_for_quiet and retry.next_at]
        outcome = {
            "id": hook.id,
            "sent_id": max((it.notice for it in tried if not it.first_at), default=0),
            "done": [it.notice for it in tried if it.first_at and not it.failure],
            "stopped_at": at if 410 in statuses else None,
            "paused_until": max(pauses, default=None),
            "retries": encode([retry for _, retry in retries]).decode(),
        }
        is_gone = hook.contact and statuses & {404, 410}
        async with self._database.connection() as connection:
            await connection.fetch("DELETE FROM webhooks WHERE id = %(id)s" if is_gone else _RECORD, outcome)
