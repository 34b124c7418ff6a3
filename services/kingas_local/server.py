"""What the embedded servers share: a directory, a loopback port and a watched process."""

import json
import logging
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ClassVar, Self

from kingas_domain.errors import UserError
from kingas_local import watchdog
from kingas_local.account import path_for, unprivileged
from kingas_local.data_dir import locked

log = logging.getLogger("kingas.embedded")

HOST = "127.0.0.1"
# These ports are below the ephemeral range, so that no outgoing connection takes one during a restart.
PORTS = range(15_000, 30_000)
START_TIMEOUT_S = 300
LOG_LIMIT_BYTES = 10 * 2**20
CAUSE = re.compile(r"fatal|panic|error|could not|failed", re.IGNORECASE)
# These lines name no cause: Redis's banner, and Postgres's answer to a connection that came too early.
NOISE = re.compile(r"\*\*\*|the database system is")


def free_port() -> int:
    while True:
        port = secrets.choice(PORTS)
        with socket.socket() as probe, suppress(OSError):
            probe.bind((HOST, port))
            return port


class StoreProcess(ABC):
    """A server that keeps its files in `directory`. `settings` override its own, at each start."""

    name: ClassVar[str]

    def __init__(self, directory: Path, settings: Mapping[str, object] | None = None) -> None:
        self.directory = directory.absolute()
        self.settings = dict(settings or {})
        self.port = free_port()
        self.log = self.directory / "server.log"
        self.pid = 0
        # What the program gets beside its directory: open descriptors, and variables.
        self.handed_over: list[int] = []
        self.environment: dict[str, str] = {}
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._descriptor = -1
        self._log_start = 0

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def _prepare(self, inside: Path) -> Sequence[str | Path]:
        """Make the server's files and give its command. `inside` is the directory as the server sees it."""

    @abstractmethod
    def _answers(self) -> bool: ...

    @property
    def running(self) -> bool:
        return self._watchdog is not None and self._watchdog.poll() is None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Start, or start again on the same port, and return once the server answers."""
        self.stop()
        try:
            # Every process of a server inherits this lock, so taking it waits until an earlier run has ended.
            with locked(self.directory, wait_s=3 * watchdog.PATIENCE_S) as self._descriptor:
                inside = path_for(unprivileged(self.directory), self.directory, self._descriptor)
                process = self._spawn(self._prepare(inside))
            self._await_answer(process)
        except BaseException as error:
            self.stop()
            if isinstance(error, OSError):
                raise UserError(f"Cannot start {self.name} in {self.directory}: {error.strerror}") from None
            raise

    @contextmanager
    def supervised(self) -> Iterator[str]:
        """Run the server for the block, and restart it if it dies. Yields its URL, which never changes."""
        ending = threading.Event()

        def supervise() -> None:
            while not ending.wait(1):
                if not self.running:
                    log.error("The embedded %s has ended, and is started again", self.name)
                    try:
                        self.start()
                    except UserError as error:
                        log.error("%s", error)

        with self:
            (supervisor := threading.Thread(target=supervise, daemon=True)).start()
            try:
                yield self.url
            finally:
                ending.set()
                supervisor.join()

    def stop(self) -> None:
        """Shut down cleanly. Does nothing to a server that is not running."""
        if self._watchdog is not None:
            self._watchdog.communicate()
            self._watchdog = None

    def kill(self) -> None:
        """Crash: the server gets no chance to write anything out."""
        if self.running:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
        self.stop()

    def _run(self, command: Sequence[str | Path]) -> None:
        """Run a program to its end, as the server's user."""
        if self._spawn(command).wait() != 0:
            raise self._failure()
        self.stop()

    def _spawn(self, command: Sequence[str | Path]) -> subprocess.Popen[bytes]:
        account = unprivileged(self.directory)
        order = {
            "command": [str(word) for word in command],
            "descriptors": [self._descriptor, *self.handed_over],
            "uid": account and account.uid,
            "gid": account and account.gid,
        }
        with os.fdopen(os.open(self.log, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600), "ab") as file:
            if file.tell() > LOG_LIMIT_BYTES:
                file.truncate(0)
            self._log_start = file.seek(0, os.SEEK_END)
            if account is not None:
                account.take(self.directory)
            self._watchdog = process = subprocess.Popen(
                [sys.executable, "-I", "-S", watchdog.__file__, json.dumps(order)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=file,
                pass_fds=[self._descriptor, *self.handed_over],
                cwd="/",
                env=child_environment() | self.environment,
                # Ctrl-C goes to a terminal's whole process group, and must reach the parent alone.
                start_new_session=True,
            )
        assert process.stdout is not None
        if not (line := process.stdout.readline()):
            raise self._failure()
        self.pid = int(line)
        return process

    def _await_answer(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + START_TIMEOUT_S
        while not self._answers():
            if process.poll() is not None or time.monotonic() > deadline:
                raise self._failure()
            time.sleep(0.02)

    def _logged(self) -> str:
        """Since the last start."""
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    def _failure(self) -> UserError:
        lines = self._logged().strip().splitlines()
        causes = [line for line in lines if CAUSE.search(line) and not NOISE.search(line)]
        cause = (causes[:1] or lines[-1:] or ["it gave no reason"])[0]
        return UserError(f"The embedded {self.name} did not start: {cause.strip()} (see {self.log})")


def child_environment() -> dict[str, str]:
    """The environment of a store's programs, without our keys or the user's PG* variables."""
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    return kept | {"LC_ALL": "C"}
