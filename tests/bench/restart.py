"""How soon 1,800 sockets have their tables again after a restart, beside the last release.

The time runs from when the node is ready until every seat has its view. The tables are half played.
"""

import asyncio
import random
import resource
import time
from collections import defaultdict
from statistics import median

import uvloop
from msgspec.json import encode

from kingas_client.connection import pause_s
from tests.bench.load import LONGEST_ROUND_S, play
from tests.bench.report import show_aim
from tests.bench.scripts import open_tables
from tests.bench.setting import STAKED, kingas
from tests.bench.sizes import size
from tests.bench.socket_load import Connection, frame
from tests.support.server import KINGAS, Server
from tests.support.stores import shared_stores
from tests.system.compatibility.release import LATEST, release_program

TODAY = "today"
TABLES, MOVES, PAIRS = size((450, 192, 3), (2, 2, 1))


class Seat:
    """Like the Python client, it comes after a random pause, and again if it is refused."""

    def __init__(self, script, token):
        self._token, self.refusals = token, 0
        self._follow = {"type": "follow", "partija": script.partija, "after": script.moves[-1].last_seq}

    async def come_back(self, port):
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(pause_s() if self.refusals else random.uniform(0, 0.5))
            self._has_view, connection = loop.create_future(), Connection(self, self._token)
            connection.opening.append(frame(encode(self._follow)))
            transport, _ = await loop.create_connection(lambda made=connection: made, "127.0.0.1", port)
            if await self._has_view:
                return transport
            self.refusals += 1
            connection.game = _Gone
            transport.close()

    def viewed(self, partija, seq):
        if not self._has_view.done():
            self._has_view.set_result(seq == self._follow["after"])

    def fail(self, why):
        self.viewed(None, None)


class _Gone:
    viewed = fail = staticmethod(lambda *_: None)


async def _come_back(port, scripts):
    seats = [Seat(script, token) for script in scripts for token in script.tokens]
    began = time.perf_counter()
    async with asyncio.timeout(LONGEST_ROUND_S):
        transports = await asyncio.gather(*(seat.come_back(port) for seat in seats))
    seconds = time.perf_counter() - began
    for transport in transports:
        transport.close()
    return seconds, sum(seat.refusals for seat in seats)


def main():
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (max(most_files[0], min(most_files[1], 8 * TABLES)), most_files[1])
    )
    rounds = defaultdict(list)
    with shared_stores() as stores:
        with kingas(stores, release_program()) as server:
            scripts = open_tables(server, TABLES, MOVES, **STAKED)
            play(server.port, scripts)
            server.caught_up()
            server.sql("VACUUM ANALYZE")
        stored = server.database_url
        nodes = {TODAY: (stores.new_database(copy_of=stored), KINGAS), LATEST: (stored, release_program())}
        for _ in range(PAIRS):
            for name, (database, program) in nodes.items():
                with Server(database, stores.redis_url, command=program, rate_limit=None) as server:
                    rounds[name].append(uvloop.run(_come_back(server.port, scripts)))
    for name, results in rounds.items():
        each = ", ".join(f"{seconds:.1f} s ({refusals} refusals)" for seconds, refusals in results)
        print(f"  {name:8} {4 * TABLES:,} sockets: {each}")
    ratios = [new / old for (new, _), (old, _) in zip(rounds[TODAY], rounds[LATEST], strict=True)]
    show_aim(f"The time, {TODAY} ÷ {LATEST}", median(ratios), at_most=0.33)
