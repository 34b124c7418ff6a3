"""Bringing a database up to date."""

from hashlib import sha256
from importlib.resources import files
from typing import Any

from psycopg import Connection, sql

# Any constant will do, so long as every release uses the same one.
_LOCK = 0x6B696E67_01

_SCHEMA = """
    SELECT nspname FROM pg_namespace JOIN pg_class c ON relnamespace = pg_namespace.oid
    WHERE c.oid = 'migrations'::regclass
"""

# Wherever nodes run, one of them holds the relay's lock.
_RUNNING = """
    SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND granted AND datname = current_database() AND application_name = 'kingas'
        AND pid <> pg_backend_pid()
"""

# A node may read and insert everywhere, but change or delete only this much of these tables.
_RESTRICTED = {
    "events": "INSERT",
    "feed": "INSERT",
    "idempotency": "INSERT, DELETE",
    "signing_keys": "INSERT",
    "secrets": "INSERT, DELETE",
    "streams": "INSERT, UPDATE",
    "migrations": "SELECT",
}


class MigrationError(Exception):
    pass


def _migrations() -> dict[str, str]:
    found = (file for file in files(__package__).joinpath("sql").iterdir() if file.name.endswith(".sql"))
    return {file.name: file.read_text("utf-8") for file in sorted(found, key=lambda file: file.name)}


def _checksum(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def pending(connection: Connection[Any]) -> dict[str, str]:
    """The migrations still to apply."""
    applied = {}
    if connection.execute("SELECT to_regclass('migrations')").fetchall()[0][0]:
        applied = dict(connection.execute("SELECT name, checksum FROM migrations").fetchall())
    known = _migrations()
    for name, checksum in applied.items():
        if name not in known:
            raise MigrationError(f"The database is newer than this release: it has {name}. Upgrade Kingas")
        if checksum != _checksum(known[name]):
            raise MigrationError(f"The database was made with another {name} than this release's")
    return {name: text for name, text in known.items() if name not in applied}


def migrate(connection: Connection[Any]) -> list[str]:
    """Apply what is pending, all or nothing, and say what that was. The connection is in autocommit."""
    if connection.info.parameter_status("server_encoding") != "UTF8":
        raise MigrationError("The database's encoding must be UTF8")
    if connection.info.server_version < 140000:
        raise MigrationError("Postgres 14 or later is needed")
    # A node's role may not create tables, and needs no lock when there is nothing to do.
    if not pending(connection):
        return []
    # The lock comes before the transaction, which then sees the tables that the last holder made.
    connection.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
    try:
        with connection.transaction():
            connection.execute(
                "CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY, checksum text NOT NULL)"
            )
            todo = pending(connection)
            # An older node would not keep the newer rules.
            if 0 < len(todo) < len(_migrations()) and connection.execute(_RUNNING).rowcount:
                raise MigrationError(
                    "A node or a projector is using the database. Stop them all, then migrate"
                )
            for name, text in todo.items():
                connection.execute(text.encode())
                connection.execute("INSERT INTO migrations VALUES (%s, %s)", [name, _checksum(text)])
    finally:
        if not connection.broken:
            connection.execute("SELECT pg_advisory_unlock(%s)", [_LOCK])
    return list(todo)


def grant(connection: Connection[Any], role: str) -> None:
    """Give a role what a node needs, which does not include altering the log."""
    [(schema,)] = connection.execute(_SCHEMA).fetchall()
    tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = %s", [schema]).fetchall()
    with connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
        usage = sql.SQL("GRANT USAGE ON SCHEMA {} TO {}")
        connection.execute(usage.format(sql.Identifier(schema), sql.Identifier(role)))
        # Postgres only warns when the one who grants has no right to.
        if not connection.execute(
            "SELECT WHERE has_schema_privilege(%s, %s, 'USAGE')", [role, schema]
        ).rowcount:
            raise MigrationError(f"The owner of the schema {schema} must grant USAGE on it to {role}")
        for (table,) in tables:
            rights = sql.SQL(_RESTRICTED.get(table, "INSERT, UPDATE, DELETE"))
            statement = sql.SQL("GRANT SELECT, {} ON {} TO {}")
            connection.execute(statement.format(rights, sql.Identifier(schema, table), sql.Identifier(role)))
