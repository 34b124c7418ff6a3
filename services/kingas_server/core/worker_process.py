"""The program of a worker process: it takes pickled calls from a socket, and answers each in turn.

It imports nothing of the server, so that it starts quickly and stays small.
"""

import os
import pickle
import resource
import signal
import struct
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path

LENGTH = struct.Struct("!Q")
LOWEST_PRIORITY = 19
# The signal of the processor timer. It ends the process even inside a parser that is written in C.
OUT_OF_TIME = signal.SIGPROF
OUT_OF_MEMORY = 3


def work(descriptor: int, memory_mb: int, seconds: int, niceness: int) -> None:
    _give_way(niceness)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Only Linux counts all that a process allocates against this limit.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))
    with os.fdopen(descriptor, "rb") as calls, os.fdopen(os.dup(descriptor), "wb") as answers:
        while head := calls.read(LENGTH.size):
            signal.setitimer(signal.ITIMER_PROF, seconds)
            answer = _answer(calls.read(*LENGTH.unpack(head)))
            answers.writelines([LENGTH.pack(len(answer)), answer])
            answers.flush()


def _answer(call: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(call)
        return pickle.dumps((function(*arguments), None))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except Exception as error:
        # An exception is sent in parts, since unpickling would call its class with the wrong arguments.
        stack = [f"{at.filename}:{at.lineno}" for at in traceback.extract_tb(error.__traceback__)]
        return pickle.dumps((None, (type(error), error.args, vars(error) | {"worker_stack": stack})))


def _give_way(niceness: int) -> None:
    os.nice(niceness)
    if sys.platform == "linux":
        with suppress(OSError):
            # When the machine runs out of memory, the kernel takes this process before Postgres or the node.
            Path("/proc/self/oom_score_adj").write_text("1000")
        if niceness == LOWEST_PRIORITY:
            # Unlike a nice process, an idle one gives up its core the moment that another wants it.
            with suppress(OSError):
                os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _end_with_parent() -> None:
    """Standard input is a pipe to which nothing is written. It ends when the serving process does."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    work(*map(int, sys.argv[1:]))
