"""What one caller may take of a node."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from kingas_store.shares import MOST_CONNECTIONS
from tests.support.api import Partija, refusal
from tests.support.racing import at_once
from tests.support.waiting import eventually
from tests.system.faults.checks import next_move, open_transaction

pytestmark = pytest.mark.slow

WAITING = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"


@pytest.mark.parametrize("has_token", [True, False])
def test_a_callers_stuck_reads_hold_only_its_own_connections_and_none_of_its_moves(start_server, has_token):
    node = start_server(rate_limit=100)
    partija = Partija(node)
    move, greedy = next_move(partija), partija.mover()[0] if has_token else node.anonymous
    with ThreadPoolExecutor(20) as threads:
        with open_transaction(node, "LOCK signing_keys"):
            reads = [threads.submit(greedy.send, "GET", "/v1/signing-keys") for _ in range(20)]
            eventually(lambda: len(node.sql(WAITING)) >= MOST_CONNECTIONS)
            assert node.admin.get(partija.path)["turn"] == 0
            assert move().status_code == 200
            assert node.anonymous.get("/health/ready")["status"] == "ok"
            assert len(node.sql(WAITING)) == MOST_CONNECTIONS
        assert [read.result().status_code for read in reads] == [200] * 20


def test_a_caller_may_have_only_a_burst_of_requests_waiting(start_server):
    node = start_server(rate_limit=16, timeouts={"POOL_WAIT_S": 10})
    greedy, reads = node.player(), []
    with ThreadPoolExecutor(100) as threads, open_transaction(node, "LOCK signing_keys"):

        def refused_for_waiting():
            reads.append(threads.submit(greedy.send, "GET", "/v1/signing-keys"))
            return next((it.result() for it in reads if it.done() and "waiting" in it.result().text), None)

        assert refusal(eventually(refused_for_waiting)) == (429, "rate_limited")
        assert node.admin.send("GET", "/v1/me").is_success
    eventually(lambda: greedy.send("GET", "/v1/signing-keys").is_success)


def test_bots_answer_a_person_while_tables_that_nobody_attends_wait(start_server, clock):
    node = start_server(rate_limit=1000, clock=clock, timeouts={"UNATTENDED_MOVE_COSTS": 10**6})
    only_bots, attended = Partija(node, [], bots=4), Partija(node, bots=3, clock={"move_s": 60})
    assert attended.play(until=lambda view: view["turn"] >= 12)["turn"] >= 12
    assert only_bots.view()["turn"] == 0

    view = eventually(lambda: (view := attended.view())["to_move"] == 0 and view)
    clock.advance_to(view["deadline"])
    eventually(lambda: attended.view()["turn"] > view["turn"])
    Partija(node, bots=3).play(until=lambda view: view["turn"] >= 12)
    assert attended.view()["turn"] == view["turn"] + 1


def test_bots_alone_play_to_the_end(start_server):
    partija = Partija(start_server(rate_limit=1000), [], bots=4)
    eventually(lambda: partija.view()["status"] == "finished")


def test_a_caller_has_so_many_running_tables_and_each_that_ends_makes_room(start_server):
    node = start_server(tables_per_caller=2)
    ona = node.player()
    opening = partial(ona.send, "POST", "/v1/partijas")
    first, playing = opening(key="first").json(), Partija(node, opener=ona)
    assert refusal(opening()) == (409, "too_many")
    assert opening(key="first").json()["id"] == first["id"]
    assert node.player().send("POST", "/v1/partijas").is_success
    assert (
        refusal(ona.on(start_server(beside=node, tables_per_caller=2)).send("POST", "/v1/partijas"))[0] == 409
    )

    ona.delete(f"/v1/partijas/{first['id']}")
    assert [opening().status_code for _ in range(2)] == [201, 409]
    playing.seed_play()
    assert [opening().status_code for _ in range(2)] == [201, 409]


def test_a_burst_gets_no_more_tables_and_a_frontend_a_hundred_times_as_many(start_server):
    node = start_server(tables_per_caller=1)
    answers = at_once([partial(node.player().send, "POST", "/v1/partijas")] * 10)
    assert sorted(answer.status_code for answer in answers) == [201] + [409] * 9
    frontend = node.staff("frontend")
    assert [frontend.send("POST", "/v1/partijas").status_code for _ in range(101)] == [201] * 100 + [409]
