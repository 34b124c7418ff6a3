"""The first analysis after an install, on a server that has been up for a minute."""

import os
import time
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.bench.report import show_aim
from tests.bench.setting import kingas
from tests.bench.sizes import size
from tests.support.api import example_partija
from tests.support.stores import shared_stores

UP_FOR_S = size(60, 0)


def main():
    with (
        TemporaryDirectory(prefix="kingas-bench-") as empty,
        patch.dict(os.environ, size({"NUMBA_CACHE_DIR": empty}, {})),
        shared_stores() as stores,
        kingas(stores) as server,
    ):
        # The solver gets only idle time, of which a busy machine has little.
        server.http.timeout = 600
        ask_at, played = time.monotonic() + UP_FOR_S, example_partija(server)
        time.sleep(max(0, ask_at - time.monotonic()))
        began = time.perf_counter()
        server.admin.get(f"{played.path}/deals/1/analysis")
        show_aim("seconds", time.perf_counter() - began, at_most=5)
