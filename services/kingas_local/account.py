"""The user that the embedded servers run as: Postgres refuses to be root, and Redis should not be."""

import os
import pwd
from dataclasses import dataclass
from pathlib import Path

from kingas_domain.errors import UserError


@dataclass(frozen=True)
class SystemUser:
    uid: int
    gid: int

    def take(self, directory: Path) -> None:
        """Become the owner of whatever root made in a directory, or copied into it."""
        # The walk uses descriptors, so that a symlink planted by the account cannot lead root elsewhere.
        for _, _, files, parent in os.fwalk(directory.resolve()):
            for name in [".", *files]:
                if os.lstat(name, dir_fd=parent).st_uid == 0:
                    os.chown(name, self.uid, self.gid, dir_fd=parent, follow_symlinks=False)


def unprivileged(directory: Path | None = None) -> SystemUser | None:
    """The account that root runs a server as, preferably its directory's owner. None unless we are root."""
    if os.geteuid() != 0:
        return None
    if directory is not None and (found := directory.stat()).st_uid != 0:
        return SystemUser(found.st_uid, found.st_gid)
    for name in ("postgres", "nobody"):
        try:
            user = pwd.getpwnam(name)
        except KeyError:
            continue
        return SystemUser(user.pw_uid, user.pw_gid)
    raise UserError("Postgres cannot run as root, and there is no user named postgres or nobody to run it")


def path_for(account: SystemUser | None, directory: Path, descriptor: int) -> Path:
    """The name by which a child that inherits `descriptor` reaches the directory.

    Root's directories are often closed to other users. Linux lets a process enter a directory that it holds
    open whatever lies above it, so the child gets this one directory and no permission is loosened.
    """
    if account is None:
        return directory
    if Path("/proc/self/fd").is_dir():
        return Path(f"/proc/self/fd/{descriptor}")
    for parent in directory.parents:
        if not (found := parent.stat()).st_mode & 0o001 and found.st_uid != account.uid:
            raise UserError(f"The stores do not run as root and cannot enter {parent}: run as another user")
    return directory
