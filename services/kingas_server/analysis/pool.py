"""A bounded pool of low-priority processes, for work that must not slow a move."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from kingas_store.errors import Unavailable

T = TypeVar("T")

MOST_JOBS = 48
IDLE_S = 600
NICENESS = 19


class AnalysisPool:
    """Its processes start with the first job, and end once it has been idle for `IDLE_S`."""

    def __init__(self, processes: int) -> None:
        self._processes = processes
        self._jobs = 0
        self._executor: ProcessPoolExecutor | None = None
        self._lifeline: tuple[Connection, ...] = ()
        self._retirement: asyncio.TimerHandle | None = None

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """The function, its arguments and its result are pickled. It must import numba only once it is called."""
        if self._jobs >= MOST_JOBS:
            raise Unavailable("Too many analyses are waiting. Send the request again.", "overloaded")
        loop, executor = asyncio.get_running_loop(), self._executor or self._start()
        if self._retirement:
            self._retirement.cancel()
        self._jobs += 1
        try:
            return await loop.run_in_executor(executor, function, *arguments)
        except BrokenExecutor:
            if executor is self._executor:
                self.close()
            raise Unavailable("The analysis was interrupted. Send the request again.") from None
        finally:
            self._jobs -= 1
            if not self._jobs:
                self._retirement = loop.call_later(IDLE_S, self.close)

    def close(self) -> None:
        """End the processes at once, whatever they are doing."""
        if self._executor:
            self._executor.shutdown(wait=False)
        for end in self._lifeline:
            end.close()
        self._executor, self._lifeline = None, ()

    def _start(self) -> ProcessPoolExecutor:
        # A forked process would share this one's sockets.
        context = multiprocessing.get_context("spawn")
        self._lifeline = context.Pipe(duplex=False)
        arguments = (self._lifeline[0], NICENESS)
        self._executor = ProcessPoolExecutor(self._processes, context, _start_process, arguments)
        return self._executor


def _start_process(lifeline: Connection, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(niceness)
    if niceness and sys.platform == "linux":
        # Unlike a nice process, an idle one gives up its core the moment that another wants it.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    threading.Thread(target=_end_with, args=[lifeline], daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    """The pipe ends when the pool is closed, and also when the serving process is killed."""
    lifeline.poll(None)
    os._exit(0)
