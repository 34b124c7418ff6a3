"""Appends a second of the one relay alone and of the projections alone, beside what one node can write.

A node plays staked partijas with clocks. It is then stopped, and its appends are worked off again as a backlog.
"""

import asyncio
import os
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psycopg
import redis
import uvloop

from kingas_projections.registry import PROJECTIONS
from kingas_server.projector import Projector
from kingas_store.database import Database
from kingas_store.feed import Authenticator, redis_client, redis_key
from kingas_store.relay import Relay
from tests.bench.load import play
from tests.bench.report import show_aim
from tests.bench.scripts import open_tables
from tests.bench.setting import ROUNDS, STAKED, TABLES, kingas
from tests.support.server import SIGNING_KEY
from tests.support.stores import SharedStores, private_postgres, private_redis

NODE, RELAY, PROJECTOR = "one node, with all on", "the relay alone", "the projections alone"
TABLES_OF = [table for projection in PROJECTIONS.values() for table in projection.tables]

_UNPLACE = """
    INSERT INTO outbox (stream, first_seq, last_seq) SELECT stream, first_seq, last_seq FROM feed ORDER BY position;
    SET LOCAL session_replication_role = replica;
    TRUNCATE feed
"""
_UNPROJECT = f"TRUNCATE {', '.join(TABLES_OF)}; UPDATE checkpoints SET position = 0"
_PLACED = "SELECT coalesce(max(position), 0) FROM feed"
_PROJECTED = "SELECT min(position) FROM checkpoints"
_BYTES = "SELECT pg_database_size(current_database()), (pg_current_wal_lsn() - '0/0')::bigint"


def _processor_s(pid):
    """Of a process and its children, living or ended, from the kernel's counts."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if pid in (int(path.parent.name), int(fields[1])):
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


class Meter:
    def __init__(self, postgres):
        self.rounds = defaultdict(list)
        self._postgres = postgres

    @contextmanager
    def round(self, name, appends, process_s):
        def clocks():
            return time.perf_counter(), process_s(), _processor_s(self._postgres.pid)

        before = clocks()
        yield
        self.rounds[name].append([(now - then) / appends for now, then in zip(clocks(), before, strict=True)])

    def show(self, name):
        seconds, own, postgres = map(median, zip(*self.rounds[name], strict=True))
        print(
            f"  {name:22} {1 / seconds:8,.0f} appends/s; for each, {own * 1e6:5.1f} µs of its process"
            f" and {postgres * 1e6:5.1f} µs of Postgres"
        )
        return 1 / seconds


def _write(server, meter, rounds):
    [before] = server.sql(_BYTES)
    for _ in range(rounds):
        scripts = open_tables(server, TABLES, **STAKED)
        moves = sum(len(script.moves) for script in scripts)
        with meter.round(NODE, moves, lambda: _processor_s(server.process.pid)):
            play(server.port, scripts)
        server.caught_up()
    [(appends,)], [after] = server.sql(_PLACED), server.sql(_BYTES)
    stored, logged = ((now - then) / appends for now, then in zip(after, before, strict=True))
    print(
        f"  {appends:,} appends, {appends / rounds / TABLES:.0f} to a partija; for each, {stored:,.0f} bytes"
        f" stored and {logged:,.0f} of write-ahead log"
    )
    return appends


async def _until(database, query, appends, *jobs):
    tasks = [asyncio.create_task(job) for job in jobs]
    while await database.read(query) != [(appends,)]:
        done, _ = await asyncio.wait(tasks, timeout=0.02)
        for task in done:
            task.result()
    return tasks


async def _end(tasks):
    while tasks := [task for task in tasks if task.cancel()]:
        await asyncio.wait(tasks, timeout=0.5)


async def _relay(server, meter, appends):
    async with Database(server.database_url) as database, redis_client(server.redis_url) as client:
        [(epoch,)] = await database.read("SELECT feed_epoch()")
        relay = Relay(database, client, Authenticator(bytes.fromhex(SIGNING_KEY)))
        with meter.round(RELAY, appends, time.process_time):
            tasks = await _until(database, _PLACED, appends, relay.run(), relay.publish())
            async with asyncio.timeout(10):
                await _published(client, redis_key(epoch), appends)
        await _end(tasks)


async def _published(client, key, position):
    while not await client.xread({key: position - 1}, block=100):
        pass


async def _project(server, meter, appends):
    async with Database(server.database_url) as database:
        with meter.round(PROJECTOR, appends, time.process_time):
            tasks = await _until(database, _PROJECTED, appends, Projector(database, PROJECTIONS).run())
        await _end(tasks)


def _prepare(server, statement):
    with psycopg.connect(server.database_url) as connection, redis.from_url(server.redis_url) as client:
        connection.execute(statement)
        client.flushall()
    server.sql("CHECKPOINT")


def main(rounds=ROUNDS):
    with private_postgres() as postgres, private_redis() as own_redis:
        meter = Meter(postgres)
        with kingas(SharedStores(postgres.url, own_redis.url)) as server:
            appends = _write(server, meter, rounds)
        ledger = server.sql("SELECT hash FROM ledger_entries ORDER BY number")
        for _ in range(rounds):
            _prepare(server, _UNPLACE)
            uvloop.run(_relay(server, meter, appends))
            _prepare(server, _UNPROJECT)
            uvloop.run(_project(server, meter, appends))
            if not ledger or server.sql("SELECT hash FROM ledger_entries ORDER BY number") != ledger:
                raise RuntimeError("The backlog gave another ledger than play did")
    rates = {name: meter.show(name) for name in (NODE, RELAY, PROJECTOR)}
    for name in (RELAY, PROJECTOR):
        show_aim(f"{name} ÷ one node", rates[name] / rates[NODE], at_least=5)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
