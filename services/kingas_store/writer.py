"""Appending with group commit: one statement takes whatever has queued."""

import asyncio
import logging
import os
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from operator import attrgetter

import psycopg
from msgspec import Raw, Struct
from msgspec.json import encode

from kingas_domain.chain import Head, Sealed
from kingas_domain.timestamps import Timestamp
from kingas_store.database import BY_KEY_ONLY, Connection, Database, deadline
from kingas_store.errors import Unavailable
from kingas_store.idempotency import IdempotencyKey, KeyTaken
from kingas_store.replication import NoStandby

log = logging.getLogger("kingas.store")

MOST_IN_A_BATCH = 256
# A batch waits only this long for a lock. Then the streams whose rows are locked wait apart, and the rest go on.
BATCH_WAITS_MS = 25
LOOK_AT_LOCKS_S = 0.05
WAIT_FOR_LOCK_S = 5.0

# `json`, unlike `jsonb`, keeps the text of each body exactly as it was hashed. The relay relies on the
# transaction having its id before it draws an outbox id, which the first WHERE sees to.
# With a plain `s.id = b.stream`, a planner that believes `streams` to be small would walk all of its index.
_APPEND = """
    WITH batch AS (
        SELECT * FROM json_to_recordset(%s::json) AS b(
            stream text, kind text, seq int, prev text, last_seq int, hash text, due_at timestamptz,
            events json, secrets json, key json, club text)
        WHERE pg_current_xact_id() IS NOT NULL
    ), advanced AS (
        UPDATE streams s SET seq = b.last_seq, hash = b.hash, due_at = b.due_at
        FROM batch b WHERE s.id = ANY(ARRAY[b.stream]) AND s.seq = b.seq AND s.hash = b.prev
        RETURNING b.*
    ), created AS (
        INSERT INTO streams (id, kind, seq, hash, due_at, club)
        SELECT stream, kind, last_seq, hash, due_at, club FROM batch WHERE seq = 0
    ), won AS (
        TABLE advanced UNION ALL SELECT * FROM batch WHERE seq = 0
    ), stored AS (
        INSERT INTO events
        SELECT w.stream, e.seq, e.hash, e.body
        FROM won w, json_to_recordset(w.events) AS e(seq int, hash text, body json)
    ), hidden AS (
        INSERT INTO secrets
        SELECT w.stream, s.seq, s.body, s.author
        FROM won w, json_to_recordset(w.secrets) AS s(seq int, body json, author text) WHERE w.secrets IS NOT NULL
    ), keyed AS (
        INSERT INTO idempotency
        SELECT key->>'caller', key->>'key', key->>'fingerprint', stream, last_seq FROM won WHERE key IS NOT NULL
    ), queued AS (
        INSERT INTO outbox (stream, first_seq, last_seq) SELECT stream, seq + 1, last_seq FROM won
    )
    SELECT stream FROM batch EXCEPT SELECT stream FROM won
"""
_LOCKED = """
    SELECT id FROM streams WHERE id = ANY(%(ids)s)
    EXCEPT SELECT id FROM (SELECT id FROM streams WHERE id = ANY(%(ids)s) FOR NO KEY UPDATE SKIP LOCKED) AS free
"""


# What is checked or written in the transaction of an append. If it raises, nothing is stored.
Also = Callable[[Connection], Awaitable[None]]


class _Event(Struct, gc=False):
    seq: int
    hash: str
    body: Raw


class _Secret(Struct, gc=False):
    seq: int
    body: Raw
    author: str | None


class Draft(Struct, gc=False, omit_defaults=True):
    """An append, ready to be stored. `seq` and `prev` are the version that it expects."""

    stream: str
    seq: int
    prev: str
    last_seq: int
    hash: str
    events: list[_Event]
    kind: str | None = None
    due_at: Timestamp | None = None
    secrets: list[_Secret] | None = None
    key: IdempotencyKey | None = None
    club: str | None = None


class _Waiting(Struct):
    row: Draft
    outcome: "asyncio.Future[bool]"
    gives_up_at: float | None = None


