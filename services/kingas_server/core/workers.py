"""Heavy work, done in a process of its own, under caps on memory and time and in turns between callers."""

import asyncio
import logging
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar, TypeVarTuple

from kingas_domain.errors import AgainstTheRules
from kingas_server.core import worker_process
from kingas_server.core.errors import Throttled
from kingas_server.core.shielding import shielded
from kingas_server.core.worker_process import LENGTH, LOWEST_PRIORITY, OUT_OF_MEMORY, OUT_OF_TIME
from kingas_store.errors import Unavailable
from kingas_store.shares import Share, share

log = logging.getLogger("kingas.node")

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# The analyses of a whole partija may be asked for at once.
MOST_FOR_A_CALLER = 12
WORKER_IDLE_S = 60
MOST_NICENESS = LOWEST_PRIORITY
# A job is capped by the processor time that it uses. This ends a process that gets none, or is frozen.
LONGEST_JOB_S = 600


@dataclass(frozen=True)
class Caps:
    memory_mb: int
    seconds: int
    niceness: int


# For files, exports and audits, which somebody is waiting for.
EVERYDAY = Caps(memory_mb=256, seconds=20, niceness=10)


class TooHeavy(AgainstTheRules):
    def __init__(self, limit: str) -> None:
        super().__init__(
            "too_heavy", f"This takes more than {limit}, which is all that one request may have."
        )


@dataclass
class _Line:
    """One caller's jobs. Only those at its front queue for a process, so callers take turns."""

    front: asyncio.Semaphore
    jobs: set[asyncio.Task[bytes]] = field(default_factory=set)


class Workers:
    """A process starts with the first job that needs it, and ends after `WORKER_IDLE_S` without one."""

    def __init__(self, caps: Caps = EVERYDAY, processes: int = 1) -> None:
        self._processes = [_Process(caps) for _ in range(processes)]
        self._free = list(self._processes)
        self._turn = asyncio.Semaphore(processes)
        self._lines: dict[Share | None, _Line] = {}
        self._closed = False

    async def run(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Call a module's function for the caller of the running request. Raises what it raises, or `TooHeavy`.

        The arguments and the result are pickled here, on the loop, so large ones had better be bytes.
        """
        call, caller = pickle.dumps((function, arguments)), share.get()
        line = self._lines.setdefault(caller, _Line(asyncio.Semaphore(len(self._processes))))
        if len(line.jobs) >= MOST_FOR_A_CALLER:
            raise Throttled(
                "rate_limited", f"{MOST_FOR_A_CALLER} of your long requests are still waiting.", 1
            )

        def done(job: asyncio.Task[bytes]) -> None:
            line.jobs.remove(job)
            if not line.jobs:
                del self._lines[caller]

        line.jobs.add(job := asyncio.create_task(self._in_turn(line, call)))
        job.add_done_callback(done)
        # A caller who hangs up must not cost the next one the start of a new process.
        result: T
        result, failure = pickle.loads(await shielded(job))
        if failure:
            kind, error_arguments, members = failure
            error = kind.__new__(kind, *error_arguments)
            vars(error).update(members)
            raise error
        return result

    async def _in_turn(self, line: _Line, call: bytes) -> bytes:
        async with line.front, self._turn:
            if self._closed:
                raise _interrupted()
            process = self._free.pop()
            try:
                return await process.answer(call)
            finally:
                self._free.append(process)

    def retire_idle(self) -> None:
        """Give back now the memory of the processes that have no job."""
        for process in self._free:
            process.kill()

    def close(self) -> None:
        """End the processes at once, whatever they are doing, and refuse the jobs that wait."""
        self._closed = True
        for process in self._processes:
            process.kill()


class _Process:
    _reader: asyncio.StreamReader
    _writer: asyncio.StreamWriter

    def __init__(self, caps: Caps) -> None:
        self._caps = caps
        self._child: subprocess.Popen[bytes] | None = None
        self._retirement: asyncio.TimerHandle | None = None

    async def answer(self, call: bytes) -> bytes:
        if self._retirement:
            self._retirement.cancel()
        if not self._child or self._child.poll() is not None:
            self.kill()
            await self._start()
        try:
            async with asyncio.timeout(LONGEST_JOB_S):
                self._writer.writelines([LENGTH.pack(len(call)), call])
                [length] = LENGTH.unpack(await self._reader.readexactly(LENGTH.size))
                answer = await self._reader.readexactly(length)
        except (EOFError, OSError):
            status = await self._end()
            if status == OUT_OF_MEMORY:
                raise TooHeavy(f"{self._caps.memory_mb} MB of memory") from None
            if status == -OUT_OF_TIME:
                raise TooHeavy(f"{self._caps.seconds} seconds") from None
            if status is not None:
                log.warning("A worker process ended with status %s, and its job is lost", status)
            raise _interrupted() from None
        self._retirement = asyncio.get_running_loop().call_later(WORKER_IDLE_S, self.kill)
        return answer

    async def _start(self) -> None:
        caps, (ours, theirs) = self._caps, socket.socketpair()
        numbers = (theirs.fileno(), caps.memory_mb, caps.seconds, min(caps.niceness, MOST_NICENESS))
        # It reads strangers' files, and has no use for the keys. numpy would start a thread for each core.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("KINGAS_")}
        self._reader, self._writer = await asyncio.open_connection(sock=ours)
        with theirs:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", worker_process.__name__, *map(str, numbers)],
                env=environment | {"OPENBLAS_NUM_THREADS": "1"},
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                # A library's warning could quote a file or a card. Errors come back with the answers.
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Ctrl-C is for the serving process alone.
                process_group=0,
            )

    async def _end(self) -> int | None:
        child = self._child
        self.kill()
        return await asyncio.to_thread(child.wait) if child else None

    def kill(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            self._writer.close()
            # Leaving its `with` closes the pipe and collects the status.
            asyncio.get_running_loop().run_in_executor(None, child.__exit__, None, None, None)


def _interrupted() -> Unavailable:
    return Unavailable("The work was interrupted. Send the request again.")
