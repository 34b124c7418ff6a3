"""The servers that a benchmark runs against."""

import socket
import subprocess
import sys
from contextlib import contextmanager

from kingas_local.server import free_port
from tests.bench.sizes import size
from tests.support.server import KINGAS, Server
from tests.support.waiting import eventually

TABLES = size(64, 2)
ROUNDS = size(5, 1)
# An hour a move, so that no clock fires while the next round is prepared.
STAKED = {"stake": {"per_point": 1, "currency": "EUR"}, "clock": {"move_s": 3600}}


def kingas(stores, command=KINGAS):
    """One process with everything on. The rate limit is counted, but set too high to refuse."""
    return Server(stores.new_database(), stores.redis_url, command=command, rate_limit=10**6)


@contextmanager
def listening(*command, **options):
    """Run a command that takes a port as its last argument, and yield the port."""
    port = free_port()
    with subprocess.Popen([*map(str, command), str(port)], **options) as process:

        def accepts():
            if process.poll() is not None:
                raise RuntimeError(f"{command} ended")
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            eventually(accepts, within_s=60)
            yield port
        finally:
            process.kill()


def python_peer(module, *arguments):
    return listening(sys.executable, "-m", f"tests.bench.peers.{module}", *arguments)