def _fail(batch: Iterable[_Waiting], error: Callable[[], Exception]) -> None:
    for waiting in batch:
        if not waiting.outcome.done():
            waiting.outcome.set_exception(error())


def _as_parameters(batch: list[_Waiting]) -> list[str]:
    return [encode([waiting.row for waiting in batch]).decode()]


def _unconfirmed() -> Unavailable:
    return Unavailable("The database did not confirm this. Send it again.")


def salt() -> str:
    return os.urandom(16).hex()


def draft(
    stream: str,
    head: Head,
    events: list[Sealed],
    kind: str | None = None,
    club: str | None = None,
    due_at: Timestamp | None = None,
    author: str | None = None,
    key: IdempotencyKey | None = None,
) -> Draft:
    """A new stream needs a `kind`. An `author` marks the secrets as free text, which can be erased."""
    stored = [_Event(event.seq, event.hash, Raw(event.body)) for event in events]
    secrets = [_Secret(event.seq, Raw(event.secret), author) for event in events if event.secret]
    last = events[-1]
    return Draft(
        stream, head.seq, head.hash, last.seq, last.hash, stored, kind, due_at, secrets or None, key, club
    )


class Writer:
    """`on_commit` is told how many commands each statement carried."""

    def __init__(self, database: Database, on_commit: Callable[[int], None]) -> None:
        self._database = database
        self._on_commit = on_commit
        self._queue: list[_Waiting] = []
        self._queued = asyncio.Event()
        # The streams whose rows another session has locked, and the appends that wait for each.
        self._locked: dict[str, list[_Waiting]] = {}
        self._next_look: asyncio.TimerHandle | None = None
        self._connection: Connection | None = None
        self._loop = asyncio.get_running_loop()

    def append(self, row: Draft, also: Also | None = None) -> Awaitable[bool]:
        """True once the events are durable; False if the expected version is no longer the stream's."""
        if also:
            return self.append_together([row], also)
        outcome = self._loop.create_future()
        self._queue.append(_Waiting(row, outcome))
        self._queued.set()
        return outcome

    async def append_together(self, drafts: Sequence[Draft], also: Also | None) -> bool:
        """Store all of these and what `also` writes, or none. False if a stream has moved on, or exists already."""
        stored = False
        try:
            async with self._database.transaction() as connection:
                # One by one and in a fixed order, so that two of these cannot deadlock.
                for each in sorted(drafts, key=attrgetter("stream")):
                    if await connection.fetch(_APPEND, [encode([each]).decode()]):
                        raise psycopg.Rollback
                if also:
                    await also(connection)
                stored = True
        except psycopg.errors.UniqueViolation as error:
            if error.diag.table_name == "idempotency":
                raise KeyTaken from None
        except psycopg.Rollback:
            pass  # It gets this far if the connection was lost before the rollback, which undoes as much.
        if stored:
            self._on_commit(1)
        return stored

    async def run(self) -> None:
        try:
            while True:
                if not self._queue:
                    self._queued.clear()
                    await self._queued.wait()
                if self._locked:
                    await self._mind_locks()
                if self._queue:
                    await self._commit(self._next_batch())
        finally:
            await self._disconnect()

    async def _mind_locks(self) -> None:
        """Keep the appends to locked streams out of the queue, until their lock is gone or their time is up."""
        if self._next_look is None:
            try:
                still = await self._locked_among(self._locked)
            except psycopg.Error:
                # The appends will meet the same error, and be answered accordingly.
                still = set()
            for stream in self._locked.keys() - still:
                self._queue[:0] = self._locked.pop(stream)
            for held in self._locked.values():
                while held and (held[0].gives_up_at or 0) < time.monotonic():
                    _fail([held.pop(0)], _unconfirmed)
            self._look_later()
        self._queue = self._set_aside(self._queue)

    def _look_later(self) -> None:
        def wake() -> None:
            self._next_look = None
            self._queued.set()

        self._next_look = self._next_look or self._loop.call_later(LOOK_AT_LOCKS_S, wake)

    def _set_aside(self, appends: list[_Waiting]) -> list[_Waiting]:
        """Gives those whose streams are not locked."""
        for waiting in appends:
            if waiting.row.stream in self._locked:
                waiting.gives_up_at = waiting.gives_up_at or time.monotonic() + WAIT_FOR_LOCK_S
                self._locked[waiting.row.stream].append(waiting)
        return [waiting for waiting in appends if waiting.row.stream not in self._locked]

    async def _locked_among(self, streams: Iterable[str]) -> set[str]:
        connection = await self._connect()
        with deadline(connection):
            await self._database.require_standby(connection)
            return {stream for (stream,) in await connection.fetch(_LOCKED, {"ids": list(streams)})}

    def _next_batch(self) -> list[_Waiting]:
        batch: dict[str, _Waiting] = {}
        later = []
        for waiting in self._queue:
            if waiting.row.stream in batch or len(batch) == MOST_IN_A_BATCH:
                later.append(waiting)
            else:
                batch[waiting.row.stream] = waiting
        self._queue = later
        # Nodes that lock rows in one order cannot deadlock.
        return sorted(batch.values(), key=attrgetter("row.stream"))

    async def _commit(self, batch: list[_Waiting]) -> None:
        try:
            connection = await self._connect()
            try:
                with deadline(connection):
                    await self._database.require_standby(connection)
                    rows = await connection.fetch(_APPEND, _as_parameters(batch))
            except psycopg.errors.LockNotAvailable:
                if await self._part_with_locked(batch):
                    return
                # The lock is on a whole table, or is gone already, so no other append would fare better.
                with deadline(connection):
                    async with connection.transaction():
                        await connection.fetch(f"SET LOCAL lock_timeout = '{WAIT_FOR_LOCK_S}s'")
                        rows = await connection.fetch(_APPEND, _as_parameters(batch))
        except Exception as error:
            await self._recover(batch, error)
            return
        lost = {stream for (stream,) in rows}
        for waiting in batch:
            if not waiting.outcome.done():
                waiting.outcome.set_result(waiting.row.stream not in lost)
        self._on_commit(len(batch))

    async def _part_with_locked(self, batch: list[_Waiting]) -> bool:
        """Set aside the appends whose rows are locked, and queue the rest again. False if there are none."""
        try:
            locked = await self._locked_among(waiting.row.stream for waiting in batch)
        except psycopg.errors.LockNotAvailable:
            return False
        if locked:
            self._locked |= {stream: [] for stream in locked}
            self._queue[:0] = self._set_aside(batch)
            self._look_later()
        return bool(locked)

    async def _recover(self, batch: list[_Waiting], error: Exception) -> None:
        outage = Database.is_outage(error) and not isinstance(error, psycopg.errors.DeadlockDetected)
        if not outage and len(batch) > 1:
            # Nothing was stored, and one bad command must not fail the others.
            for waiting in batch:
                await self._commit([waiting])
            return
        taken = isinstance(error, psycopg.errors.UniqueViolation) and error.diag.table_name == "idempotency"
        # The database has logged a missing standby once, and the connection is sound.
        refused = isinstance(error, NoStandby)
        if outage and not refused:
            await self._disconnect()
        if outage:
            # Those behind would only wait for the same answer.
            batch, self._queue = batch + self._queue, []
        if not (taken or refused):
            log.log(logging.WARNING if outage else logging.ERROR, "An append failed", exc_info=error)
        _fail(batch, KeyTaken if taken else _unconfirmed)

    async def _connect(self) -> Connection:
        if self._connection is not None:
            try:
                # A server that has gone away leaves a last message and then an end of file.
                self._connection.pgconn.consume_input()
                self._connection.pgconn.consume_input()
            except psycopg.OperationalError:
                await self._disconnect()
        if self._connection is None:
            self._connection = await self._database.connect(
                f"{BY_KEY_ONLY}; SET lock_timeout = {BATCH_WAITS_MS}"
            )
        return self._connection

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.close()
