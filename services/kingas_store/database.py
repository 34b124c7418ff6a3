"""Connections to Postgres on which nothing waits for ever."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from datetime import datetime
from typing import Any, Literal

import psycopg
from psycopg import AsyncConnection
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import AsyncConnectionPool

from kingas_store.replication import AWAIT_STANDBY, STANDBY, NoStandby, says_unreplicated
from kingas_store.shares import share

log = logging.getLogger("kingas.store")

Params = Sequence[Any] | Mapping[str, Any]
Rows = list[tuple[Any, ...]]

# Errors that say nothing against the request: the database is away, full or being replaced.
OUTAGES = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    psycopg.errors.ReadOnlySqlTransaction,
    psycopg.errors.IdleInTransactionSessionTimeout,
)
PATIENCE_S = 10.0
POOL_WAIT_S = 3.0
POOL_IDLE_S = 20.0
# For health checks and metrics, whose callers would give up before PATIENCE_S.
PROBE_S = 2.0

# Each kind of work has a pool of its own, so that none can leave another without a connection.
Lane = Literal["moves", "clocks", "jobs", "requests"]
POOL_SIZES: dict[Lane, int] = {"moves": 3, "clocks": 2, "jobs": 5, "requests": 6}
# The running task's kind of work. The default spares a move the setting of it.
lane: ContextVar[Lane] = ContextVar("lane", default="moves")

_CONNECT = {
    "connect_timeout": 5,
    "target_session_attrs": "read-write",
    "application_name": "kingas",
    # A connection that only listens, or waits without a deadline, must notice that the host has vanished.
    "keepalives_idle": 10,
    "keepalives_interval": 2,
    "keepalives_count": 5,
}
# Statistics trail a table that grows by thousands of rows a second, and a plan kept from when it was
# small would scan all of it. Hence no sequential scan where an index will do, and no bitmap scan, which
# reads every match before a LIMIT applies. docs/architecture.md says how to write statements to suit.
# The cost that this puts on an unavoidable scan would make even a tiny one look worth compiling, or sharing out.
# Parameters hold seeds and invitations. Not every role may keep them out of the log of slow statements.
# Postgres does not notice that a client has given up while it waits for a lock. Without the lock timeout, a
# long lock would gather such sessions until no connection was left.
_SESSION = """
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    SET max_parallel_workers_per_gather = 0;
    SET log_parameter_max_length_on_error = 0;
    DO $$ BEGIN SET log_parameter_max_length = 0; EXCEPTION WHEN insufficient_privilege THEN END $$;
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '5s';
    SET lock_timeout = '5s';
    SET tcp_user_timeout = '5s';
    SET timezone = 'UTC';
    SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
"""
# For the connections whose one statement looks up each row of a batch by its key.
BY_KEY_ONLY = (
    "SET enable_hashjoin = off; SET enable_mergejoin = off; SET plan_cache_mode = force_generic_plan"
)
_LOGS_PARAMETERS = """
    SELECT current_setting('log_parameter_max_length') <> '0' AND (
        current_setting('log_statement') IN ('mod', 'all')
        OR current_setting('log_min_duration_statement') <> '-1'
        OR current_setting('log_min_duration_sample') <> '-1'
        OR current_setting('log_transaction_sample_rate') <> '0')
