"""Runs uvicorn on a bound socket: in this process, or as several workers under uvicorn's supervisor."""

import errno
import os
import pickle
import resource
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn

from kingas_domain.errors import UserError
from kingas_server.core.settings import Settings
from kingas_server.http.requests import LARGEST_BODY
from kingas_server.monitoring.logs import configure_logs
from kingas_server.monitoring.metrics import DIRECTORY_VARIABLE
from kingas_server.process.connection import LimitedHttp, LimitedSocket
from kingas_server.process.worker import STOP_SIGNALS, Worker

KEEP_ALIVE_S = 75
MOST_FILES = 65_536
KERNEL_UNSENT_BYTES = 32 * 1024
# The supervisor passes no arguments to a worker, and a command line would show the keys to every user.
SETTINGS_VARIABLE = "KINGAS_WORKER_SETTINGS"

UVICORN_OPTIONS: dict[str, Any] = {
    "loop": "uvloop",
    "http": LimitedHttp,
    "ws": LimitedSocket,
    "ws_max_size": LARGEST_BODY,
    # Compression would cost more than a move does, and some 60 kB for each socket.
    "ws_per_message_deflate": False,
    # A pong waits behind the messages that the server has put off reading, so its delay proves nothing.
    "ws_ping_timeout": None,
    "interface": "asgi3",
    "log_config": None,
    "access_log": False,
    # Behind a proxy, one connection carries many callers, and none may inherit the last one's context.
    "reset_contextvars": True,
    "proxy_headers": False,
    "server_header": False,
    "backlog": 4096,
    "timeout_graceful_shutdown": 3,
    "timeout_worker_healthcheck": 20,
}


def bind(host: str, port: int) -> socket.socket:
    """Listen on a port, and let this process and its children open enough files for the connections."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, MOST_FILES)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=UVICORN_OPTIONS["backlog"])
    except (OSError, UnicodeError) as error:
        cause = "the port is taken" if getattr(error, "errno", 0) == errno.EADDRINUSE else str(error)
        raise UserError(f"Cannot listen on {host} port {port}: {cause}") from None
    # uvicorn takes a descriptor for a Unix socket, so its workers would not set this themselves.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # The kernel would otherwise buffer megabytes for a client that never reads.
    with suppress(AttributeError, OSError):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, KERNEL_UNSENT_BYTES)
    return listener


def serve(settings: Settings, listener: socket.socket, workers: int, on_ready: Callable[[], None]) -> None:
    """Return after a stop signal. The settings must name both stores and hold both keys."""
    configure_logs(settings.log_level)
    if workers > 1:
        with TemporaryDirectory(prefix="kingas-metrics-") as directory:
            os.environ.update(
                {SETTINGS_VARIABLE: pickle.dumps(settings).hex(), DIRECTORY_VARIABLE: directory}
            )
            on_ready()
            factory = f"{__name__}:{supervised_worker.__name__}"
            uvicorn.run(
                factory,
                factory=True,
                fd=listener.fileno(),
                workers=workers,
                timeout_keep_alive=KEEP_ALIVE_S,
                **UVICORN_OPTIONS,
            )
        return
    worker = Worker(settings, on_ready)
    # uvicorn raises a stop signal again once it has shut down, and also exits if the worker cannot start.
    with suppress(SystemExit):
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: sys.exit(0))
        uvicorn.Server(
            uvicorn.Config(worker, workers=1, timeout_keep_alive=KEEP_ALIVE_S, **UVICORN_OPTIONS)
        ).run([listener])
    if worker.failure:
        raise worker.failure


def supervised_worker() -> Worker:
    settings: Settings = pickle.loads(bytes.fromhex(os.environ[SETTINGS_VARIABLE]))
    configure_logs(settings.log_level)
    return Worker(settings, lambda: None)
