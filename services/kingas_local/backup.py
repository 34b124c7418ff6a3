"""A data directory's database and keys as one file, and back.

The file is a ZIP of `manifest.json`, `database.dump` (pg_dump's custom format) and the key files.
"""

import os
import shutil
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Literal

import msgspec
import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from kingas_domain.errors import UserError
from kingas_local.binaries import major_version, postgres_programs
from kingas_local.data_dir import locked, sync_directory, write_private
from kingas_local.postgres import Postgres, cluster_version
from kingas_local.server import child_environment
from kingas_local.stores import existing_stores

FORMAT = "kingas-backup/1"
MANIFEST = "manifest.json"
DUMP = "database.dump"
KeyFile = Literal["admin.key", "signing.key"]
KEY_FILES: tuple[KeyFile, ...] = ("admin.key", "signing.key")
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
    try:
        with _appearing_whole(file) as draft, existing_stores(data_dir) as stores:
            assert stores.database_url is not None
            keys = [name for name in KEY_FILES if (data_dir / name).exists()]
            now = datetime.now(UTC).replace(microsecond=0)
            manifest = Manifest(FORMAT, now, cluster_version(data_dir / "postgres"), keys)
            with zipfile.ZipFile(draft, "w") as archive:
                archive.writestr(MANIFEST, msgspec.json.encode(manifest))
                for name in keys:
                    archive.writestr(name, (data_dir / name).read_bytes())
                with (
                    archive.open(DUMP, "w", force_zip64=True) as dump,
                    _tool("pg_dump", manifest.postgres, stores.database_url, "--format=custom") as (
                        _,
                        output,
                    ),
                ):
                    shutil.copyfileobj(output, dump)
    except OSError as error:
        raise UserError(f"Cannot write the backup {file}: {error.strerror}") from None
    return manifest


def restore_backup(file: Path, data_dir: Path) -> Manifest:
    """Fill a data directory that has no database. It gets one only if the whole backup went in."""
    archive, manifest = _open(file)
    with archive, locked(data_dir, wait_s=0):
        keys = {data_dir / name: archive.read(name) for name in manifest.keys}
        draft = data_dir / "restoring"
        try:
            _refuse_to_overwrite(data_dir, keys)
            shutil.rmtree(draft, ignore_errors=True)
            _load(archive, manifest, Postgres(draft))
            for path, content in keys.items():
                write_private(path, content)
            # What is left of a first start that failed.
            shutil.rmtree(data_dir / "postgres", ignore_errors=True)
            draft.rename(data_dir / "postgres")
            sync_directory(data_dir)
        except OSError as error:
            raise UserError(f"Cannot restore into {data_dir}: {error.strerror}") from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return manifest


def _open(file: Path) -> tuple[zipfile.ZipFile, Manifest]:
    """Check every byte that a restore will use before anything is written."""
    try:
        file.open("rb").close()
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}") from None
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


def _load(archive: zipfile.ZipFile, manifest: Manifest, postgres: Postgres) -> None:
    # A dump goes into its own version of Postgres or a later one.
    postgres.version = version = max(manifest.postgres, major_version(postgres_programs() / "postgres"))
    options = ("--single-transaction", "--no-owner", "--no-privileges")
    with postgres, archive.open(DUMP) as dump:
        with _tool("pg_restore", version, postgres.url, *options) as (input_, _), suppress(BrokenPipeError):
            shutil.copyfileobj(dump, input_)
        with psycopg.connect(postgres.url, autocommit=True) as connection:
            connection.execute("ANALYZE")


@contextmanager
def _tool(name: str, version: int, url: str, *options: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Run one of Postgres's tools on a database, yielding its standard input and output."""
    # Every user of the machine can read a command line, so the password is not on it.
    address = {key: str(value) for key, value in conninfo_to_dict(url).items()}
    environment = child_environment() | {"PGPASSWORD": address.pop("password")}
    command = [str(postgres_programs(version) / name), *options, f"--dbname={make_conninfo(**address)}"]
    pipe = subprocess.PIPE
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, env=environment) as process:
            assert process.stdin is not None and process.stdout is not None
            yield process.stdin, process.stdout
            process.communicate()
        if process.returncode != 0:
            errors.seek(0)
            raise UserError(errors.readline().decode(errors="replace").strip() or f"{name} was stopped")


@contextmanager
def _appearing_whole(file: Path) -> Iterator[IO[bytes]]:
    """A draft that takes the file's name only when it is complete and on disk."""
    descriptor, name = tempfile.mkstemp(dir=file.parent, prefix=".kingas-backup-")
    try:
        with os.fdopen(descriptor, "wb") as draft:
            yield draft
            draft.flush()
            os.fsync(descriptor)
        Path(name).rename(file)
        sync_directory(file.parent)
    finally:
        Path(name).unlink(missing_ok=True)
