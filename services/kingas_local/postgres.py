"""The embedded Postgres: one cluster, whose superuser and database are both named kingas."""

import os
import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path

import psycopg

from kingas_domain.errors import UserError, os_error_as
from kingas_local.binaries import postgres_programs
from kingas_local.data_dir import sync_directory, write_private
from kingas_local.server import HOST, StoreProcess
from kingas_store.memory import memory_mb

SETTINGS = {
    "listen_addresses": HOST,
    # No Unix socket: a long data directory would make its path too long, which is fatal.
    "unix_socket_directories": "",
    "max_connections": 200,
    "fsync": "on",
    "synchronous_commit": "on",
    "max_wal_size": "2GB",
    "checkpoint_timeout": "15min",
    "random_page_cost": 1.1,
    "jit": "off",
    # systemd's RemoveIPC would delete the usual POSIX segments from under a running Postgres.
    "dynamic_shared_memory_type": "mmap",
    "timezone": "UTC",
    # A failed statement, or the detail of its error, could hold hidden cards.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


class Postgres(StoreProcess):
    """Its directory holds the cluster in `data`, and the superuser's `password`."""

    name = "Postgres"
    # The major version of a new cluster; by default the machine's newest.
    version: int | None = None
    _password = ""

    @property
    def url(self) -> str:
        return self.url_of("kingas")

    def url_of(self, database: str) -> str:
        return f"postgresql://kingas:{self._password}@{HOST}:{self.port}/{database}"

    def _prepare(self, inside: Path) -> Sequence[str | Path]:
        drop_libpq_variables()
        if (self.directory / "data").exists():
            programs = postgres_programs(cluster_version(self.directory))
        else:
            programs = postgres_programs(self.version)
            self._create(programs, inside)
        self._password = _read(self.directory / "password")
        settings = SETTINGS | _memory_settings() | self.settings | {"port": self.port}
        options = [f"--{name}={value}" for name, value in settings.items()]
        return [programs / "postgres", "-D", inside / "data", *options]

    def _create(self, programs: Path, inside: Path) -> None:
        """Build the cluster aside, so that a first start cut short leaves no half of one."""
        shutil.rmtree(self.directory / "draft", ignore_errors=True)
        write_private(self.directory / "password", secrets.token_hex(24).encode())
        self._run(
            [
                programs / "initdb",
                f"--pgdata={inside / 'draft'}",
                f"--pwfile={inside / 'password'}",
                "--username=kingas",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--data-checksums",
            ]
        )
        (self.directory / "draft").rename(self.directory / "data")
        sync_directory(self.directory)

    def _answers(self) -> bool:
        try:
            with psycopg.connect(self.url_of("postgres"), autocommit=True, connect_timeout=2) as connection:
                if not connection.execute("SELECT FROM pg_database WHERE datname = 'kingas'").rowcount:
                    connection.execute("CREATE DATABASE kingas")
        except psycopg.OperationalError as error:
            if "password authentication failed" in str(error):
                raise UserError(f"The embedded Postgres refuses {self.directory / 'password'}") from None
            if error.sqlstate == psycopg.errors.DiskFull.sqlstate:
                raise UserError(f"The disk that holds {self.directory} is full") from None
            return False
        return True


def _memory_settings() -> dict[str, str]:
    """A small machine leans on the kernel's page cache, which gives way when a process needs the memory."""
    buffers_mb = min(256, memory_mb() // 16)
    return {"shared_buffers": f"{buffers_mb}MB", "maintenance_work_mem": f"{buffers_mb // 4}MB"}


def drop_libpq_variables() -> None:
    """Remove PG* from this process's environment. They describe some other Postgres than the embedded one.

    libpq applies them to every connection, and a URL cannot override them all.
    """
    for name in [name for name in os.environ if name.startswith("PG")]:
        del os.environ[name]


def cluster_version(directory: Path) -> int:
    """The major version of Postgres that made the cluster. No other version can open it."""
    path = directory / "data/PG_VERSION"
    if not (version := _read(path)).isdecimal():
        raise UserError(f"{path} names no version of Postgres that Kingas runs on")
    return int(version)


def _read(path: Path) -> str:
    with os_error_as(f"Cannot read {path}"):
        return path.read_text(errors="replace").strip()
