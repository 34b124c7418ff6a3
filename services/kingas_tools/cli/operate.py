"""An operator's commands, which work on the stores: `migrate`, `after-restore`, `rebuild`, `project` and `keys`."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import get_args

import click
import uvloop
from msgspec import convert

from kingas_client.wire.accounts import NewKey, StaffRole
from kingas_domain.errors import UserError
from kingas_domain.text import harmless_line
from kingas_migrations import apply
from kingas_projections.projection import CannotApply
from kingas_projections.rebuild import rebuild as rebuild_projections
from kingas_projections.registry import PROJECTIONS
from kingas_server.accounts.keys import Keys
from kingas_server.core.paging import Paging
from kingas_server.core.settings import read_settings
from kingas_server.monitoring.logs import configure_logs
from kingas_server.projector import Projector
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.feed import HistoryChanged, StoredFeed
from kingas_tools.cli.options import data_dir_option
from kingas_tools.hosting import restored
from kingas_tools.hosting.stores import connected, explaining_postgres, operators_database


def _on_the_database(data_dir: Path | None, work: Callable[[Database], Awaitable[None]]) -> None:
    async def run(url: str) -> None:
        async with Database(url) as database:
            await work(database)

    with operators_database(data_dir) as (url, _), explaining_postgres():
        uvloop.run(run(url))


@click.command()
@data_dir_option
@click.option(
    "--grant", "role", metavar="ROLE", help="Give this database role just the rights that a node needs."
)
def migrate(data_dir: Path | None, role: str | None) -> None:
    """Bring the database's schema up to date."""
    with operators_database(data_dir) as (url, applied), connected(url) as connection:
        click.echo(f"Applied {', '.join(applied)}." if applied else "The schema is up to date.")
        if role:
            apply.grant(connection, role)
            click.echo(f"The role {role} has a node's rights.")


@click.command("after-restore")
@data_dir_option
def after_restore(data_dir: Path | None) -> None:
    """Void the partijas with a stake that are in play, and cancel the open tables that have one.

    Run it once you have restored your own Postgres, and before the nodes start: players may have seen those cards.
    """
    with operators_database(data_dir) as (url, _):
        click.echo(restored.after_restore(url))


@click.command()
@click.argument("projection", required=False, type=click.Choice(list(PROJECTIONS)))
@click.option(
    "--force", is_flag=True, help="Replace ledger entries that differ from what the log gives. Audit first."
)
@data_dir_option
def rebuild(projection: str | None, force: bool, data_dir: Path | None) -> None:
    """Fold the read models, or one of them, again from the log. Play can go on meanwhile."""

    async def work(database: Database) -> None:
        names, failures = [projection] if projection else list(PROJECTIONS), []
        chosen = [replace(PROJECTIONS[it], check_rebuilt=None) if force else PROJECTIONS[it] for it in names]
        try:
            async for name, outcome in rebuild_projections(database, StoredFeed(database), chosen):
                names.remove(name)
                if isinstance(outcome, CannotApply):
                    failures.append(f"{name} was left as it is: {outcome}")
                else:
                    click.echo(f"Rebuilt {name} up to feed position {outcome}.")
        except HistoryChanged:
            failures += [f"{name} was left as it is: the database was restored meanwhile" for name in names]
        if failures:
            raise UserError("; ".join(failures))

    _on_the_database(data_dir, work)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(PROJECTIONS)))
def project(names: tuple[str, ...]) -> None:
    """Run the projections, or those named, in this process. The nodes leave them to it while it lives."""
    settings = read_settings()
    if not settings.database_url:
        raise UserError("Set KINGAS_DATABASE_URL to the database of the nodes")
    configure_logs(settings.log_level)

    async def work(database: Database) -> None:
        running = asyncio.create_task(Projector(database, set(names or PROJECTIONS)).run())
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, running.cancel)
        with suppress(asyncio.CancelledError):
            await running

    _on_the_database(None, work)


@click.group()
def keys() -> None:
    """Staff keys."""


@keys.command()
@click.option("--role", required=True, type=click.Choice(get_args(StaffRole)))
@click.option(
    "--name", help="Whose key it is; by default the role. Frontend keys with one name share their players."
)
@click.option("--days", type=click.IntRange(1, 36500), help="Let the key expire after so many days.")
@data_dir_option
def create(role: StaffRole, name: str | None, days: int | None, data_dir: Path | None) -> None:
    """Make a key, and print its token."""
    expires_at = datetime.now(UTC) + timedelta(days) if days else None
    try:
        new = convert(
            {"role": role, "name": role if name is None else name, "expires_at": expires_at}, NewKey
        )
        new.name.encode()
    except ValueError as error:
        raise UserError(f"--name is wrong: {error}") from None

    async def work(database: Database) -> None:
        click.echo((await Keys(database).create(new)).token)

    _on_the_database(data_dir, work)


@keys.command("list")
@data_dir_option
def list_keys(data_dir: Path | None) -> None:
    """List the keys that have not been revoked, oldest first."""

    async def work(database: Database) -> None:
        found = (await Keys(database).list(Paging(None, 2**31))).items
        for key in found:
            notes = [key.club and f"of club {key.club}", key.expires_at and f"until {key.expires_at}"]
            click.echo("  ".join([key.id, f"{key.role:8}", harmless_line(key.name), *filter(None, notes)]))
        if not found:
            click.echo("There are no keys but the admin key, which is a setting.", err=True)

    _on_the_database(data_dir, work)


@keys.command()
@click.argument("key_id", metavar="ID")
@data_dir_option
def revoke(key_id: str, data_dir: Path | None) -> None:
    """Revoke a key, by the id that `list` shows. Every node refuses it within 5 seconds."""

    async def work(database: Database) -> None:
        try:
            club = await Keys(database).club_of(ascii(key_id)[1:-1])
        except NotFound:
            # What was given may be a token, so it is not repeated.
            raise UserError("No key has that id. `kingas keys list` shows them") from None
        if club:
            raise UserError(
                f"That key is club {club}'s, whose history must show who revoked it. "
                f"Use the club's settings, or DELETE /v1/keys/{key_id} as an admin"
            )
        await Keys(database).revoke(key_id)
        click.echo(f"Revoked {key_id}.")

    _on_the_database(data_dir, work)
