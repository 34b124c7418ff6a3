"""The stores of one data directory: started under its lock, or found already running."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec

from kingas_domain.errors import UserError, os_error_as
from kingas_local.data_dir import InUseError, locked, write_private
from kingas_local.postgres import Postgres, drop_libpq_variables
from kingas_local.redis import Redis

# Tells other commands where the running stores are.
ADDRESSES = "running.json"
# A restore builds its cluster here, so this is left behind if the restore is killed.
RESTORING = "restoring"
# A killed process keeps its lock for the moment that it takes to die.
LOCK_WAIT_S = 2


class Stores(msgspec.Struct, frozen=True):
    database_url: str | None
    redis_url: str | None


@contextmanager
def embedded_stores(data_dir: Path, *, postgres: bool = True, redis: bool = True) -> Iterator[Stores]:
    """Create and lock the data directory, and run the stores asked for until the block ends."""
    with ExitStack() as stack:
        stack.enter_context(locked(data_dir, wait_s=LOCK_WAIT_S))
        addresses = data_dir / ADDRESSES
        with os_error_as(f"Cannot write to the data directory {data_dir}"):
            if postgres:
                _refuse_an_interrupted_restore(data_dir)
            addresses.unlink(missing_ok=True)
            stores = Stores(
                stack.enter_context(Postgres(data_dir / "postgres").supervised()) if postgres else None,
                stack.enter_context(Redis(data_dir / "redis").supervised()) if redis else None,
            )
            if postgres or redis:
                write_private(addresses, msgspec.json.encode(stores))
                stack.callback(addresses.unlink, missing_ok=True)
        yield stores


@contextmanager
def existing_stores(data_dir: Path, *, redis: bool = False) -> Iterator[Stores]:
    """The stores of the server that runs in this directory. If none does, they are started for the block."""
    with os_error_as(f"Cannot use the directory {data_dir}"):
        if not (data_dir / "postgres/data").exists():
            _refuse_an_interrupted_restore(data_dir)
            raise UserError(f"There is no embedded database in {data_dir}")
    with ExitStack() as stack:
        try:
            with locked(data_dir, wait_s=0):
                pass
        except InUseError:
            drop_libpq_variables()
            stores = _running(data_dir)
        else:
            stores = stack.enter_context(embedded_stores(data_dir, redis=redis))
        yield stores


def _refuse_an_interrupted_restore(data_dir: Path) -> None:
    if (data_dir / RESTORING).exists() and not (data_dir / "postgres/data").exists():
        raise UserError(
            f"A restore into {data_dir} has not finished. Run `kingas restore` again, "
            f"or delete {data_dir / RESTORING} to start with an empty database"
        )


def _running(data_dir: Path) -> Stores:
    try:
        stores = msgspec.json.decode((data_dir / ADDRESSES).read_bytes(), type=Stores)
    except (OSError, msgspec.DecodeError):
        stores = Stores(None, None)
    if stores.database_url is None:
        raise InUseError(
            f"The directory {data_dir} is in use by a Kingas process whose Postgres is not running"
        )
    return stores
