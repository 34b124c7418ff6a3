"""Finds and connects to the stores, and explains a failure in one line."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psycopg
import redis

from kingas_domain.errors import UserError
from kingas_local import existing_stores
from kingas_local.data_dir import data_directory
from kingas_migrations.apply import MigrationError
from kingas_server.core.settings import read_settings
from kingas_server.monitoring.logs import describe
from kingas_store.database import connect_options
from kingas_tools.hosting.upgrade import upgrade


@contextmanager
def explaining_postgres() -> Iterator[None]:
    try:
        yield
    except MigrationError as error:
        raise UserError(str(error)) from None
    except psycopg.Error as error:
        raise UserError(f"Cannot use Postgres (KINGAS_DATABASE_URL): {describe(error)}") from None


@contextmanager
def connected(url: str) -> Iterator[psycopg.Connection[Any]]:
    with explaining_postgres(), psycopg.connect(**connect_options(url)) as connection:
        yield connection


def check_redis(url: str) -> None:
    try:
        with redis.Redis.from_url(url, socket_timeout=3, socket_connect_timeout=3) as client:
            client.ping()
    except (redis.RedisError, OSError, TypeError, ValueError) as error:
        raise UserError(f"Cannot use Redis (KINGAS_REDIS_URL): {describe(error)}") from None


@contextmanager
def operators_database(data_dir: Path | None) -> Iterator[tuple[str, list[str]]]:
    """The URL for an operator's command, and the migrations that it took to bring that database up to date.

    It is the setting, or else the embedded Postgres, running or not.
    """
    with ExitStack() as stack:
        embedded = None
        if not (url := read_settings().database_url):
            embedded = data_directory(data_dir)
            url = stack.enter_context(existing_stores(embedded)).database_url or ""
        with connected(url) as connection:
            applied = upgrade(connection, embedded)
        yield url, applied
