"""An older backup is restored under running nodes, whose caches and Redis are then ahead of Postgres."""

import shutil
import subprocess
from itertools import islice

import pytest

from tests.support.api import EURO_CENT, Partija, refusal
from tests.support.programs import program
from tests.support.waiting import eventually
from tests.system.faults.checks import assert_equal_to_a_fresh_fold, deals_scored, following, until_accepted

pytestmark = pytest.mark.slow


def with_pg_dump(postgres, folder):
    dump = folder / "dump"
    subprocess.run([program("pg_dump"), "--format=custom", f"--file={dump}", postgres.url], check=True)
    restore = [program("pg_restore"), "--clean", "--single-transaction", f"--dbname={postgres.url}", dump]
    # A node's query may deadlock with it. It is all or nothing, so it can be run again.
    return lambda: eventually(lambda: subprocess.run(restore).returncode == 0, within_s=120)


def with_the_files(postgres, folder):
    data = postgres.directory / "data"
    postgres.stop()
    shutil.copytree(data, folder / "data")
    postgres.start()

    def restore():
        postgres.stop()
        shutil.rmtree(data)
        shutil.copytree(folder / "data", data)
        postgres.start()

    return restore


@pytest.mark.parametrize("back_up", [with_pg_dump, with_the_files])
def test_nodes_forget_all_that_came_after_a_restored_backup(postgres, start_server, tmp_path, back_up):
    first = start_server(database_url=postgres.url)
    second = start_server(beside=first)
    partija = Partija(first, stake=EURO_CENT, clock={"move_s": 3600, "reserve_s": 0})
    saved = partija.play(lambda view: view["turn"] == 20)
    restore = back_up(postgres, tmp_path)

    def await_nodes():
        for node in (first, second):
            until_accepted(lambda node=node: node.admin.send("POST", "/v1/players", {"name": "Probe"}))

    await_nodes()
    lost_view, lost_partija = partija.play(deals_scored(2), seed=1), Partija(second)
    payment = {"from": partija.players[0].id, "to": "house", "amount": 5, "currency": "EUR"}
    second.admin.post("/v1/payments", payment, key="once")
    assert second.admin.get(partija.path)["seq"] == lost_view["seq"]
    first.caught_up()
    with following(second.admin, partija) as events:
        assert list(islice(events, lost_view["seq"]))[-1]["hash"] == lost_view["hash"]
        restore()
        # The stream ends, since nothing can follow what it has sent.
        assert list(events) == []
    await_nodes()

    # The first node's cache is of the lost history, and the first thing that it is asked is to build on it.
    body = {"turn": lost_view["turn"], "move": {"type": "cut", "at": 5}}
    stale = partija.players[lost_view["to_move"]].send("POST", f"{partija.path}/moves", body)
    assert refusal(stale) == (409, "stale_turn")
    assert partija.view()["hash"] == saved["hash"]
    assert refusal(second.admin.send("GET", lost_partija.path)) == (404, "not_found")
    eventually(lambda: lost_partija.players[0].send("GET", "/v1/me").status_code == 401)

    # The second's is asked nothing until the new history has grown past it, over the same feed positions.
    view = partija.play(deals_scored(3), seed=2)
    assert second.admin.get(partija.path)["hash"] == view["hash"]
    with following(second.admin, partija) as events:
        assert list(islice(events, view["seq"])) == first.admin.items(f"{partija.path}/events")
    second.admin.post("/v1/payments", payment, key="once")
    assert_equal_to_a_fresh_fold(first)
    assert len(first.admin.items("/v1/payments")) == 1
    assert [item["id"] for item in second.admin.items("/v1/partijas")] == [partija.id]
