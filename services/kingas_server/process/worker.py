"""One serving process."""

import asyncio
import gc
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn
import uvloop

from kingas_server.http.app import create_app
from kingas_server.monitoring.logs import configure_logs
from kingas_server.monitoring.metrics import Metrics
from kingas_server.node import Node
from kingas_server.process.protocol import Protocol
from kingas_server.settings import Settings

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)


class Server(uvicorn.Server):
    def __init__(self, app: Any) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                http=Protocol,
                ws="none",
                lifespan="off",
                interface="asgi3",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                backlog=4096,
                timeout_keep_alive=75,
                timeout_graceful_shutdown=3,
            )
        )

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again afterwards, and so cut our own clean-up short."""
        yield


def settle_collector() -> None:
    """What exists by now lives for ever, and most of what a request makes is freed by reference counting."""
    gc.freeze()
    gc.set_threshold(20_000)


def work(
    settings: Settings,
    listener: socket.socket,
    metrics: Metrics,
    on_ready: Callable[[], None],
    parent_sentinel: int | None = None,
) -> None:
    """Serve until a stop signal, or until the parent's sentinel says that it has died."""
    configure_logs(settings.log_level)
    uvloop.run(_work(settings, listener, metrics, on_ready, parent_sentinel))


async def _work(
    settings: Settings,
    listener: socket.socket,
    metrics: Metrics,
    on_ready: Callable[[], None],
    sentinel: int | None,
) -> None:
    loop, node = asyncio.get_running_loop(), Node(settings, metrics)
    server = Server(create_app(node))

    def stop() -> None:
        if sentinel is not None:
            loop.remove_reader(sentinel)
        # uvicorn waits for open responses, and a live stream never ends by itself.
        node.hub.close()
        server.should_exit = True

    for number in STOP_SIGNALS:
        loop.add_signal_handler(number, stop)
    if sentinel is not None:
        loop.add_reader(sentinel, stop)
    async with node.running():
        settle_collector()
        housekeeping = asyncio.create_task(_keep_house(server, node))
        on_ready()
        await server.serve([listener])
        housekeeping.cancel()


async def _keep_house(server: Server, node: Node) -> None:
    while True:
        connections = list(server.server_state.connections)
        node.metrics.set("open_connections", len(connections))
        node.metrics.set("tasks", len(asyncio.all_tasks()))
        node.metrics.set("cached_tables", len(node.tables))
        for connection in connections:
            if isinstance(connection, Protocol):
                connection.drop_if_stalled()
        await asyncio.sleep(1)
