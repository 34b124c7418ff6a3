"""A process that runs nothing but projections claims each with an advisory lock, and nodes stand aside."""

from kingas_projections.ports import Connection, Database

# For a row of `checkpoints`. The table's oid gives each install locks of its own.
_KEY = "'checkpoints'::regclass::oid::int, hashtext(projection)"
# Trying the lock for the length of a statement costs far less than reading pg_locks.
IS_CLAIMED = f"NOT pg_try_advisory_xact_lock_shared({_KEY})"


async def claim(connection: Connection, names: list[str]) -> set[str]:
    """Those that this session holds from now on, until it ends."""
    query = f"SELECT projection, pg_try_advisory_lock({_KEY}) FROM checkpoints WHERE projection = ANY(%s)"
    return {name for name, won in await connection.fetch(query, [names]) if won}


async def claimed(database: Database, within_s: float) -> set[str]:
    rows = await database.read(f"SELECT projection FROM checkpoints WHERE {IS_CLAIMED}", seconds=within_s)
    return {name for (name,) in rows}