"""


class Connection(AsyncConnection[tuple[Any, ...]]):
    unreplicated = False

    def take_notice(self, notice: psycopg.errors.Diagnostic) -> None:
        self.unreplicated |= says_unreplicated(notice)

    async def fetch(self, query: str, params: Params = ()) -> Rows:
        cursor = await self.execute(query, params or None, binary=True)
        return await cursor.fetchall() if cursor.rownumber is not None else []


def connect_options(url: str) -> dict[str, Any]:
    return {**_CONNECT, **conninfo_to_dict(url), "client_encoding": "UTF8", "autocommit": True}


@contextmanager
def deadline(connection: Connection, seconds: float = PATIENCE_S) -> Iterator[None]:
    """Break the connection if the block outlasts its time. Cancelling would wait for a frozen server.

    The block also fails if it committed something without the standby's confirmation.
    """
    timer = asyncio.get_running_loop().call_later(seconds, _sever, connection)
    try:
        yield
    finally:
        timer.cancel()
        unreplicated, connection.unreplicated = connection.unreplicated, False
    if unreplicated:
        raise NoStandby


def _sever(connection: Connection) -> None:
    with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(connection.fileno())) as copy:
        copy.shutdown(socket.SHUT_RDWR)


class Database:
    def __init__(self, url: str, *, needs_standby: bool = False) -> None:
        self._options = connect_options(url)
        self._needs_standby = needs_standby
        # The start time of the primary that last named a synchronous standby.
        self._replicated_on: datetime | None = None
        self._standby_is_missing = self._standby_is_unnamed = self._warned_of_logging = False
        self._pools: dict[Lane, AsyncConnectionPool[Connection]] = {
            name: AsyncConnectionPool(
                connection_class=Connection,
                kwargs=self._options,
                configure=self._configure,
                min_size=1,
                max_size=size,
                # A pool gives back one idle connection in this time, and Postgres the memory of its process.
                max_idle=POOL_IDLE_S,
                # The pool backs off without bound, which would outlast the outage.
                reconnect_timeout=1,
                open=False,
            )
            for name, size in POOL_SIZES.items()
        }

    async def __aenter__(self) -> "Database":
        for pool in self._pools.values():
            await pool.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(pool.close(timeout=1) for pool in self._pools.values()))

    @staticmethod
    def is_outage(error: Exception) -> bool:
        # psycopg files an exceeded limit (class 54) among the operational errors, but waiting will not help it.
        return isinstance(error, OUTAGES) and not (error.sqlstate or "").startswith("54")

    async def connect(self, settings: str = "") -> Connection:
        """A connection of the caller's own, outside the pools."""
        connection = await Connection.connect(**self._options)
        try:
            await self._configure(connection, settings)
        except BaseException:
            await connection.close()
            raise
        return connection

    async def _configure(self, connection: Connection, settings: str = "") -> None:
        connection.add_notice_handler(connection.take_notice)
        with deadline(connection):
            await connection.execute(f"{_SESSION}; {settings}")
            # This may replace a connection whose commit is still waiting. Asking here bounds the number of those.
            await self._look_for_standby(connection)
            if not self._warned_of_logging and await connection.fetch(_LOGS_PARAMETERS) == [(True,)]:
                self._warned_of_logging = True
                log.warning("Postgres may log seeds and invitations. Set its log_parameter_max_length to 0")

    async def _look_for_standby(self, connection: Connection) -> None:
        [(primary, names_one, missing)] = await connection.fetch(STANDBY)
        # An operator may tell a running primary to do without. One that comes up without has been overlooked.
        if names_one or primary == self._replicated_on:
            self._replicated_on = primary if names_one else None
        self._standby_is_unnamed = bool(self._replicated_on) and not names_one
        missing |= self._needs_standby and not names_one
        if missing and not self._standby_is_missing:
            log.warning("No synchronous standby confirms commits, so writes are refused")
        if self._standby_is_missing and not missing:
            log.info("Writes are taken again")
        self._standby_is_missing = missing

    async def standby_is_missing(self) -> bool:
        async with self._borrow(PROBE_S) as connection:
            await self._look_for_standby(connection)
        return self._standby_is_missing or self._standby_is_unnamed

    async def require_standby(self, connection: Connection) -> None:
        """Refuse a write that would only wait. It costs nothing unless the standby was missing when last sought."""
        if self._standby_is_missing:
            await self._look_for_standby(connection)
            if self._standby_is_missing:
                raise NoStandby

    async def await_standby(self) -> None:
        """Return once all that has been read so far is as durable as an acknowledged write."""
        async with self.connection() as connection:
            await connection.fetch(AWAIT_STANDBY)

    @asynccontextmanager
    async def connection(self, seconds: float = PATIENCE_S) -> AsyncIterator[Connection]:
        """A pooled connection to write with, in autocommit, for at most so long."""
        async with self._borrow(seconds) as connection:
            await self.require_standby(connection)
            yield connection

    @asynccontextmanager
    async def _borrow(self, seconds: float) -> AsyncIterator[Connection]:
        pool, own, wait_s = self._pools[lane.get()], share.get(), min(seconds, POOL_WAIT_S)
        async with own.using_postgres(wait_s) if own else nullcontext():
            connection = await pool.getconn(wait_s)
            try:
                with deadline(connection, seconds):
                    yield connection
            finally:
                broken = connection.broken
                await pool.putconn(connection)
                if broken:
                    # After a restart the idle connections are dead too.
                    for each in self._pools.values():
                        await each.drain()

    @asynccontextmanager
    async def transaction(self, seconds: float = PATIENCE_S) -> AsyncIterator[Connection]:
        async with self.connection(seconds) as connection, connection.transaction():
            yield connection

    async def read(self, query: str, params: Params = (), seconds: float = PATIENCE_S) -> Rows:
        """Run a statement that is safe to repeat: it is tried again if its connection turns out to be dead."""
        began, used = 0.0, None
        try:
            async with self._borrow(seconds) as used:
                began = asyncio.get_running_loop().time()
                return await used.fetch(query, params)
        except psycopg.OperationalError:
            if used is None or not used.closed or asyncio.get_running_loop().time() - began > 1:
                raise
        async with self._borrow(seconds) as connection:
            return await connection.fetch(query, params)
