"""The memory of all of a small server's processes: idle, with 50 live tables and a first analysis, and quiet again.

The server plans for 512 MB, and has its embedded stores, Caddy on loopback, and an empty cache for the solver.
The figures are PSS, which counts a shared page once, so they need Linux.
"""

import os
import re
import ssl
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from kingas_local.server import free_port
from kingas_server.core.workers import WORKER_IDLE_S
from kingas_tools.hosting.stores import operators_database
from tests.bench.load import play
from tests.bench.report import show_aim
from tests.bench.scripts import open_tables
from tests.bench.setting import STAKED
from tests.bench.sizes import size
from tests.support.api import example_partija
from tests.support.server import KINGAS, Server

TABLES, MOVES = size(50, 2), size(20, 2)
# A move a second at each table is three times what people make.
PACE = 50
QUIET_S = size(WORKER_IDLE_S + 10, 0)


def _megabytes(pid):
    """By the name of the program, for this process and all below it."""
    used = Counter()
    with suppress(OSError, TypeError):
        process = Path(f"/proc/{pid}")
        name = (process / "comm").read_text().strip()
        if "worker_process" in (process / "cmdline").read_text():
            name = "workers"
        used[name] += int(re.search(r"Pss:\s*(\d+)", (process / "smaps_rollup").read_text())[1]) / 1024
        for children in process.glob("task/*/children"):
            for child in children.read_text().split():
                used += _megabytes(child)
    return used


@contextmanager
def _sampling(pid):
    samples, done = [_megabytes(pid)], threading.Event()

    def sample():
        while not done.wait(0.25):
            samples.append(_megabytes(pid))

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield samples
    finally:
        done.set()


def _show(what, used, at_most):
    show_aim(f"MB {what}", used.total(), at_most=at_most)
    print("   ", ", ".join(f"{name} {megabytes:.0f}" for name, megabytes in used.most_common()))


def _read_up(server, played, deal):
    for path in (f"deals/{deal}/analysis", "audit", "replay"):
        server.admin.get(f"{played.path}/{path}")


def main():
    with TemporaryDirectory(prefix="kingas-bench-") as folder:
        Path(folder).chmod(0o755)
        data, cache = Path(folder, "data"), size({"NUMBA_CACHE_DIR": f"{folder}/solver"}, {})
        port = free_port()
        settings = {"data_dir": data, "memory_mb": 512, "domain": "localhost", "https_port": port}
        with (
            patch.dict(os.environ, cache),
            Server(None, None, command=KINGAS, rate_limit=10**6, **settings) as server,
            operators_database(data) as (server.database_url, _),
        ):
            # The solver gets only idle time, of which a busy machine has little.
            server.http.timeout = 600
            pid = server.process.pid
            tls = ssl.create_default_context(cafile=data / "caddy/pki/authorities/local/root.crt")
            tls.check_hostname = False
            _show("idle", _megabytes(pid), 250)
            played = example_partija(server)
            for deal, what in ((1, "while the solver is compiled"), (2, "with the solver in its cache")):
                scripts = open_tables(server, TABLES, MOVES, **STAKED)
                with _sampling(pid) as samples, ThreadPoolExecutor(1) as reader:
                    read = reader.submit(_read_up, server, played, deal)
                    play(port, scripts, live=True, pace=PACE, meanwhile=read.result, tls=tls)
                _show(f"at the peak, {what}", max(samples, key=Counter.total), 450)
                time.sleep(QUIET_S)
                _show(f"after {QUIET_S} quiet seconds", _megabytes(pid), 250)
