"""Finds Postgres, Redis, Caddy and restic: the machine's own if they will do, else conda-forge's."""

import os
import re
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from kingas_domain.errors import UserError
from kingas_local.account import unprivileged
from kingas_local.conda import installed

# The relay needs idle_session_timeout.
OLDEST_POSTGRES = 14
DEFAULT_POSTGRES = 17
OLDEST_REDIS = 7
# Caddy must take open sockets, and restic must run the command whose output it saves.
OLDEST_CADDY, OLDEST_RESTIC = (2, 10), (0, 18)
# Debian, Red Hat and Homebrew keep Postgres off PATH.
POSTGRES_HOMES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
)


@cache
def postgres_programs(version: int | None = None) -> Path:
    """The directory of `postgres` and its tools: of that major version, or else the machine's newest."""
    if version is not None and version < OLDEST_POSTGRES:
        raise UserError(f"The data was made by Postgres {version}; Kingas needs {OLDEST_POSTGRES} or later")
    homes = [program.resolve().parent for program in _on_path("postgres")]
    homes += [home for pattern in POSTGRES_HOMES for home in Path("/").glob(pattern)]
    found = {
        major: home
        for home in reversed(homes)
        if all((home / tool).exists() for tool in ("initdb", "pg_dump", "pg_restore"))
        and (major := major_version(home / "postgres")) >= OLDEST_POSTGRES
    }
    wanted = version or max(found, default=DEFAULT_POSTGRES)
    if wanted in found:
        return found[wanted]
    try:
        return installed(f"postgresql {wanted}.*") / "bin"
    except UserError as error:
        need = "The data was made by" if version else "Kingas needs"
        raise UserError(f"{need} Postgres {wanted}, which this machine does not have. {error}") from None


@cache
def redis_program() -> Path:
    for program in (*_on_path("redis-server"), *_on_path("valkey-server")):
        if major_version(program) >= OLDEST_REDIS:
            return program
    try:
        return installed("redis-server 8.*") / "bin/redis-server"
    except UserError as error:
        raise UserError(f"This machine has no Redis {OLDEST_REDIS} or later. {error}") from None


@cache
def caddy_program() -> Path:
    return _new_enough("caddy", OLDEST_CADDY)


@cache
def restic_program() -> Path:
    return _new_enough("restic", OLDEST_RESTIC)


def _new_enough(name: str, oldest: tuple[int, int]) -> Path:
    for program in _on_path(name):
        found = re.search(r"(\d+)\.(\d+)", _says(program, "version"))
        if found and (int(found[1]), int(found[2])) >= oldest:
            return program
    try:
        return installed(f"{name} {oldest[0]}.*") / "bin" / name
    except UserError as error:
        raise UserError(f"This machine has no {name} {oldest[0]}.{oldest[1]} or later. {error}") from None


def _on_path(name: str) -> Iterator[Path]:
    return (
        path for folder in os.get_exec_path() if os.access(path := Path(folder, name).absolute(), os.X_OK)
    )


def major_version(program: Path) -> int:
    """The program's major version, or 0 if the servers' user cannot run it, as in root's home."""
    match = re.search(r"(?:\) |v=)(\d+)", _says(program, "--version"))
    return int(match[1]) if match else 0


def _says(program: Path, argument: str) -> str:
    account = unprivileged()
    try:
        return subprocess.run(
            [program, argument],
            capture_output=True,
            text=True,
            cwd="/",
            user=account.uid if account else None,
            group=account.gid if account else None,
            extra_groups=[] if account else None,
        ).stdout
    except OSError:
        return ""
