"""A node's time of day and its timeouts, as a test sets them."""

import mmap
import struct
import sys
import time
from datetime import timedelta
from email.utils import formatdate
from pathlib import Path

import uvicorn.server

from kingas_domain.timestamps import to_ms
from kingas_store.now import use_clock

# For `start_server(timeouts=SHORT)`. Each name is that of a constant in the source.
SHORT = {
    "HEARTBEAT_S": 0.2,
    "STALL_S": 2,
    "POLL_S": 0.02,
    "WATCH_S": 0.05,
    "RECHECK_AT_MOST_EVERY_S": 0.05,
    "PAUSE_S": 0.01,
    "RETRY_STOPPED_S": 0.1,
    "REDIS_RETRY_S": 0.1,
}

CHEAP_PASSWORDS = {"ARGON2_MEMORY_KIB": 8, "ARGON2_PASSES": 1}

_OFFSET_NS = struct.Struct("q")


def _mapped(path):
    with Path(path).open("r+b") as file:
        return mmap.mmap(file.fileno(), _OFFSET_NS.size)


class Clock:
    """A time of day that runs as the real one does, and jumps forward for all the nodes that were given it.

    A node takes a move that it finds more than five seconds overdue for an outage, and restarts its clock.
    To make the clock move for a player, use `advance_to(view["deadline"])`.
    """

    def __init__(self, path):
        self.path = path
        if not Path(path).exists():
            Path(path).write_bytes(bytes(_OFFSET_NS.size))
        self._shared = _mapped(path)

    def time_ns(self):
        return time.time_ns() + _OFFSET_NS.unpack(self._shared)[0]

    def advance(self, **span):
        """Takes the keywords of `timedelta`, as in `advance(days=14)`."""
        self._add(round(timedelta(**span).total_seconds() * 10**9))

    def advance_to(self, timestamp, plus_s=0):
        """Does nothing if that time has passed."""
        self._add(max(0, (to_ms(timestamp) + round(1000 * plus_s)) * 10**6 - self.time_ns()))

    def set_to(self, timestamp):
        """Also backwards, so call it before a node starts."""
        self._add(to_ms(timestamp) * 10**6 - self.time_ns())

    def _add(self, ns):
        self._shared[:] = _OFFSET_NS.pack(_OFFSET_NS.unpack(self._shared)[0] + ns)


def install(clock_path, timeouts):
    """Runs in a node before it starts. `timeouts` gives new values for constants, such as HEARTBEAT_S.

    A name that two modules use for different values needs the module too, as in `jobs.RESTART_S`.
    """
    if clock_path:
        clock = Clock(clock_path)
        use_clock(clock.time_ns)
        # The pages take their time of day from the Date header.
        uvicorn.server.formatdate = lambda _, usegmt: formatdate(clock.time_ns() / 10**9, usegmt=usegmt)
    modules = [module for name, module in sys.modules.items() if name.startswith("kingas_")]
    for name, value in timeouts.items():
        part, _, constant = name.rpartition(".")
        owners = [module for module in modules if module.__name__.endswith(part) and constant in vars(module)]
        if len({getattr(module, constant) for module in owners}) != 1:
            raise LookupError(f"{name} must name one constant, but is in {[m.__name__ for m in owners]}")
        for module in owners:
            setattr(module, constant, value)
