"""A data directory's database and keys as one file, and back.

The file is a ZIP of `manifest.json`, `database.dump` (pg_dump's custom format) and the key files.
"""

import os
import shutil
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Literal

import msgspec
import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from kingas_domain.errors import UserError, os_error_as
from kingas_local.binaries import major_version, postgres_programs
from kingas_local.data_dir import atomic_write, locked, sync_directory, write_private
from kingas_local.postgres import Postgres, cluster_version
from kingas_local.server import child_environment
from kingas_local.stores import RESTORING, existing_stores

FORMAT = "kingas-backup/1"
MANIFEST = "manifest.json"
DUMP = "database.dump"
KeyFile = Literal["admin.key", "signing.key"]
KEY_FILES: tuple[KeyFile, ...] = ("admin.key", "signing.key")
# Postgres cannot write its log on a full disk, so a failure with less room than this is put down to the disk.
ROOM_FOR_A_CLUSTER = 64 * 2**20
# What zipfile raises, depending on which byte is wrong.
DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError, OSError)


class Manifest(msgspec.Struct, frozen=True):
    format: str
    made_at: datetime
    postgres: int
    keys: list[KeyFile]


def back_up(data_dir: Path, file: Path) -> Manifest:
    """Write a new file that only its owner can read. It is one snapshot, even if a server is running."""
    if os.path.lexists(file):
        raise UserError(f"{file} exists, and a backup never overwrites a file")
    with (
        os_error_as(f"Cannot write the backup {file}"),
        existing_stores(data_dir) as stores,
        atomic_write(file) as draft,
    ):
        keys = {name: (data_dir / name).read_bytes() for name in KEY_FILES if (data_dir / name).exists()}
        return write_backup(draft, stores.database_url or "", cluster_version(data_dir / "postgres"), keys)


def write_backup(
    file: IO[bytes], url: str, postgres: int, keys: Mapping[KeyFile, bytes], *, compress: bool = True
) -> Manifest:
    manifest = Manifest(FORMAT, datetime.now(UTC).replace(microsecond=0), postgres, list(keys))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, msgspec.json.encode(manifest))
        with archive.open(DUMP, "w", force_zip64=True) as dump:
            _run_tool(
                ["pg_dump", "--format=custom", *([] if compress else ["--compress=0"])], postgres, url, dump
            )
        # The keys go last, so that the draft of a backup that was killed while dumping holds none.
        for name, key in keys.items():
            archive.writestr(name, key)
    return manifest


def restore_backup(
    file: Path, data_dir: Path, prepare: Callable[[str], object] = lambda url: None
) -> Manifest:
    """Fill a data directory that has no database. It gets one only if the whole backup went in.

    `prepare` is given the database's URL before any server can use it.
    """
    archive, manifest = _open(file)
    with archive, locked(data_dir, wait_s=0), os_error_as(f"Cannot restore into {data_dir}"):
        keys = {data_dir / name: archive.read(name) for name in manifest.keys}
        _refuse_to_overwrite(data_dir, keys)
        draft = data_dir / RESTORING
        try:
            # The Postgres of a restore that was killed holds this lock until it has shut down.
            with locked(draft, wait_s=60):
                shutil.rmtree(draft / "data", ignore_errors=True)
            _load(archive, manifest, Postgres(draft), prepare)
            for path, content in keys.items():
                write_private(path, content)
            # A first start that failed may have left this directory without a cluster in it.
            shutil.rmtree(data_dir / "postgres", ignore_errors=True)
            draft.rename(data_dir / "postgres")
            sync_directory(data_dir)
        except (UserError, OSError, psycopg.Error) as error:
            # An interruption leaves the draft, which keeps a server from starting with an empty database.
            full = "No space left" in str(error) or shutil.disk_usage(data_dir).free < ROOM_FOR_A_CLUSTER
            shutil.rmtree(draft, ignore_errors=True)
            if full:
                raise UserError(f"The disk that holds {data_dir} is full, so nothing was restored") from None
            raise
    return manifest


def _open(file: Path) -> tuple[zipfile.ZipFile, Manifest]:
    """Check every byte that a restore will use before anything is written."""
    with os_error_as(f"Cannot read {file}"):
        file.open("rb").close()
    try:
        archive = zipfile.ZipFile(file)
        fields = msgspec.json.decode(archive.read(MANIFEST), type=dict[str, object])
        if (found := fields["format"]) != FORMAT:
            raise UserError(f"{file} has the format {found!r}, and this Kingas reads {FORMAT!r}")
        manifest = msgspec.convert(fields, Manifest)
        for name in (DUMP, *manifest.keys):
            with archive.open(name) as member:
                while member.read(2**20):
                    pass
    except (*DAMAGE, msgspec.DecodeError) as error:
        cause = error.args[-1] if error.args else "it ends too soon"
        raise UserError(f"{file} is damaged, or is not a Kingas backup: {cause}") from None
    return archive, manifest


def _refuse_to_overwrite(data_dir: Path, keys: dict[Path, bytes]) -> None:
    advice = "restore into a new directory, or move this one away first"
    if (data_dir / "postgres/data").exists():
        raise UserError(f"{data_dir} already holds a database: {advice}")
    for path, content in keys.items():
        if path.exists() and path.read_bytes() != content:
            raise UserError(f"{path} is not the backup's key: {advice}")


def _load(
    archive: zipfile.ZipFile, manifest: Manifest, postgres: Postgres, prepare: Callable[[str], object]
) -> None:
    # A dump goes into its own version of Postgres or a later one.
    postgres.version = version = max(manifest.postgres, major_version(postgres_programs() / "postgres"))
    command = ["pg_restore", "--single-transaction", "--no-owner", "--no-privileges"]
    with postgres, archive.open(DUMP) as dump:
        _run_tool(command, version, postgres.url, dump)
        with psycopg.connect(postgres.url, autocommit=True) as connection:
            connection.execute("ANALYZE")
        prepare(postgres.url)


def _run_tool(command: list[str], version: int, url: str, dump: IO[bytes]) -> None:
    """Run pg_dump, whose output is written to `dump`, or pg_restore, whose input is read from it."""
    # Every user of the machine can read a command line, so the password is not on it.
    address = {key: str(value) for key, value in conninfo_to_dict(url).items()}
    environment = child_environment() | {"PGPASSWORD": address.pop("password")}
    name, pipe = command[0], subprocess.PIPE
    command = [str(postgres_programs(version) / name), *command[1:], f"--dbname={make_conninfo(**address)}"]
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, env=environment) as process:
            assert process.stdin is not None and process.stdout is not None
            source, target = (process.stdout, dump) if name == "pg_dump" else (dump, process.stdin)
            try:
                with suppress(BrokenPipeError):
                    shutil.copyfileobj(source, target)
                process.communicate()
            finally:
                # After a signal or a full disk the tool may still be waiting for a lock.
                process.kill()
        if process.returncode != 0:
            errors.seek(0)
            raise UserError(errors.readline().decode(errors="replace").strip() or f"{name} was stopped")
