"""Delivering notices. Each webhook has a cursor and a task of its own, so none waits for another.

Nothing is marked as sent before its answer has come, so a crash repeats a delivery and never loses one.
No database connection is held while a receiver is waited for.
"""

import asyncio
import logging
import random
import time
from collections import deque
from contextlib import aclosing, suppress
from itertools import chain, zip_longest

from msgspec import Struct
from msgspec.json import encode

from kingas_domain.terms import DAY_S
from kingas_domain.timestamps import Timestamp, later, to_ms
from kingas_server.core.rate_limits import Networks
from kingas_server.notices.reading import READABLE
from kingas_server.webhooks.receiver import FailedPost, Receiver
from kingas_server.webhooks.signatures import signed_headers
from kingas_store.database import OUTAGES, Database
from kingas_store.now import now

log = logging.getLogger("kingas.webhooks")

MOST_AT_ONCE = 16
ROUND_SIZE = 200
# A notice that was read longer ago than this is read again before it is sent, since its turn may be over.
FRESH_FOR_S = 0.5
LINGER_S = 30.0
FIRST_RETRY_S = 1
LONGEST_RETRY_S = 3600
# Up to this share of each wait is taken off at random, so that what failed together does not return together.
JITTER = 0.25

_AWAKE = "stopped_at IS NULL AND (paused_until IS NULL OR paused_until <= %(now)s)"
# A frontend whose keys are all revoked hears no more.
_WITH_WORK = f"""
    SELECT id, reader, club, url FROM webhooks w
    WHERE {_AWAKE} AND (
        sent_id < (SELECT id FROM notices WHERE reader = w.reader ORDER BY id DESC LIMIT 1)
        OR %(now)s >= (SELECT next_at FROM webhook_retries WHERE webhook = w.id AND next_at IS NOT NULL
            ORDER BY next_at LIMIT 1)
    ) AND (SELECT true FROM staff_keys WHERE actor = w.actor AND NOT revoked LIMIT 1)
"""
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
    SELECT * FROM json_populate_recordset(NULL::webhook_retries, %(failed)s::json) WHERE EXISTS (TABLE hook)
    ON CONFLICT (webhook, notice) DO UPDATE SET attempts = excluded.attempts, last_at = excluded.last_at,
        next_at = excluded.next_at, status = excluded.status, error = excluded.error
"""


class _Hook(Struct, frozen=True):
    id: str
    reader: str
    club: str | None
    url: str


class _Delivery(Struct):
    """`first_at` is None unless it is a retry."""

    notice: int
    body: str | None
    attempts: int
    first_at: Timestamp | None
    failure: FailedPost | None = None


def _asks_for_quiet(failure: FailedPost) -> bool:
    """Such an answer is about the whole webhook, and not only this notice."""
    return failure.status in (410, 429) or failure.retry_after_s is not None


def _wait_ms(attempts: int, failure: FailedPost) -> int:
    """The waits treble from a second up to an hour. A receiver may ask for up to a day."""
    own = min(LONGEST_RETRY_S, FIRST_RETRY_S * 3 ** min(attempts - 1, 10)) * random.uniform(1 - JITTER, 1)
    return round(1000 * max(own, min(failure.retry_after_s or 0, DAY_S)))


class Deliveries:
    def __init__(self, database: Database, networks: Networks) -> None:
        self._database = database
        self._networks = networks

    async def run(self, stepped: asyncio.Event) -> None:
        """Looks for work after each step of the notifier, which has then withdrawn the turns that are over."""
        senders: dict[str, asyncio.Event] = {}
        async with asyncio.TaskGroup() as tasks:
            while True:
                await stepped.wait()
                stepped.clear()
                with suppress(*OUTAGES):
                    for hook in [
                        _Hook(*row) for row in await self._database.read(_WITH_WORK, {"now": now()})
                    ]:
                        if hook.id not in senders:
                            senders[hook.id] = asyncio.Event()
                            tasks.create_task(self._serve(hook, senders))
                        senders[hook.id].set()

    async def _serve(self, hook: _Hook, senders: dict[str, asyncio.Event]) -> None:
        has_work = senders[hook.id]
        try:
            async with aclosing(Receiver(hook.url, self._networks)) as receiver:
                while True:
                    async with asyncio.timeout(LINGER_S):
                        await has_work.wait()
                    has_work.clear()
                    if await self._round(hook, receiver):
                        has_work.set()
        except (TimeoutError, *OUTAGES):
            pass
        except Exception as error:
            log.error("Webhook %s cannot be served", hook.id, exc_info=error)
            await asyncio.sleep(LINGER_S)
        finally:
            del senders[hook.id]

    async def _round(self, hook: _Hook, receiver: Receiver) -> bool:
        """Send what is due. True if more is waiting."""
        rows = await self._database.read(
            _ROUND, {"id": hook.id, "reader": hook.reader, "club": hook.club, "now": now()}
        )
        due = [_Delivery(*row[1:]) for row in rows]
        new, retries = [it for it in due if not it.first_at], [it for it in due if it.first_at]
        # They take turns, so that neither starves the other at a slow receiver.
        waiting = deque(it for it in chain(*zip_longest(new, retries)) if it)
        tried: list[_Delivery] = []
        stale_at = time.monotonic() + FRESH_FOR_S

        async def send() -> None:
            while waiting and time.monotonic() < stale_at:
                tried.append(delivery := waiting.popleft())
                if delivery.body:
                    body = delivery.body.encode()
                    headers = signed_headers(rows[0][0], str(delivery.notice), to_ms(now()) // 1000, body)
                    delivery.failure = await receiver.post(headers, body)
                    if delivery.failure and _asks_for_quiet(delivery.failure):
                        waiting.clear()

        await asyncio.gather(*(send() for _ in range(min(MOST_AT_ONCE, len(waiting)))))
        if tried:
            await self._record(hook, tried)
        return bool(waiting) or len(due) >= ROUND_SIZE

    async def _record(self, hook: _Hook, tried: list[_Delivery]) -> None:
        at, failed, stopped_at, pauses = now(), [], None, []
        for it in tried:
            if failure := it.failure:
                first_at, next_at = it.first_at or at, later(at, _wait_ms(it.attempts + 1, failure))
                if failure.status == 410:
                    stopped_at = at
                elif _asks_for_quiet(failure):
                    pauses.append(next_at)
                # The first attempt that is a day late is the last.
                is_last = failure.status == 410 or at >= later(first_at, 1000 * DAY_S)
                failed.append(
                    {
                        "webhook": hook.id,
                        "notice": it.notice,
                        "attempts": it.attempts + 1,
                        "first_at": first_at,
                        "last_at": at,
                        "next_at": None if is_last else next_at,
                        "status": failure.status,
                        "error": failure.error,
                    }
                )
        outcome = {
            "id": hook.id,
            "sent_id": max((it.notice for it in tried if not it.first_at), default=0),
            "done": [it.notice for it in tried if it.first_at and not it.failure],
            "stopped_at": stopped_at,
            "paused_until": max(pauses, default=None),
            "failed": encode(failed).decode(),
        }
        async with self._database.connection() as connection:
            await connection.fetch(_RECORD, outcome)
