"""The data directory: its default place, its lock, and durable writes to its files."""

import fcntl
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from kingas_domain.errors import UserError, os_error_as


class InUseError(UserError):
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
    with os_error_as(f"Cannot use the directory {directory}"):
        # If it is a file, opening it gives the better message.
        with suppress(FileExistsError):
            directory.mkdir(mode=0o700, parents=True)
        descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
    try:
        deadline = time.monotonic() + wait_s
        while not _try_lock(descriptor):
            if time.monotonic() >= deadline:
                raise InUseError(f"The directory {directory} is in use by another Kingas process")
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


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, which replaces `path` once it is complete and on disk."""
    # SIGKILL would leave the draft behind, and it may hold secrets, so its name is not a hidden one.
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
        sync_directory(path.parent)
    finally:
        Path(draft).unlink(missing_ok=True)


def write_private(path: Path, content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)


def sync_directory(directory: Path) -> None:
    """Make a rename within the directory survive a power cut."""
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
