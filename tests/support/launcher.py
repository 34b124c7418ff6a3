"""A process that imports the `kingas` command once, and forks a copy of itself for each run.

Imports are most of what a command or a node costs to start. A copy is still a process of its own, with its
own environment, output, signals and exit status. tests/support/forked.py is the other end.
"""

import gc
import json
import multiprocessing
import os
import runpy
import signal
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module

import click

from kingas_server.analysis import analyses
from kingas_server.core import workers
from kingas_tools.cli import kingas
from tests.support import timing

# What a command imports only once it runs.
LATE_IMPORTS = ("httpcore", "httpx", "litestar", "uvicorn", "uvloop")


def preload():
    for name in kingas.list_commands(context := click.Context(kingas)):
        kingas.get_command(context, name)
    for name in LATE_IMPORTS:
        import_module(name)
    # The tests keep every core busy, so work of low priority would hardly ever run.
    workers.MOST_NICENESS = 0
    analyses.COMPILE_AFTER_S = 10**6
    # Otherwise each copy's first collection would write to, and so duplicate, all of its memory.
    gc.freeze()


def next_order(control):
    """Returns only in a copy, with what it is to run. The launcher ends when `control` is closed."""
    signal.signal(signal.SIGCHLD, _reap)
    while True:
        _, descriptors, _, _ = socket.recv_fds(control, 1, 4)
        if not descriptors:
            os._exit(0)
        if os.fork() == 0:
            control.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return _fork_and_report(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)


def _reap(*_):
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _fork_and_report(line, *streams):
    """Only a parent can learn how a process ended, so each copy has one that passes that on."""
    with open(line, "rb", closefd=False) as reader:
        order = json.loads(reader.readline())
    if (pid := os.fork()) == 0:
        os.close(line)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        return order
    for stream in streams:
        os.close(stream)
    try:
        os.write(line, b"%d\n" % pid)
        threading.Thread(target=_kill_if_abandoned, args=(line, pid), daemon=True).start()
        os.write(line, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


def _kill_if_abandoned(line, pid):
    with suppress(OSError):
        os.read(line, 1)
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


def _reopen_standard_streams():
    """Python's objects remember what kind of file the launcher had."""
    sys.stdin = sys.__stdin__ = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", encoding="utf-8", closefd=False)


def run(order):
    os.chdir(order["cwd"])
    os.environ.clear()
    os.environ.update(order["env"])
    _reopen_standard_streams()
    if order["forks"]:
        import_module("uvicorn._subprocess").spawn = multiprocessing.get_context("fork")
        # The supervisor's handler would swallow a SIGTERM that came before a worker had set its own.
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    timing.install(order["clock"], order["timeouts"])
    sys.argv[1:] = order["arguments"]
    runpy.run_module("kingas_tools", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    preload()
    run(next_order(socket.socket(fileno=int(sys.argv[1]))))
