"""Installs conda-forge's packages into a cache that all of a user's data directories share.

An update goes into a new prefix beside the old one, which is deleted once no process uses it.
"""

import fcntl
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kingas_domain.errors import UserError, os_error_as

INSTALLER = Path(__file__).with_name("conda_installer.py")
# The prefixes that this process uses, each with its package.
_in_use: dict[Path, str] = {}


def cache_dir() -> Path:
    # Root's servers run as another user, who cannot enter root's home.
    if os.geteuid() == 0:
        return Path("/var/cache/kingas")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kingas"


def installed(spec: str) -> Path:
    """The prefix that holds a package such as `redis-server 8.*`, with its programs in `bin`."""
    if not (found := _prefixes(spec)):
        with _installing(spec) as lock:
            if not _prefixes(spec):
                print(f"Installing {spec} from conda-forge into {_first(spec)}", file=sys.stderr, flush=True)
                _install(spec, _first(spec), lock)
        found = _prefixes(spec)
    if (prefix := found[-1]) not in _in_use:
        # The descriptor stays open, and the lock held, until this process ends.
        fcntl.flock(os.open(prefix / ".complete", os.O_RDONLY), fcntl.LOCK_SH)
        _in_use[prefix] = spec
    return prefix


def update() -> None:
    """Fetch newer releases of the packages that this process uses. The next process to ask gets them."""
    for spec in set(_in_use.values()):
        with _installing(spec) as lock:
            current = _prefixes(spec)[-1]
            _install(spec, Path(f"{_first(spec)}@{time.time_ns()}"), lock, current)
            for old in _prefixes(spec)[:-1]:
                with suppress(BlockingIOError), (old / ".complete").open() as mark:
                    fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(old)


def outdated() -> list[str]:
    """The packages of which this process uses an older release than the cache has."""
    return sorted(
        spec.split()[0] for prefix, spec in list(_in_use.items()) if [prefix] != _prefixes(spec)[-1:]
    )


def _first(spec: str) -> Path:
    return cache_dir() / re.sub(r"[^a-z0-9]+", "-", spec).strip("-")


def _prefixes(spec: str) -> list[Path]:
    """The complete ones, oldest first."""
    first = _first(spec)
    return [
        it for it in (first, *sorted(first.parent.glob(f"{first.name}@*"))) if (it / ".complete").exists()
    ]


@contextmanager
def _installing(spec: str) -> Iterator[int]:
    with os_error_as(f"Cannot install {spec} into {(cache := cache_dir())}"):
        if not cache.exists():
            cache.mkdir(parents=True, exist_ok=True)
            cache.chmod(0o755)
        with (cache / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            for unfinished in set(cache.glob(f"{_first(spec).name}@*")) - set(_prefixes(spec)):
                shutil.rmtree(unfinished)
            yield lock.fileno()


def _install(spec: str, prefix: Path, lock: int, *current: Path) -> None:
    shutil.rmtree(prefix, ignore_errors=True)
    # A process of its own keeps rattler's threads and memory out of the server.
    result = subprocess.run(
        [sys.executable, "-P", INSTALLER, spec, prefix, prefix.parent / "downloads", *current],
        capture_output=True,
        text=True,
        umask=0o022,
        pass_fds=[lock],
    )
    if result.returncode != 0:
        cause = (result.stderr.strip().splitlines() or ["the installer was stopped"])[-1]
        raise UserError(f"Installing {spec} from conda-forge failed: {cause}")
    if prefix.exists():
        (prefix / ".complete").touch()
        (prefix / ".complete").chmod(0o644)
