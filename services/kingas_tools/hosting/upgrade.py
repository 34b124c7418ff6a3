"""Migrating an embedded database, with a backup first."""

import sys
import time
from pathlib import Path
from typing import Any

import psycopg

from kingas_domain.errors import UserError, os_error_as
from kingas_local.backup import back_up
from kingas_migrations.apply import migrate, pending
from kingas_server.monitoring.logs import describe

FOLDER = "before-upgrade"
# These hold the names of players who may since have been erased.
KEPT_S = 30 * 86_400


def upgrade(connection: psycopg.Connection[Any], data_dir: Path | None) -> list[str]:
    """Apply what is pending, and say what that was. `data_dir` is None for a Postgres that is not ours."""
    todo, saved = list(pending(connection)), ""
    if data_dir and todo and connection.execute("SELECT to_regclass('migrations')").fetchall()[0][0]:
        file = data_dir / FOLDER / f"before-{todo[0].partition('_')[0]}.zip"
        draft = file.with_suffix(".new")
        with os_error_as(f"Cannot back up to {file}, so the database was not migrated"):
            file.parent.mkdir(mode=0o700, exist_ok=True)
            draft.unlink(missing_ok=True)
            back_up(data_dir, draft)
            draft.replace(file)
        print(f"Saved the database as it is before this upgrade to {file}", file=sys.stderr, flush=True)
        saved = f", and a backup of it is in {file}"
    try:
        return migrate(connection)
    except psycopg.Error as error:
        if not saved or connection.broken:
            raise
        raise UserError(
            f"The migration failed: {describe(error)}. The database is as it was, "
            f"so the earlier release can run on it{saved}"
        ) from None


def delete_old_copies(data_dir: Path) -> None:
    for file in (data_dir / FOLDER).glob("before-*"):
        if time.time() - file.stat().st_mtime > KEPT_S:
            file.unlink()
