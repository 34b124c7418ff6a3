"""A restic repository of backups. Each snapshot is one file, as `kingas backup` writes it."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

import msgspec

from kingas_domain.errors import UserError
from kingas_local import backup_stream
from kingas_local.binaries import restic_program

FILE = "kingas.zip"
KEEP = ("--keep-last=3", "--keep-hourly=24", "--keep-daily=30", "--keep-monthly=12")
# restic tries a failing backend again for a quarter of an hour.
LOOK_S, WORK_S = 60, 6 * 3600
_OURS = ("--host=kingas", f"--path=/{FILE}")
_NO_REPOSITORY, _WRONG_PASSWORD = 10, 12


class NoRepositoryError(UserError):
    pass


class WrongPasswordError(UserError):
    pass


class Snapshot(msgspec.Struct, frozen=True):
    """Its one tag is the public signing key of the server that made it."""

    id: str
    time: datetime
    tags: list[str] = []


@dataclass
class Repository:
    location: str = field(repr=False)
    password: str = field(repr=False)
    _running: subprocess.Popen[bytes] | None = None

    def __str__(self) -> str:
        return re.sub(r"(://[^:/@]*):[^/]*@", r"\1@", self.location)

    @property
    def directory(self) -> Path | None:
        """Where it is, if it is a path."""
        path = self.location.removeprefix("local:")
        return None if re.match("[a-z0-9]+:", path) else Path(path).absolute()

    def is_beside(self, data_dir: Path) -> bool:
        """Whether it would be lost with this machine. A file system of another machine's is not."""
        if not (directory := self.directory):
            address = self.location.partition(":")[2]
            with suppress(ValueError):
                host = urlsplit(address if "//" in address else f"//{address.partition(':')[0]}").hostname
                return bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1", host or ""))
            return False
        device = next(it for it in (directory, *directory.parents) if it.exists()).stat().st_dev
        return device == data_dir.stat().st_dev or not _is_remote(device)

    def snapshots(self) -> list[Snapshot]:
        """Oldest first."""
        listed = self._run("snapshots", "--json", "--no-lock", *_OURS, seconds=LOOK_S)
        return sorted(msgspec.json.decode(listed, type=list[Snapshot]), key=lambda it: it.time)

    def create(self) -> None:
        self._run("init", seconds=LOOK_S)

    def save(self, tag: str, source: Mapping[str, str]) -> None:
        """`source` is `backup_stream`'s environment. restic keeps no snapshot if that program fails."""
        self._run("unlock")
        stream = ("--stdin-from-command", "--", sys.executable, "-P", "-m", backup_stream.__name__)
        self._run("backup", "--host=kingas", f"--tag={tag}", f"--stdin-filename={FILE}", *stream, more=source)

    def thin(self, *, prune: bool) -> None:
        """Only pruning frees the space, and it costs much more."""
        self._run("forget", *_OURS, *KEEP, *(["--prune"] if prune else []))

    def fetch(self, snapshot: str, file: IO[bytes]) -> None:
        self._run("dump", "--no-lock", snapshot, f"/{FILE}", output=file)

    def interrupt(self) -> None:
        """From another thread. restic then removes its lock."""
        if process := self._running:
            _signal(process, signal.SIGINT)

    def _run(
        self,
        *arguments: str,
        seconds: int = WORK_S,
        more: Mapping[str, str] = {},
        output: IO[bytes] | None = None,
    ) -> bytes:
        # What a backend needs, such as AWS_ACCESS_KEY_ID, is passed on.
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("KINGAS_", "RESTIC_"))
        }
        environment |= {"RESTIC_REPOSITORY": self.location, "RESTIC_PASSWORD": self.password, **more}
        # It runs beside live tables, perhaps on a machine of 512 MB.
        environment |= {"GOGC": "20", "GOMAXPROCS": "1"}
        with (
            tempfile.TemporaryFile() as said,
            subprocess.Popen(
                [restic_program(), "--quiet", "--no-cache", "--retry-lock=5m", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output or said,
                stderr=subprocess.PIPE,
                env=environment,
                start_new_session=True,
            ) as process,
        ):
            complaints = self._follow(process, seconds)
            said.seek(0)
            if process.returncode == 0:
                return said.read()
        # The first line says what a backend or pg_dump met, and the last what restic made of it.
        cause = " ".join(dict.fromkeys(complaints[:1] + complaints[-1:])).replace(self.location, str(self))
        if process.returncode == _NO_REPOSITORY or "bucket does not exist" in cause:
            raise NoRepositoryError(f"There is no restic repository at {self}")
        if process.returncode == _WRONG_PASSWORD:
            raise WrongPasswordError(f"The password does not open the repository {self}")
        raise UserError(f"restic could not use {self}: {cause[:500] or 'it got no answer, or was stopped'}")

    def _follow(self, process: subprocess.Popen[bytes], seconds: int) -> list[str]:
        """Wait for restic's end, and give its complaints. A mere look ends at the first that it would try again."""
        assert process.stderr is not None
        self._running, overdue = process, threading.Timer(seconds, _signal, [process])
        complaints: list[str] = []
        overdue.daemon = True
        overdue.start()
        try:
            for line in process.stderr:
                complaint, retries = re.subn(
                    r" returned error, retrying after \S+:", ":", line.decode(errors="replace")
                )
                complaints += filter(None, [complaint.strip()])
                if retries and seconds == LOOK_S:
                    _signal(process)
            process.wait()
        finally:
            overdue.cancel()
            self._running = None
            _signal(process)
        return complaints


def _signal(process: subprocess.Popen[bytes], number: int = signal.SIGKILL) -> None:
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, number)


def _is_remote(device: int) -> bool:
    with suppress(OSError):
        for mount in Path("/proc/self/mountinfo").read_text(errors="replace").splitlines():
            if mount.split()[2] == f"{os.major(device)}:{os.minor(device)}":
                return mount.partition(" - ")[2].startswith(
                    ("nfs", "cifs", "smb", "ceph", "fuse.sshfs", "fuse.rclone")
                )
    return False
