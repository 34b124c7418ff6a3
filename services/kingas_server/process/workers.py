"""Several serving processes on one socket."""

import logging
import multiprocessing
import signal
import socket
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from kingas_server.monitoring.logs import configure_logs
from kingas_server.monitoring.metrics import Metrics, shared_memory
from kingas_server.process.worker import STOP_SIGNALS, work
from kingas_server.settings import Settings

log = logging.getLogger("kingas.server")

RESTART_S = 0.5
STOP_WITHIN_S = 10

# A forked worker is ready at once, and runs the parent's release even if another has been installed since.
# The parent has no threads and no open connections, but only on Linux are the system's libraries fork-safe.
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def run_workers(
    settings: Settings, listener: socket.socket, count: int, on_ready: Callable[[], None]
) -> None:
    memory = shared_memory(count)
    if count == 1:
        work(settings, listener, Metrics(memory, 0), on_ready)
        return
    configure_logs(settings.log_level)
    stopping = False
    # Workers stop when this pipe closes. Unlike a signal, that reaches one that is still starting, and
    # happens by itself if the parent is killed.
    lifeline, held = multiprocessing.Pipe(duplex=False)

    def stop(*_: object) -> None:
        nonlocal stopping
        stopping = True

    def start(number: int) -> BaseProcess:
        arguments = (settings, listener, memory, number, lifeline, held)
        process: BaseProcess = _CONTEXT.Process(target=_child, args=arguments)
        process.start()
        return process

    for stop_signal in STOP_SIGNALS:
        signal.signal(stop_signal, stop)
    workers: list[BaseProcess] = []
    try:
        workers.extend(start(number) for number in range(count))
        on_ready()
        while not stopping:
            wait([worker.sentinel for worker in workers], timeout=0.2)
            for number, worker in enumerate(workers):
                if not worker.is_alive() and not stopping:
                    log.error("Worker %d ended with %s, and is started again", number, worker.exitcode)
                    time.sleep(RESTART_S)
                    workers[number] = start(number)
    finally:
        listener.close()
        held.close()
        _await_end(workers)


def _await_end(workers: list[BaseProcess]) -> None:
    give_up = time.monotonic() + STOP_WITHIN_S
    for number, worker in enumerate(workers):
        worker.join(max(0, give_up - time.monotonic()))
        if worker.is_alive():
            log.error("Worker %d did not stop within %d s, and is killed", number, STOP_WITHIN_S)
            worker.kill()
            worker.join()


def _child(
    settings: Settings,
    listener: socket.socket,
    memory: Any,
    number: int,
    lifeline: Connection,
    held: Connection,
) -> None:
    held.close()
    try:
        work(settings, listener, Metrics(memory, number), lambda: None, lifeline.fileno())
    except Exception:
        # Python's own report would not be a line of JSON, and its message could quote anything.
        log.exception("Worker %d cannot go on", number)
        sys.exit(1)
