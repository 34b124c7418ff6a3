"""`kingas audit` beside the last release's, and from a saved state as the books grow, under the default rate limit."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from statistics import median

from kingas_domain.analysis.records import load_core
from tests.bench.filling import fill
from tests.bench.report import show_aim
from tests.bench.sizes import size
from tests.support.server import KINGAS, Server, environment
from tests.support.stores import shared_stores
from tests.system.compatibility.release import LATEST, release_program

SMALL, LARGE, NEW, ROUNDS, PAIRS = size((80, 800, 5, 3, 7), (1, 3, 1, 1, 1))

# A child's peak counts the memory of whoever forked it, so a bare interpreter does that and not this one.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def _audit(server, program, count, *options):
    """Seconds, and the peak in MiB of the largest of the audit's processes."""
    command = [sys.executable, "-c", _MEASURE, *program, "audit", "--json", "--save", os.devnull, *options]
    began = time.perf_counter()
    output = subprocess.check_output(command, env=environment(url=server.url, token=server.admin.token))
    seconds = time.perf_counter() - began
    report, peak = map(json.loads, output.splitlines())
    if report["partijas"] != count:
        raise SystemExit(f"The audit checked {report['partijas']} partijas of {count}")
    return seconds, peak


def _compare(node, count):
    """The median of pairs that take turns, since the machine's speed drifts by more than the two differ."""
    runs = defaultdict(list)
    with node(release_program()) as released, node(KINGAS) as today:
        own = {LATEST: (released, release_program()), "today": (today, KINGAS)}
        for number in range(1 + PAIRS):
            for name in list(own)[:: 1 if number % 2 else -1]:
                result = _audit(*own[name], count)
                # The first pair only warms up. Meanwhile today's node loads the solver, as it does after a start.
                if number:
                    runs[name].append(result)
    for name, results in runs.items():
        seconds, peak = median(it[0] for it in results), max(it[1] for it in results)
        rate = 3600 * count / seconds
        print(
            f"  {name:8} {count:5,} partijas: {seconds:5.1f} s, {rate:9,.0f} an hour, at most {peak:.0f} MiB"
        )
    return median(old[0] / new[0] for old, new in zip(runs[LATEST], runs["today"], strict=True))


def _incremental(node, state, stored):
    times = []
    with node(KINGAS) as server:
        for _ in range(ROUNDS):
            fill(server, NEW)
            times.append(_audit(server, KINGAS, NEW, "--state", state)[0])
    print(f"  {NEW} new partijas after {stored:,}, from a saved state: {median(times):.2f} s")
    return median(times)


def main(small=SMALL, large=LARGE):
    load_core()
    with shared_stores() as stores:
        databases, stored, incremental = defaultdict(stores.new_database), 0, []

        def node(program, rate_limit=None):
            return Server(databases[str(program)], stores.redis_url, command=program, rate_limit=rate_limit)

        for count in (small, large):
            with node(KINGAS, rate_limit=0) as server:
                fill(server, count - stored)
            if count == large:
                with node(release_program(), rate_limit=0) as server:
                    fill(server, count)
                ratio = _compare(node, count)
            with tempfile.TemporaryDirectory() as state:
                with node(KINGAS) as server:
                    _audit(server, KINGAS, count, "--state", state)
                incremental.append(_incremental(node, state, count))
            stored = count + ROUNDS * NEW
    show_aim(f"A full audit, today ÷ {LATEST}", ratio, at_least=1.4)
    show_aim("From a saved state, large to small", incremental[1] / incremental[0], at_most=1.5)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
