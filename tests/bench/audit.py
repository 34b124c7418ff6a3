"""The time and memory of `kingas audit` as the books grow tenfold, under the default rate limit."""

import json
import os
import subprocess
import sys
import time
from statistics import median

from tests.bench.filling import fill
from tests.bench.report import show_aim
from tests.support.server import KINGAS, Server, environment
from tests.support.stores import shared_stores

ROUNDS = 3

# A child's peak counts the memory of whoever forked it, so a bare interpreter does that and not this one.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def _audit(server, count):
    """Seconds, and the peak in MiB of the largest of the audit's processes."""
    # A restart empties the node's cache, as months of other play would have.
    server.stop()
    server.start()
    command = [sys.executable, "-c", _MEASURE, *KINGAS, "audit", "--json", "--save", os.devnull]
    began = time.perf_counter()
    output = subprocess.check_output(command, env=environment(url=server.url, token=server.admin.token))
    seconds = time.perf_counter() - began
    report, peak = map(json.loads, output.splitlines())
    if report["partijas"] != count:
        raise SystemExit(f"The audit checked {report['partijas']} partijas of {count}")
    return seconds, peak


def main(small=200, large=2000):
    figures = []
    with shared_stores() as stores:
        for count in (small, large):
            with Server(stores.new_database(), stores.redis_url, command=KINGAS) as server:
                fill(server, count)
                server.settings["rate_limit"] = None
                seconds, peak = map(median, zip(*(_audit(server, count) for _ in range(ROUNDS)), strict=True))
            figures.append((seconds, peak))
            print(f"  {count:5,} partijas: {seconds:6.1f} s, and {peak:.0f} MiB in the largest process")
    (small_s, small_peak), (large_s, large_peak) = figures
    show_aim("Time, large to small", large_s / small_s, at_most=1.2 * large / small)
    show_aim("Memory, large to small", large_peak / small_peak, at_most=1.1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
