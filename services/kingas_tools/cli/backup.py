"""`kingas backup` and `kingas restore`, for the embedded store."""

import os
import signal
import sys
from pathlib import Path

import click

from kingas_domain.errors import UserError
from kingas_local.backup import KEY_FILES, Manifest, back_up, restore_backup
from kingas_local.data_dir import data_directory
from kingas_tools.cli.options import data_dir_option
from kingas_tools.hosting.restored import after_restore

file_argument = click.argument("file", type=click.Path(path_type=Path))


@click.command()
@file_argument
@data_dir_option
def backup(file: Path, data_dir: Path | None) -> None:
    """Save the embedded database and the keys to a new FILE.

    The server may be running. FILE holds the keys and every hidden card, so keep it private.
    """
    data_dir = _embedded(data_dir)
    # Exiting by an exception deletes the unfinished file.
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        # nohup has the signal ignored, and it must stay so.
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    manifest = back_up(data_dir, file)
    click.echo(f"Saved {_contents(manifest)} from {data_dir} to {file}")
    _warn_of_missing_keys(manifest)


@click.command()
@file_argument
@data_dir_option
@click.option(
    "--keep-tables", is_flag=True, help="For a move of a stopped server: nothing was played after the backup."
)
def restore(file: Path, data_dir: Path | None, keep_tables: bool) -> None:
    """Restore a backup FILE into a data directory that has no database.

    Partijas with a stake that were in play become void. Nothing is ever overwritten. A backup is SQL that runs with
    full rights, so restore only your own.
    """
    data_dir = _embedded(data_dir)
    said: list[str] = []

    def prepare(url: str) -> None:
        if not keep_tables:
            said.append(after_restore(url))

    manifest = restore_backup(file, data_dir, prepare)
    click.echo(
        f"Restored {_contents(manifest)}, as of {manifest.made_at:%Y-%m-%d %H:%M} UTC, into {data_dir}"
    )
    for text in said:
        click.echo(text)
    _warn_of_missing_keys(manifest)


def _embedded(data_dir: Path | None) -> Path:
    if data_dir is None and os.environ.get("KINGAS_DATABASE_URL", "").strip():
        raise UserError(
            "KINGAS_DATABASE_URL is set, and this command is for the embedded store: "
            "use pg_dump, pg_restore and `kingas after-restore`, or name a data directory with --data-dir"
        )
    return data_directory(data_dir)


def _contents(manifest: Manifest) -> str:
    return ", ".join(["the database", *manifest.keys])


def _warn_of_missing_keys(manifest: Manifest) -> None:
    for name in KEY_FILES:
        if name not in manifest.keys:
            setting = f"KINGAS_{name.upper().replace('.', '_')}"
            click.echo(f"The backup has no {name}: keep the value of {setting} with it", err=True)
