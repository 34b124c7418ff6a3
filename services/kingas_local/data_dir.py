"""Where a data directory lies, and the lock that gives it one user at a time."""

import fcntl
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kingas_domain.errors import UserError


class InUse(UserError):
    """Another process holds a directory's lock."""


def default_data_dir() -> Path:
    if os.geteuid() == 0:
        return Path("/var/lib/kingas")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "kingas"


def data_directory(option: Path | None) -> Path:
    """The directory named by --data-dir, or else by KINGAS_DATA_DIR, or else the default."""
    named = option or os.environ.get("KINGAS_DATA_DIR", "").strip()
    return Path(named or default_data_dir()).expanduser().absolute()


@contextmanager
def scratch_data_dir() -> Iterator[Path]:
    """A data directory that is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="kingas-") as path:
        yield Path(path)


@contextmanager
def locked(directory: Path, *, wait_s: float) -> Iterator[int]:
    """Create and lock a directory. The lock lasts while any process has the yielded descriptor open."""
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
    except FileExistsError:
        raise UserError(f"Cannot use {directory}: it is not a directory") from None
    except OSError as error:
        raise UserError(f"Cannot use the directory {directory}: {error.strerror}") from None
    try:
        deadline = time.monotonic() + wait_s
        while not _try_lock(descriptor):
            if time.monotonic() >= deadline:
                raise InUse(f"The directory {directory} is in use by another Kingas process")
            time.sleep(0.02)
        yield descriptor
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def write_private(path: Path, content: bytes) -> None:
    """Replace a file, durably and all at once, with one that only its owner can read."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    with os.fdopen(descriptor, "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(descriptor)
    Path(draft).replace(path)
    sync_directory(path.parent)


def sync_directory(directory: Path) -> None:
    """Make a rename within the directory survive a power cut."""
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
