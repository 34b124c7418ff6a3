"""The whole system: a port, the stores, the schema, the keys, and then the workers."""

import errno
import resource
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace

from kingas_domain.errors import UserError
from kingas_local import embedded_stores
from kingas_migrations.apply import migrate
from kingas_server.process.server_keys import Say, with_keys
from kingas_server.process.stores import check_redis, connected, explaining_postgres
from kingas_server.process.workers import run_workers
from kingas_server.settings import Settings

MOST_FILES = 65_536
UNSENT_BYTES = 32 * 1024


def serve(
    settings: Settings, host: str, port: int, workers: int, say: Say, on_ready: Callable[[str], None]
) -> None:
    """Returns after a stop signal. `on_ready` gets the server's URL."""
    # Until the workers take over the signal, it must still stop the embedded servers in good order.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    _allow_many_files()
    shared = bool(settings.database_url)
    with ExitStack() as stack:
        listener = stack.enter_context(bind(host, port))
        if not (settings.database_url and settings.redis_url):
            stores = stack.enter_context(
                embedded_stores(settings.data_dir, postgres=not shared, redis=not settings.redis_url)
            )
            settings = replace(
                settings,
                database_url=stores.database_url or settings.database_url,
                redis_url=stores.redis_url or settings.redis_url,
            )
        with connected(settings.database_url) as connection:
            if settings.needs_redis_at_start:
                check_redis(settings.redis_url)
            migrate(connection)
            settings = with_keys(settings, connection, shared=shared, say=say)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        with explaining_postgres():
            run_workers(settings, listener, workers, lambda: on_ready(url))


def bind(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=4096)
    except (OSError, UnicodeError) as error:
        cause = "the port is taken" if getattr(error, "errno", 0) == errno.EADDRINUSE else str(error)
        raise UserError(f"Cannot listen on {host} port {port}: {cause}") from None
    # The kernel would otherwise buffer megabytes for a client that never reads, before we noticed.
    with suppress(AttributeError, OSError):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_BYTES)
    return listener


def _allow_many_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, MOST_FILES)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
