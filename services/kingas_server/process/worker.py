"""The ASGI application of one serving process. Its lifespan runs a node, and the node's app takes the requests."""

import asyncio
import gc
import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import Any

from kingas_server.app import create_app
from kingas_server.core.settings import Settings
from kingas_server.monitoring.metrics import Metrics, shared_metrics
from kingas_server.node import Node
from kingas_server.process.connection import CONNECTIONS

log = logging.getLogger("kingas.server")

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
STOP_WITHIN_S = 10
# While a thread makes the OpenAPI document, the loop waits this long after each system call. Python's own is 5 ms.
SWITCH_INTERVAL_S = 0.00005


class Worker:
    _app: Callable[[Any, Any, Any], Awaitable[None]]

    def __init__(self, settings: Settings, on_ready: Callable[[], None]) -> None:
        self.failure: Exception | None = None
        self._settings = settings
        self._on_ready = on_ready
        self._supervisor = multiprocessing.parent_process()

    def __call__(self, scope: Any, receive: Any, send: Any) -> Awaitable[None]:
        return self._live(receive, send) if scope["type"] == "lifespan" else self._app(scope, receive, send)

    async def _live(self, receive: Any, send: Any) -> None:
        await receive()
        outcome = "lifespan.startup.failed"
        try:
            with shared_metrics() if self._supervisor else nullcontext(Metrics()) as metrics:
                node = Node(self._settings, metrics)
                self._app = create_app(node)
                self._watch_for_stop(node)
                async with node.running():
                    settle_collector()
                    sys.setswitchinterval(SWITCH_INTERVAL_S)
                    housekeeping = asyncio.create_task(_keep_house(node))
                    self._on_ready()
                    await send({"type": "lifespan.startup.complete"})
                    outcome = "lifespan.shutdown.complete"
                    await receive()
                    housekeeping.cancel()
        except Exception as error:
            self.failure = error
            if self._supervisor:
                log.exception("A worker cannot go on")
                # The supervisor replaces a worker that dies, but stops them all if one reports a failed start.
                os._exit(1)
        await send({"type": outcome})

    def _watch_for_stop(self, node: Node) -> None:
        loop = asyncio.get_running_loop()
        uvicorn_handlers: dict[int, Any] = {number: signal.getsignal(number) for number in STOP_SIGNALS}

        def stop(number: int, frame: object) -> None:
            # uvicorn waits for open responses before it ends the lifespan.
            loop.call_soon_threadsafe(node.end_long_requests)
            uvicorn_handlers[number](number, frame)
            if self._supervisor:
                # The supervisor would wait for ever, so the alarm kills a worker that does not stop.
                signal.alarm(STOP_WITHIN_S)

        def stop_as_orphan(sentinel: int) -> None:
            loop.remove_reader(sentinel)
            stop(signal.SIGTERM, None)

        for number in STOP_SIGNALS:
            signal.signal(number, stop)
        if self._supervisor:
            loop.add_reader(self._supervisor.sentinel, stop_as_orphan, self._supervisor.sentinel)


def settle_collector() -> None:
    """Make the garbage collector skip what start-up made, and run seldom, since requests make few cycles."""
    gc.freeze()
    gc.set_threshold(20_000)


async def _keep_house(node: Node) -> None:
    while True:
        node.metrics.set("open_connections", len(CONNECTIONS))
        node.metrics.set("tasks", len(asyncio.all_tasks()))
        node.metrics.set("cached_tables", len(node.partijas))
        for connection in list(CONNECTIONS):
            connection.drop_if_stalled()
        await asyncio.sleep(1)
