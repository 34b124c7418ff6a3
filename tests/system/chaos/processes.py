"""Freezing, crashing and measuring a process of ours together with its children. Linux only."""

import os
import signal
from contextlib import contextmanager, suppress
from pathlib import Path


def status(pid):
    """The fields of /proc/PID/status, or none once the process has ended."""
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/status").read_text(errors="replace").splitlines()
        fields = {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}
        if not fields["State"].startswith(("Z", "X")):
            return fields
    return {}


def children(pid):
    everyone = (int(path.name) for path in Path("/proc").iterdir() if path.name.isdecimal())
    return [other for other in everyone if status(other).get("PPid") == str(pid)]


def workers_of(pid):
    """A supervisor's children, without the resource tracker that multiprocessing starts beside them."""
    return _running(b"spawn_main", children(pid))


def heavy_workers_of(pid):
    """The processes in which a node, or each of its workers, does heavy work."""
    near = children(pid)
    return _running(b"core.worker_process", [*near, *(far for child in near for far in children(child))])


def _running(program, pids):
    found = []
    for pid in pids:
        with suppress(OSError):
            if program in Path(f"/proc/{pid}/cmdline").read_bytes():
                found.append(pid)
    return found


def send(number, *pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


@contextmanager
def frozen(pid):
    """Gives the whole family. The parent stops first, so that it cannot start another child."""
    family = [pid]
    try:
        send(signal.SIGSTOP, pid)
        family += children(pid)
        send(signal.SIGSTOP, *family)
        yield family
    finally:
        send(signal.SIGCONT, *family)


def crash(postgres):
    """Every process at once: backends that outlived the postmaster would finish their work in good order."""
    with frozen(postgres.pid) as family:
        send(signal.SIGKILL, *family)
    postgres.stop()
