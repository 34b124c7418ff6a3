"""Installs a conda-forge package once, into a cache that all of a user's data directories share."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from kingas_domain.errors import UserError, os_error_as

INSTALLER = Path(__file__).with_name("conda_installer.py")


def cache_dir() -> Path:
    # Root's servers run as another user, who cannot enter root's home.
    if os.geteuid() == 0:
        return Path("/var/cache/kingas")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kingas"


def installed(spec: str) -> Path:
    """The prefix that holds a package such as `redis-server 8.*`, with its programs in `bin`."""
    prefix = cache_dir() / re.sub(r"[^a-z0-9]+", "-", spec).strip("-")
    complete = prefix / ".complete"
    if complete.exists():
        return prefix
    with os_error_as(f"Cannot install {spec} into {prefix}"):
        if not prefix.parent.exists():
            prefix.parent.mkdir(parents=True, exist_ok=True)
            prefix.parent.chmod(0o755)
        with (prefix.parent / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                _install(spec, prefix, lock.fileno())
                complete.touch()
    return prefix


def _install(spec: str, prefix: Path, lock: int) -> None:
    print(f"Installing {spec} from conda-forge into {prefix}", file=sys.stderr, flush=True)
    shutil.rmtree(prefix, ignore_errors=True)
    # A process of its own keeps rattler's threads and memory out of the server.
    result = subprocess.run(
        [sys.executable, "-P", INSTALLER, spec, prefix, prefix.parent / "downloads"],
        capture_output=True,
        text=True,
        umask=0o022,
        pass_fds=[lock],
    )
    if result.returncode != 0:
        cause = (result.stderr.strip().splitlines() or ["the installer was stopped"])[-1]
        raise UserError(f"Installing {spec} from conda-forge failed: {cause}")
