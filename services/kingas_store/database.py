"""Connections to Postgres on which nothing waits for ever."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import psycopg
from psycopg import AsyncConnection
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import AsyncConnectionPool

Params = Sequence[Any] | Mapping[str, Any]
Rows = list[tuple[Any, ...]]

# Errors that say nothing against the request: the database is away, full or being replaced.
OUTAGES = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    psycopg.errors.ReadOnlySqlTransaction,
    psycopg.errors.IdleInTransactionSessionTimeout,
    psycopg.errors.UndefinedTable,
    psycopg.errors.UndefinedFunction,
)
PATIENCE_S = 10.0
POOL_SIZE = 10
POOL_WAIT_S = 3.0
# For health checks and metrics, whose callers would give up before PATIENCE_S.
PROBE_S = 2.0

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
# small would scan all of it. Hence no sequential scan where an index will do.
# Postgres does not notice that a client has given up while it waits for a lock. Without the lock timeout, a
# long lock would gather such sessions until no connection was left.
_SESSION = """
    SET enable_seqscan = off;
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '5s';
    SET lock_timeout = '5s';
    SET tcp_user_timeout = '5s';
    SET timezone = 'UTC';
    SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
"""
# For the connections whose one statement looks up each row of a batch by its key.
BY_KEY_ONLY = """
    SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET plan_cache_mode = force_generic_plan
"""


class Connection(AsyncConnection[tuple[Any, ...]]):
    async def fetch(self, query: str, params: Params = ()) -> Rows:
        cursor = await self.execute(query, params or None, binary=True)
        return await cursor.fetchall() if cursor.rownumber is not None else []


def connect_options(url: str) -> dict[str, Any]:
    return {**_CONNECT, **conninfo_to_dict(url), "client_encoding": "UTF8", "autocommit": True}


@contextmanager
def deadline(connection: Connection, seconds: float = PATIENCE_S) -> Iterator[None]:
    """Break the connection if the block outlasts its time. Cancelling would wait for a frozen server."""
    timer = asyncio.get_running_loop().call_later(seconds, _sever, connection)
    try:
        yield
    finally:
        timer.cancel()


def _sever(connection: Connection) -> None:
    with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(connection.fileno())) as copy:
        copy.shutdown(socket.SHUT_RDWR)


async def _configure(connection: Connection) -> None:
    with deadline(connection):
        await connection.execute(_SESSION)


class Database:
    def __init__(self, url: str) -> None:
        self._options = connect_options(url)
        self._pool: AsyncConnectionPool[Connection] = AsyncConnectionPool(
            connection_class=Connection,
            kwargs=self._options,
            configure=_configure,
            min_size=2,
            max_size=POOL_SIZE,
            # The pool backs off without bound, which would outlast the outage.
            reconnect_timeout=1,
            open=False,
        )

    async def __aenter__(self) -> "Database":
        await self._pool.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._pool.close(timeout=1)

    @staticmethod
    def is_outage(error: Exception) -> bool:
        # psycopg files an exceeded limit (class 54) among the operational errors, but waiting will not help it.
        return isinstance(error, OUTAGES) and not (error.sqlstate or "").startswith("54")

    async def connect(self, settings: str = "") -> Connection:
        """A connection of the caller's own, outside the pool."""
        connection = await Connection.connect(**self._options)
        try:
            with deadline(connection):
                await connection.execute(f"{_SESSION}; {settings}")
        except BaseException:
            await connection.close()
            raise
        return connection

    @asynccontextmanager
    async def connection(self, seconds: float = PATIENCE_S) -> AsyncIterator[Connection]:
        """A pooled connection in autocommit, for at most so long."""
        connection = await self._pool.getconn(min(seconds, POOL_WAIT_S))
        try:
            with deadline(connection, seconds):
                yield connection
        finally:
            broken = connection.broken
            await self._pool.putconn(connection)
            if broken:
                # After a restart the idle connections are dead too.
                await self._pool.drain()

    @asynccontextmanager
    async def transaction(self, seconds: float = PATIENCE_S) -> AsyncIterator[Connection]:
        async with self.connection(seconds) as connection, connection.transaction():
            yield connection

    async def read(self, query: str, params: Params = (), seconds: float = PATIENCE_S) -> Rows:
        """Run a statement that is safe to repeat: it is tried again if its connection turns out to be dead."""
        began, used = asyncio.get_running_loop().time(), None
        try:
            async with self.connection(seconds) as used:
                return await used.fetch(query, params)
        except psycopg.OperationalError:
            if used is None or not used.closed or asyncio.get_running_loop().time() - began > 1:
                raise
        async with self.connection(seconds) as connection:
            return await connection.fetch(query, params)
