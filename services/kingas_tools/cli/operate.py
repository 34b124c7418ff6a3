"""An operator's commands, which work on the stores: `migrate`, `rebuild` and `keys`."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import get_args

import click
from msgspec import convert

from kingas_client.wire.accounts import NewKey, StaffRole
from kingas_domain.errors import UserError
from kingas_migrations import apply
from kingas_projections.projection import CannotApply
from kingas_projections.rebuild import rebuild as rebuild_projection
from kingas_projections.registry import PROJECTIONS
from kingas_server.accounts.keys import create_key
from kingas_store.database import Database
from kingas_store.feed import HistoryChanged, StoredFeed
from kingas_tools.cli.options import data_dir_option
from kingas_tools.hosting.stores import connected, operators_database


def _on_the_database(data_dir: Path | None, work: Callable[[Database], Awaitable[None]]) -> None:
    async def run(url: str) -> None:
        async with Database(url) as database:
            await work(database)

    with operators_database(data_dir) as url, connected(url) as connection:
        apply.migrate(connection)
        asyncio.run(run(url))


@click.command()
@data_dir_option
@click.option(
    "--grant", "role", metavar="ROLE", help="Give this database role just the rights that a node needs."
)
def migrate(data_dir: Path | None, role: str | None) -> None:
    """Bring the database's schema up to date."""
    with operators_database(data_dir) as url, connected(url) as connection:
        applied = apply.migrate(connection)
        click.echo(f"Applied {', '.join(applied)}." if applied else "The schema is up to date.")
        if role:
            apply.grant(connection, role)
            click.echo(f"The role {role} has a node's rights.")


@click.command()
@click.argument("projection", required=False, type=click.Choice(list(PROJECTIONS)))
@data_dir_option
def rebuild(projection: str | None, data_dir: Path | None) -> None:
    """Fold the read models, or one of them, again from the log. Play can go on meanwhile."""

    async def work(database: Database) -> None:
        failures = []
        for name in [projection] if projection else PROJECTIONS:
            try:
                position = await rebuild_projection(database, StoredFeed(database), PROJECTIONS[name])
            except CannotApply as error:
                failures.append(f"{name} was left as it is: {error}")
            except HistoryChanged:
                failures.append(f"{name} was left as it is: the database was restored meanwhile")
            else:
                click.echo(f"Rebuilt {name} up to feed position {position}.")
        if failures:
            raise UserError("; ".join(failures))

    _on_the_database(data_dir, work)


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
        click.echo((await create_key(database, new)).token)

    _on_the_database(data_dir, work)
