"""Starts the whole system: the port, the stores, the schema, the keys, and then the server."""

import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from kingas_local import embedded_stores
from kingas_migrations.apply import migrate
from kingas_server.core.settings import Settings
from kingas_server.process.serve import bind, serve
from kingas_tools.hosting.keys import Say, with_keys
from kingas_tools.hosting.stores import check_redis, connected, explaining_postgres


def run_system(
    settings: Settings,
    data_dir: Path,
    host: str,
    port: int,
    workers: int,
    say: Say,
    on_ready: Callable[[str], None],
) -> None:
    """Return after a stop signal. `on_ready` gets the server's URL."""
    # A signal that comes before the server is up must still stop the embedded stores in good order.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    shared = bool(settings.database_url)
    with ExitStack() as stack:
        listener = stack.enter_context(bind(host, port))
        if not (settings.database_url and settings.redis_url):
            stores = stack.enter_context(
                embedded_stores(data_dir, postgres=not shared, redis=not settings.redis_url)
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
            settings = with_keys(settings, data_dir, connection, shared=shared, say=say)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        with explaining_postgres():
            serve(settings, listener, workers, lambda: on_ready(url))
