import asyncio
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import psycopg
import pytest

from kingas_domain import analyse, read_record
from kingas_server.analysis import pool as pools
from kingas_server.analysis.pool import AnalysisPool
from kingas_store.errors import Unavailable
from tests.support.api import example_partija, refusal
from tests.support.cases import FIRST_TURN

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def partija(server):
    """It is two moves into deal 9."""
    return example_partija(server, moves=FIRST_TURN[8] + 2)


def test_the_route_gives_what_the_record_gives_and_keeps_it(server, partija):
    reader, path = partija.players[0], f"{partija.path}/deals/8/analysis"
    offline = analyse(read_record(reader.send("GET", f"{partija.path}/record").content), deal=8)
    with ThreadPoolExecutor() as threads:
        answers = list(threads.map(lambda player: player.get(path), partija.players))
    assert offline.moves
    assert answers == [msgspec.json.decode(msgspec.json.encode(offline))] * 4
    with psycopg.connect(server.database_url) as connection:
        emptied = """UPDATE analyses SET body = '{"moves": []}' WHERE partija = %s"""
        assert connection.execute(emptied, [partija.id]).rowcount == 1
    assert reader.get(path) == {"moves": []}
    assert "llvmlite" not in Path(f"/proc/{server.process.pid}/maps").read_text()


def test_nobody_gets_a_deal_in_play_and_a_stranger_gets_none(server, partija):
    for reader in (partija.players[0], server.admin):
        for number in (9, 10):
            assert refusal(reader.send("GET", f"{partija.path}/deals/{number}/analysis")) == (
                409,
                "not_scored",
            )
    assert refusal(server.player().send("GET", f"{partija.path}/deals/8/analysis")) == (404, "not_found")
    assert refusal(server.admin.send("GET", f"{partija.path}/deals/13/analysis")) == (400, "malformed")


def test_one_caller_cannot_fill_the_queue(server, start_server, partija):
    node = start_server(beside=server, timeouts={"MOST_FOR_A_CALLER": 1})
    first, second = (player.on(node) for player in partija.players[:2])
    asked = [(first, 5), (first, 6), (second, 7)]
    with ThreadPoolExecutor() as threads:
        sent = [threads.submit(who.send, "GET", f"{partija.path}/deals/{n}/analysis") for who, n in asked]
    *own, other = (future.result().status_code for future in sent)
    assert (sorted(own), other) == ([200, 429], 200)
    assert all(first.get(f"{partija.path}/deals/{number}/analysis")["moves"] for number in (5, 6))


def test_the_pools_processes_have_the_lowest_priority():
    async def priority(pool):
        try:
            return await pool.run(os.nice, 0), await pool.run(os.sched_getscheduler, 0)
        finally:
            pool.close()

    assert asyncio.run(priority(AnalysisPool(1))) == (19, os.SCHED_IDLE)


def test_the_pool_is_bounded_outlives_a_process_and_closes_at_once(monkeypatch):
    monkeypatch.setattr(pools, "MOST_JOBS", 2)
    monkeypatch.setattr(pools, "NICENESS", 0)

    async def use(pool):
        with pytest.raises(Unavailable, match="interrupted"):
            await pool.run(os._exit, 1)
        *pids, refused = await asyncio.gather(
            *[pool.run(os.getpid) for _ in range(3)], return_exceptions=True
        )
        assert (len(set(pids)), refused.code) == (1, "overloaded")
        endless = asyncio.create_task(pool.run(time.sleep, 600))
        await asyncio.sleep(0)
        pool.close()
        with pytest.raises(Unavailable, match="interrupted"):
            await asyncio.wait_for(endless, 60)

    asyncio.run(use(AnalysisPool(1)))
