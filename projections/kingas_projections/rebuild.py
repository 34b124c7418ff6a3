"""Folding projections again from the start, while their readers go on seeing the old rows."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from functools import partial

from psycopg import sql

from kingas_domain.feed import Append, Excerpt
from kingas_projections.ports import Connection, Database, Feed
from kingas_projections.projection import SPAN, CannotApply, Projection, apply_all
from kingas_projections.registry import unread_types


async def rebuild(
    database: Database, feed: Feed, projections: Sequence[Projection]
) -> AsyncIterator[tuple[str, int | CannotApply]]:
    """Gives each one's name with the position that its new rows reach, or with why it keeps the old ones."""
    # It may have to wait for a step of the live runner, or for another rebuild.
    async with await database.connect("SET lock_timeout = 0") as connection:
        [(epoch, schema)] = await connection.fetch("SELECT feed_epoch(), current_schema()::text")
        shadows = _Shadows(database, feed, connection, epoch, schema)
        for projection in projections:
            await shadows.create(projection)
        position, failures = await shadows.fold(projections, 0)
        for projection in projections:
            try:
                outcome = failures.get(projection.name) or await shadows.swap(projection, position)
            except CannotApply as error:
                outcome = error
            yield projection.name, outcome


class _Shadows:
    """Temporary tables, which hide the real ones from this connection alone, and vanish if it dies."""

    def __init__(
        self, database: Database, feed: Feed, connection: Connection, epoch: str, schema: str
    ) -> None:
        self._database = database
        self._feed = feed
        self._connection = connection
        self._epoch = epoch
        self._schema = schema

    async def create(self, projection: Projection) -> None:
        await self._for_each_table(projection, "CREATE TEMP TABLE {name} (LIKE {real} INCLUDING ALL)")

    async def fold(
        self, projections: Sequence[Projection], position: int
    ) -> tuple[int, dict[str, CannotApply]]:
        """Read the feed once for all of them, up to its present head. Gives that, and those that failed."""
        [(head,)] = await self._connection.fetch("SELECT feed_head()")
        unread, failures = unread_types(projections), dict[str, CannotApply]()

        async def read(after: int) -> Excerpt:
            return await self._feed.excerpt(self._epoch, after, min(head, after + SPAN), unread)

        excerpt = await read(position)
        while excerpt.after < head and len(failures) < len(projections):
            # Postgres finds the next excerpt while this one is applied.
            following = asyncio.create_task(read(excerpt.upto))
            try:
                for projection in projections:
                    try:
                        if projection.name not in failures:
                            await apply_all(self._database, excerpt.appends, partial(self._apply, projection))
                    except CannotApply as error:
                        failures[projection.name] = error
                excerpt = await following
            finally:
                following.cancel()
        return head, failures

    async def _apply(self, projection: Projection, appends: list[Append]) -> bool:
        if placed := projection.select(appends):
            async with self._connection.transaction():
                await projection.apply(self._connection, placed)
        return True

    async def swap(self, projection: Projection, position: int) -> int:
        """Replace the real rows, or raise and replace nothing."""
        connection, name = self._connection, projection.name
        position = await self._catch_up(projection, position)
        async with connection.transaction():
            # This holds the live runner back, so the new rows end no earlier than the old.
            await connection.fetch("SELECT FROM checkpoints WHERE projection = %s FOR UPDATE", [name])
            position = await self._catch_up(projection, position)
            if projection.check_rebuilt:
                await projection.check_rebuilt(connection, self._schema)
            # Unlike TRUNCATE, DELETE neither blocks readers nor shows them an empty table.
            await self._for_each_table(
                projection, "DELETE FROM {real}; INSERT INTO {real} TABLE pg_temp.{name}"
            )
            await connection.fetch(
                "UPDATE checkpoints SET position = %s, stopped = NULL WHERE projection = %s", [position, name]
            )
        return position

    async def _catch_up(self, projection: Projection, position: int) -> int:
        position, failures = await self.fold([projection], position)
        if failures:
            raise failures[projection.name]
        return position

    async def _for_each_table(self, projection: Projection, statement: str) -> None:
        for table in projection.tables:
            names = {"name": sql.Identifier(table), "real": sql.Identifier(self._schema, table)}
            await self._connection.execute(sql.SQL(statement).format(**names))
