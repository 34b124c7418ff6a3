"""Requests and a rebuild with 10,000 stored partijas, beside the same with 1,000."""

import random
import time
from collections import defaultdict
from statistics import median

from tests.bench.filling import fill
from tests.bench.load import play
from tests.bench.report import show_aim
from tests.bench.scripts import open_tables
from tests.bench.setting import ROUNDS, STAKED, kingas
from tests.bench.sizes import size
from tests.support.stores import shared_stores

SIZES = size((1000, 10_000), (2, 3))
REQUESTS = size(40, 1)


def _timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _one_round(server, player, unread, count):
    """Seconds for each kind of request. Each replay is of a partija that the node has not cached."""
    reads = {
        "replay of a deal": lambda: server.admin.get(f"/v1/partijas/{unread.pop()}/replay", deal=9),
        "lobby": lambda: player.get("/v1/partijas", status="finished"),
        "history": lambda: player.get("/v1/partijas", player=player.id, limit=20),
        "leaderboard": lambda: player.get("/v1/leaderboard"),
        "ledger page": lambda: server.admin.get(
            "/v1/ledger/entries", after=random.randrange(max(1, count - 100))
        ),
    }
    seconds = {name: [_timed(read) for _ in range(REQUESTS)] for name, read in reads.items()}
    return {"move": play(server.port, open_tables(server, 1, 200, **STAKED)).latencies} | seconds


def _rebuild(server):
    result = server.run("rebuild", timeout=3600)
    if result.returncode:
        raise RuntimeError(result.stderr)


def main(sizes=SIZES):
    with shared_stores() as stores, kingas(stores) as small, kingas(stores) as large:
        servers = dict(zip(sizes, (small, large), strict=True))
        player = {count: fill(server, count)[0] for count, server in servers.items()}
        [(stored,)] = large.sql("SELECT pg_database_size(current_database())")
        print(f"  {stored / sizes[1] / 1000:.0f} kB stored for a partija, with indexes and read models")
        unread = {
            count: [id for (id,) in s.sql("SELECT id FROM streams ORDER BY id")]
            for count, s in servers.items()
        }
        seconds = defaultdict(lambda: defaultdict(list))
        for _ in range(ROUNDS):
            for count, server in servers.items():
                for name, times in _one_round(server, player[count], unread[count], count).items():
                    seconds[name][count] += times
        for name, by_size in seconds.items():
            few, many = (1000 * median(by_size[count]) for count in sizes)
            show_aim(f"{name}, {few:.2f} ms and {many:.2f} ms", many / few, at_most=1.5)
        few, many = (_timed(lambda server=server: _rebuild(server)) for server in servers.values())
        show_aim(
            f"rebuild, {few:.0f} s and {many:.0f} s, per partija",
            many / few * sizes[0] / sizes[1],
            at_most=1.5,
        )
