"""The relay: one process at a time gives outbox rows their positions, and passes them on to Redis."""

import asyncio
import logging
from contextlib import suppress
from zlib import crc32

from redis.asyncio import Redis

from kingas_domain.feed import PAGE
from kingas_store.database import BY_KEY_ONLY, Connection, Database, deadline
from kingas_store.feed import ENVELOPES, HEAD, ITS_STREAM, Authenticator, HistoryChanged, redis_key

log = logging.getLogger("kingas.relay")

_LOCK = 0x6B696E67_02
_CHANNEL = "kingas_outbox"
AT_LEAST_EVERY_S = 0.25
KEPT_IN_REDIS = 20_000
KEY_EXPIRES_S = 3600

_SCHEMA = """
    SELECT nspname::text FROM pg_namespace WHERE oid = (SELECT relnamespace FROM pg_class WHERE oid = 'feed'::regclass)
"""
# What `decode_appends` reads.
_APPENDS_JSON = f"""
    convert_to(concat('[', string_agg(
        concat('[', position, ',"', stream, '",[', {ENVELOPES}, '],',
            (SELECT concat(to_json(kind), ',', coalesce(to_json(club), 'null')) FROM {ITS_STREAM}), ']'),
        ',' ORDER BY position
    ), ']'), 'UTF8')
"""
# The ids are an array, and not a subquery to join: a join's plan would depend on the statistics of `outbox`.
_PLACE = f"""
    WITH taken AS (
        DELETE FROM outbox WHERE id = ANY(ARRAY(
            SELECT id FROM outbox WHERE id > %(floor)s::bigint AND (SELECT feed_epoch()) = %(epoch)s
            ORDER BY id LIMIT {PAGE}))
        RETURNING *
    ), placed AS (
        INSERT INTO feed
        SELECT {HEAD} + row_number() OVER (ORDER BY id),
            stream, first_seq, last_seq
        FROM taken ORDER BY id
        RETURNING *
    )
    SELECT feed_epoch(), count(*), max(position), {_APPENDS_JSON}, (SELECT max(id) FROM taken),
        pg_snapshot_xmin(pg_current_snapshot())::text::bigint, pg_current_xact_id_if_assigned()::text::bigint
    FROM placed
"""


def _lock_for(schema: str) -> int:
    """Advisory locks span the database, so each install has its own."""
    return _LOCK << 24 ^ crc32(schema.encode())


def _pause_s(appends: int) -> float:
    """A few milliseconds, and more under load, when fewer and larger runs leave more time for moves."""
    return min(0.05, 0.004 + 0.0003 * appends)


class _Floor:
    """An outbox id at or below which no row can appear any more.

    Without it, each run would wade through the index entries of all rows deleted since the last vacuum.
    Reading above the highest id seen would skip late commits, so the floor moves up to that id only once
    every transaction older than the run that saw it has ended.
    """

    def __init__(self) -> None:
        self.id = 0
        self._candidate: tuple[int, int] | None = None

    def emptied(self, highest_id: int | None, oldest_running: int, own_transaction: int | None) -> None:
        """Note a run that took every row it could see."""
        if self._candidate and oldest_running > self._candidate[1]:
            self.id, self._candidate = max(self.id, self._candidate[0]), None
        if not self._candidate and highest_id and own_transaction:
            self._candidate = (highest_id, own_transaction)


class Relay:
    def __init__(self, database: Database, redis: Redis, authenticator: Authenticator) -> None:
        self._authenticator = authenticator
        self._database = database
        self._redis = redis
        self._woken = asyncio.Event()
        self._to_publish: asyncio.Queue[tuple[str, int, bytes]] = asyncio.Queue(32)
        self.leading = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        # The timeout ends the session of a frozen relay, and so frees the lock for another.
        async with await self._database.connect(
            f"{BY_KEY_ONLY}; SET idle_session_timeout = '3s'"
        ) as connection:
            await self._follow(connection)
            log.info("This process is now the relay")
            self.leading.set()
            try:
                await self._lead(connection)
            finally:
                self.leading.clear()

    async def _follow(self, connection: Connection) -> None:
        """Wake the relay of another process after our commits, until its lock comes free."""
        with deadline(connection):
            [(schema,)] = await connection.fetch(_SCHEMA)
        lock, woken = _lock_for(schema), False
        while True:
            with deadline(connection):
                [(locked, _)] = await connection.fetch(
                    "SELECT pg_try_advisory_lock(%s), CASE WHEN %s THEN pg_notify(%s, '')::text END",
                    [lock, woken, _CHANNEL],
                )
            if locked:
                return
            await asyncio.sleep(2 * _pause_s(0))
            woken = await self._wait()

    async def _lead(self, connection: Connection) -> None:
        with deadline(connection):
            [(epoch,)] = await connection.fetch("SELECT feed_epoch()")
        floor = _Floor()
        while True:
            with deadline(connection):
                [row] = await connection.fetch(_PLACE, {"floor": floor.id, "epoch": epoch})
            current, count, last, payload, *progress = row
            if current != epoch:
                raise HistoryChanged
            if count:
                # Readers notice what is dropped here, and fetch it from Postgres.
                with suppress(asyncio.QueueFull):
                    self._to_publish.put_nowait((epoch, last, payload))
            if count < PAGE:
                floor.emptied(*progress)
                await asyncio.sleep(_pause_s(count))
                await self._wait()

    async def _wait(self) -> bool:
        if not self._woken.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(AT_LEAST_EVERY_S):
                    await self._woken.wait()
        woken = self._woken.is_set()
        self._woken.clear()
        return woken

    async def listen(self) -> None:
        """While this process leads, hear of other processes' commits."""
        await self.leading.wait()
        async with await self._database.connect(f"LISTEN {_CHANNEL}") as connection:
            while self.leading.is_set():
                async for _ in connection.notifies(timeout=1):
                    self.wake()

    async def publish(self) -> None:
        """One Redis entry for each run of the relay, under the last position in it."""
        failing = False
        while True:
            epoch, last, payload = await self._to_publish.get()
            key, mac = redis_key(epoch), self._authenticator.mac(epoch, payload)
            pipeline = self._redis.pipeline(transaction=False)
            pipeline.xadd(
                key, {"appends": payload, "mac": mac}, id=f"{last}-0", minid=max(0, last - KEPT_IN_REDIS)
            )
            pipeline.expire(key, KEY_EXPIRES_S)
            try:
                await pipeline.execute()
            except Exception as error:
                # A Redis that is full or read-only still answers readers, so only this can tell.
                if not failing:
                    log.warning("A write to Redis failed, so readers fetch it from Postgres", exc_info=error)
                failing = True
                while not self._to_publish.empty():
                    self._to_publish.get_nowait()
            else:
                failing = False
