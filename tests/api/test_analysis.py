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


def test_the_pool_is_low_in_priority_bounded_and_outlives_a_process(monkeypatch):
    monkeypatch.setattr(pools, "MOST_JOBS", 2)

    async def use(pool):
        assert await pool.run(os.nice, 0) == 19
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
