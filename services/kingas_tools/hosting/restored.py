"""What a restored database needs before anybody plays on it."""

import asyncio
import tempfile
from collections.abc import Callable
from pathlib import Path

import uvloop

from kingas_domain.errors import UserError, os_error_as
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.partija.state import Partija
from kingas_local.backup import Manifest, restore_backup
from kingas_local.restic import Repository
from kingas_migrations.apply import migrate
from kingas_projections.tasks import stop_tasks
from kingas_server.tables.restored import close_staked_tables
from kingas_store.database import Database
from kingas_store.streams import Streams
from kingas_store.writer import Writer
from kingas_tools.hosting.stores import connected, explaining_postgres

_DONE = {"void": "Voided the partija", "cancelled": "Cancelled the table"}


def restore_from(
    repository: Repository, data_dir: Path, prepare: Callable[[str], object], snapshot: str | None = None
) -> Manifest:
    """The newest backup, unless the beginning of a snapshot's id names another."""
    if (data_dir / "postgres/data").exists():
        raise UserError(
            f"{data_dir} already holds a database: restore into a new directory, or move this one away"
        )
    if not (found := [it for it in repository.snapshots() if it.id.startswith(snapshot or "")]):
        raise UserError(f"{repository} has no {'such ' if snapshot else ''}backup of Kingas")
    # /tmp may be in memory.
    with os_error_as(f"Cannot restore into {data_dir}"):
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=data_dir, prefix="backup.", suffix=".partial") as file:
            repository.fetch(found[-1].id, file)
            return restore_backup(Path(file.name), data_dir, prepare)


def after_restore(url: str) -> str:
    """Close the staked tables, and say what was done."""
    with connected(url) as connection:
        migrate(connection)
    with explaining_postgres():
        closed = uvloop.run(_close(url))
    if not closed:
        return "No table with a stake was open or in play."
    heading = (
        "Players may have seen the cards of these tables with a stake, so nobody owes anything for them:"
    )
    return "\n".join([heading, *(f"{_DONE[table.status]} {table.id}" for table in closed)])


async def _close(url: str) -> list[Partija]:
    async with Database(url) as database:
        writer = Writer(database, lambda commands: None)
        writing = asyncio.create_task(writer.run())
        try:
            return [table async for table in close_staked_tables(Streams(PARTIJA, database, writer))]
        finally:
            await stop_tasks([writing])
