"""Live streams: how soon another seat hears of a move, and what 5,000 of them cost."""

import re
import resource
import subprocess
from statistics import median

from tests.bench.load import play
from tests.bench.report import p99_ms, show_aim
from tests.bench.scripts import open_tables
from tests.bench.setting import ROUNDS, STAKED, TABLES, kingas
from tests.bench.sizes import size
from tests.support.stores import shared_stores

PACE = 500
MANY_TABLES = size(1250, 4)


def _resident_mb(process):
    listed = subprocess.run(
        ["ps", "-o", "rss=", "-p", str(process.pid)], capture_output=True, text=True, check=True
    )
    return int(re.search(r"\d+", listed.stdout)[0]) / 1024


def _show_latencies(rounds):
    answered = median(p99_ms(result.latencies) for result in rounds)
    delivered = median(p99_ms(result.deliveries) for result in rounds)
    rate = median(result.rate for result in rounds)
    print(
        f"  {rate:.0f} moves/s: p99 {answered:.1f} ms to the answer, {delivered:.1f} ms to the next seat's stream"
    )
    return delivered - answered


def main():
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 16_384), hard))
    with shared_stores() as stores, kingas(stores) as server:
        print(f"  {TABLES} tables, {4 * TABLES} streams")
        rounds = [
            play(server.port, open_tables(server, TABLES, most_moves=48, **STAKED), live=True, pace=PACE)
            for _ in range(ROUNDS)
        ]
        show_aim("ms more for the stream", _show_latencies(rounds), at_most=25)

        seen = []
        scripts = open_tables(server, MANY_TABLES, most_moves=8, **STAKED)
        result = play(
            server.port,
            scripts,
            live=True,
            pace=PACE,
            meanwhile=lambda: seen.extend(
                [server.metrics()["kingas_open_streams"], _resident_mb(server.process)]
            ),
        )
        print(f"  {MANY_TABLES} tables, {seen[0]:.0f} streams")
        _show_latencies([result])
        show_aim("MB resident", seen[1], at_most=500)
