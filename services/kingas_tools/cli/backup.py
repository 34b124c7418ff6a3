"""`kingas backup` and `kingas restore`, for the embedded store."""

import os
import signal
import sys
from datetime import UTC
from pathlib import Path

import click

from kingas_domain.errors import UserError
from kingas_local.backup import KEY_FILES, Manifest, back_up, restore_backup
from kingas_local.data_dir import data_directory
from kingas_local.restic import Repository
from kingas_tools.cli.options import data_dir_option
from kingas_tools.hosting.restored import after_restore, restore_from


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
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
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--from", "location", metavar="REPOSITORY", help="A restic repository, as in KINGAS_BACKUP_TO.")
@click.option("--snapshot", metavar="ID", help="With --from: an older backup than the newest.")
@click.option("--list", "only_list", is_flag=True, help="With --from: only show each backup's ID and time.")
@data_dir_option
@click.option(
    "--keep-tables", is_flag=True, help="For a move of a stopped server: nothing was played after the backup."
)
def restore(
    file: Path | None,
    location: str | None,
    snapshot: str | None,
    only_list: bool,
    data_dir: Path | None,
    keep_tables: bool,
) -> None:
    """Restore a backup FILE, or a repository's newest, into a data directory that has no database.

    A repository's password is KINGAS_BACKUP_PASSWORD, or else is asked for.

    Partijas with a stake that were in play become void. Nothing is ever overwritten. A backup is SQL that runs with
    full rights, so restore only your own.
    """
    data_dir = _embedded(data_dir)
    said: list[str] = []

    def prepare(url: str) -> None:
        if not keep_tables:
            said.append(after_restore(url))

    if location and not file:
        password = os.environ.get("KINGAS_BACKUP_PASSWORD", "").strip()
        if not (password or sys.stdin.isatty()):
            raise UserError("Set KINGAS_BACKUP_PASSWORD to the repository's password")
        password = password or click.prompt("The backups' password", hide_input=True, err=True).strip()
        repository = Repository(location, password)
        if only_list:
            for it in repository.snapshots():
                click.echo(f"{it.id[:8]}  {it.time.astimezone(UTC):%Y-%m-%d %H:%M} UTC")
            return
        manifest = restore_from(repository, data_dir, prepare, snapshot)
    elif file and not (location or snapshot or only_list):
        manifest = restore_backup(file, data_dir, prepare)
    else:
        raise UserError("Give either a FILE or --from REPOSITORY")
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
        setting = f"KINGAS_{name.upper().replace('.', '_')}"
        if name not in manifest.keys:
            click.echo(f"The backup has no {name}: keep the value of {setting} with it", err=True)
        elif os.environ.get(setting, "").strip():
            click.echo(f"{setting} overrides the backup's {name}: keep its value with the backup", err=True)
