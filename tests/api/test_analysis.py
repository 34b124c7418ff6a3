from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import msgspec
import psycopg
import pytest

from kingas_domain import analyse, read_record
from tests.support.api import example_partija, refusal
from tests.support.cases import FIRST_TURN
from tests.support.waiting import eventually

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


def solver_of(node):
    children = Path(f"/proc/{node.process.pid}/task/{node.process.pid}/children")
    [pid] = eventually(lambda: children.read_text().split())
    eventually(lambda: "llvmlite" in Path(f"/proc/{pid}/maps").read_text())
    return pid


def is_running(pid):
    with suppress(OSError):
        return bool(Path(f"/proc/{pid}/maps").read_text())
    return False


@pytest.mark.parametrize("killed", [False, True])
def test_the_solver_ends_with_its_node_and_holds_up_no_stop(
    server, start_server, partija, monkeypatch, tmp_path, killed
):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    node = start_server(beside=server)
    with ThreadPoolExecutor() as threads:
        asked = threads.submit(node.admin.send, "GET", f"{partija.path}/deals/1/analysis")
        solver = solver_of(node)
        if killed:
            node.kill()
        else:
            assert node.stop() == 0
            assert "interrupted" in asked.result().json()["detail"]
    eventually(lambda: not is_running(solver))
    assert not list(tmp_path.rglob("playouts.*")), "it went on compiling"


def test_a_node_loads_the_solver_unasked_and_then_gives_its_memory_back(server, start_server):
    node = start_server(beside=server, timeouts={"COMPILE_AFTER_S": 0})
    solver = solver_of(node)
    eventually(lambda: not is_running(solver), within_s=300)
    assert "not compiled" not in node.output()
