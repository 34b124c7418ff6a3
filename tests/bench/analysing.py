"""Moves' p99 while the server is kept busy with analyses, beside the same moves without them.

`python -m tests.bench.analysing N` takes N pairs of rounds.
"""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from statistics import median

import psycopg

from tests.bench.live import PACE
from tests.bench.load import play
from tests.bench.report import p99_ms, show_aim
from tests.bench.scripts import open_tables
from tests.bench.setting import ROUNDS, STAKED, TABLES, kingas
from tests.support.api import example_partija
from tests.support.stores import shared_stores


@contextmanager
def _analysing(server, partija, done):
    """Two readers ask for one deal after another, so that the pool always has the next one waiting."""
    stop = threading.Event()

    def ask(numbers):
        for number in cycle(numbers):
            server.admin.send("GET", f"{partija.path}/deals/{number}/analysis").raise_for_status()
            connection.execute("DELETE FROM analyses WHERE deal = %s", [number])
            if stop.is_set():
                return
            done.append(number)

    # A new connection for each deal would cost the machine more than the request that is being measured.
    with psycopg.connect(server.database_url, autocommit=True) as connection, ThreadPoolExecutor() as threads:
        readers = [threads.submit(ask, range(first, 13, 2)) for first in (1, 2)]
        try:
            yield
        finally:
            stop.set()
    for reader in readers:
        reader.result()


def main(pairs=ROUNDS):
    with shared_stores() as stores, kingas(stores) as server:
        partija = example_partija(server)
        server.admin.get(f"{partija.path}/deals/8/analysis")
        for pace, moves in ((PACE, 32), (None, 96)):
            quiet, busy, done = [], [], []
            for _ in range(pairs):
                first, second = (open_tables(server, TABLES, most_moves=moves, **STAKED) for _ in range(2))
                server.caught_up()
                quiet.append(p99_ms(play(server.port, first, pace=pace).latencies))
                server.caught_up()
                with _analysing(server, partija, done):
                    busy.append(p99_ms(play(server.port, second, pace=pace).latencies))
            print(
                f"  {f'{pace} moves/s' if pace else 'flat out'}, {pairs} pairs of rounds: p99 {median(quiet):.1f} ms "
                f"without analyses, and {median(busy):.1f} ms while {len(done)} deals were analysed"
            )
            ratios = [during / without for during, without in zip(busy, quiet, strict=True)]
            print("  the pairs' ratios:", " ".join(f"{ratio:.2f}" for ratio in ratios))
            show_aim("their median", median(ratios), at_most=1.5)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
