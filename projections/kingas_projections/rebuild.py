"""Folding a projection again from the start, while its readers go on seeing the old rows."""

from psycopg import sql

from kingas_domain.feed import PAGE, Append
from kingas_projections.ports import Connection, Database, Feed
from kingas_projections.projection import Projection, apply_all


async def rebuild(database: Database, feed: Feed, projection: Projection) -> int:
    """Replace a projection's rows, or raise and replace nothing. Gives the position reached."""
    # It may have to wait for a step of the live runner, or for another rebuild.
    async with await database.connect("SET lock_timeout = 0") as connection:
        [(epoch, schema)] = await connection.fetch("SELECT feed_epoch(), current_schema()::text")
        # Temporary tables hide the real ones from this connection alone, and vanish if it dies.
        await _for_each_table(
            connection, projection, schema, "CREATE TEMP TABLE {name} (LIKE {real} INCLUDING ALL)"
        )
        position = await _fold(database, feed, connection, projection, epoch, 0)
        async with connection.transaction():
            # This holds the live runner back, so the new rows end no earlier than the old.
            await connection.fetch(
                "SELECT FROM checkpoints WHERE projection = %s FOR UPDATE", [projection.name]
            )
            position = await _fold(database, feed, connection, projection, epoch, position)
            if projection.check_rebuilt:
                await projection.check_rebuilt(connection, schema)
            # Unlike TRUNCATE, DELETE neither blocks readers nor shows them an empty table.
            await _for_each_table(
                connection, projection, schema, "DELETE FROM {real}; INSERT INTO {real} TABLE pg_temp.{name}"
            )
            await connection.fetch(
                "UPDATE checkpoints SET position = %s, stopped = NULL WHERE projection = %s",
                [position, projection.name],
            )
    return position


async def _for_each_table(
    connection: Connection, projection: Projection, schema: str, statement: str
) -> None:
    for table in projection.tables:
        names = {"name": sql.Identifier(table), "real": sql.Identifier(schema, table)}
        await connection.execute(sql.SQL(statement).format(**names))


async def _fold(
    database: Database, feed: Feed, connection: Connection, projection: Projection, epoch: str, position: int
) -> int:
    async def commit(appends: list[Append]) -> bool:
        if placed := projection.select(appends):
            async with connection.transaction():
                await projection.apply(connection, placed)
        return True

    while appends := await feed.read(epoch, position):
        await apply_all(database, appends, commit)
        position = appends[-1].position
        if len(appends) < PAGE:
            break
    return position
