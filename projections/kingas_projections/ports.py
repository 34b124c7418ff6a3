"""What projections need from the outside. The server hands them the store's objects, which fit these shapes."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol

from psycopg.sql import Composed

from kingas_domain.feed import Excerpt

Params = Sequence[Any] | Mapping[str, Any]
Rows = list[tuple[Any, ...]]


class Connection(Protocol):
    async def fetch(self, query: str, params: Params = ...) -> Rows: ...

    async def execute(self, query: Composed) -> Any: ...

    def transaction(self) -> AbstractAsyncContextManager[Any]: ...


class Reader(Protocol):
    async def read(self, query: str, params: Params = ...) -> Rows: ...


class Database(Protocol):
    async def read(self, query: str, params: Params = ..., seconds: float = ...) -> Rows:
        """Run one statement that is safe to repeat."""

    def connection(self) -> AbstractAsyncContextManager[Connection]: ...

    def transaction(self) -> AbstractAsyncContextManager[Connection]: ...

    async def connect(self, settings: str) -> AbstractAsyncContextManager[Connection]:
        """A connection outside the pool, and without its time limit."""

    def is_outage(self, error: Exception) -> bool:
        """Whether an error says only that the database is away."""


class Feed(Protocol):
    """The feed in Postgres. An epoch names one history of it, and reading raises if that history has ended."""

    async def excerpt(self, epoch: str, after: int, upto: int, without: Sequence[str]) -> Excerpt:
        """Leaves out each append that has only events of these types. It may end before `upto`."""
