"""The `kingas` command as a process forked from the launcher, which saves a second of imports each time."""

import atexit
import json
import os
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]


@cache
def _launcher():
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-m", "tests.support.launcher", str(theirs.fileno())],
            cwd=ROOT,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
        )
    atexit.register(lambda: (ours.close(), process.wait()))
    return ours


class Forked:
    """Has the members of `subprocess.Popen` that tests use. The three streams are open files.

    With `forks`, a node's workers are forked too, and its metrics are then not added up.
    """

    def __init__(
        self, arguments, *, env, stdin, stdout, stderr, cwd=".", clock=None, timeouts=None, forks=False
    ):
        self.args, self.returncode = [str(argument) for argument in arguments], None
        self._line, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(_launcher(), [b"."], [file.fileno() for file in (theirs, stdin, stdout, stderr)])
        order = {
            "arguments": self.args,
            "env": env,
            "cwd": str(Path(cwd).absolute()),
            "clock": clock and str(clock.path),
            "timeouts": timeouts or {},
            "forks": forks,
        }
        self._line.sendall(json.dumps(order).encode() + b"\n")
        self.pid = self._read_number()

    def _read_number(self):
        with self._line.makefile("rb", buffering=0) as reader:
            return int(reader.readline())

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def wait(self, timeout=None):
        if self.returncode is None:
            waiting = select.poll()
            waiting.register(self._line, select.POLLIN)
            if not waiting.poll(timeout and timeout * 1000):
                raise subprocess.TimeoutExpired(self.args, timeout)
            self.returncode = self._read_number()
            self._line.close()
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)
