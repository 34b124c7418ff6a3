"""`kingas rebuild` of all projections."""

import subprocess
import sys
import time
from statistics import median

from tests.bench.filling import fill
from tests.bench.setting import kingas
from tests.bench.sizes import size
from tests.support.server import KINGAS, environment
from tests.support.stores import shared_stores

PARTIJAS, RUNS = size((500, 3), (1, 1))


def main(count=PARTIJAS, runs=RUNS):
    with shared_stores() as stores:
        with kingas(stores) as server:
            fill(server, count)
        times = []
        for _ in range(runs):
            began = time.perf_counter()
            subprocess.check_output([*KINGAS, "rebuild"], env=environment(database_url=server.database_url))
            times.append(time.perf_counter() - began)
    print(f"  {count} partijas: {median(times):.1f} s, {1000 * median(times) / count:.1f} ms a partija")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
