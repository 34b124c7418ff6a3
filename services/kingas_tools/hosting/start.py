"""Starts the whole system: the port, the stores, the schema, the keys, HTTPS, the upkeep, and then the server."""

import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from ipaddress import ip_address, ip_network
from pathlib import Path

from kingas_local import embedded_stores
from kingas_local.caddy import embedded_caddy
from kingas_server.core.settings import Settings
from kingas_server.process.serve import bind, serve
from kingas_tools.hosting.keys import Say, with_keys
from kingas_tools.hosting.settings import Hosting
from kingas_tools.hosting.stores import check_redis, connected, explaining_postgres
from kingas_tools.hosting.upgrade import upgrade
from kingas_tools.hosting.upkeep import Upkeep


def run_system(
    settings: Settings,
    data_dir: Path,
    host: str,
    port: int,
    workers: int,
    say: Say,
    on_ready: Callable[[str], None],
    hosting: Hosting | None = None,
) -> None:
    """Return after a stop signal. `on_ready` gets the node's own URL. A throw-away server has no `hosting`."""
    # A signal that comes before the server is up must still stop the embedded stores in good order.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    shared = bool(settings.database_url)
    https = hosting.https if hosting else None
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
            upgrade(connection, None if shared else data_dir)
            settings = with_keys(settings, data_dir, connection, shared=shared, say=say)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        bound, port = listener.getsockname()[:2]
        if ip_address(bound).is_unspecified:
            bound = "::1" if ":" in bound else "127.0.0.1"
        address = f"{f'[{bound}]' if ':' in bound else bound}:{port}"
        if https:
            # It reaches the node from the node's own address, or from 127.0.0.1 if that is another of loopback's.
            proxies = (*settings.trusted_proxies, ip_network(bound), ip_network("127.0.0.1"))
            settings = replace(settings, public_url=settings.public_url or https.url, trusted_proxies=proxies)
            stack.enter_context(embedded_caddy(data_dir / "caddy", https, address))
        if hosting and (https or not shared):
            settings = replace(settings, data_dir=data_dir)
            upkeep = Upkeep(data_dir, f"http://{address}", settings, hosting, has_database=not shared)
            stack.enter_context(upkeep.running())
        with explaining_postgres():
            serve(settings, listener, workers, lambda: on_ready(url))
