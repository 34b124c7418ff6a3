"""Commits need a synchronous standby, and there is none."""

from concurrent.futures import ThreadPoolExecutor, wait

import psycopg
import pytest

from tests.support.api import Partija
from tests.support.waiting import eventually
from tests.system.faults.checks import (
    assert_unavailable,
    next_move,
    until_accepted,
)

pytestmark = pytest.mark.slow

WAITING = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'"


@pytest.fixture
def silent_standby(postgres):
    """It is connected and confirms nothing, so only a commit that waits can tell."""
    with psycopg.connect(postgres.url, replication="true", autocommit=True):
        yield


def name_standbys(server, names):
    server.sql(f"ALTER SYSTEM SET synchronous_standby_names = '{names}'")
    server.sql("SELECT pg_reload_conf()")
    eventually(lambda: server.sql("SHOW synchronous_standby_names") == [(names,)])


def a_payment(server):
    body = {"from": server.player().id, "to": "house", "amount": 5, "currency": "EUR"}
    return lambda: server.admin.send("POST", "/v1/payments", body, key="once")


def a_move(server):
    return next_move(Partija(server))


def a_seat(server):
    partija, player = Partija(server, []), server.player()
    return lambda: player.send("POST", f"{partija.path}/seats", {"invite": partija.invite})


@pytest.mark.usefixtures("silent_standby")
@pytest.mark.parametrize(
    ("command", "end"),
    [(a_payment, "pg_terminate_backend"), (a_move, "pg_terminate_backend"), (a_seat, "pg_cancel_backend")],
)
def test_neither_a_commit_whose_wait_was_ended_nor_its_repeat_is_acknowledged(
    postgres, start_server, command, end
):
    server = start_server(database_url=postgres.url)
    send = command(server)
    server.caught_up()
    [(before,)] = server.sql("SELECT count(*) FROM events")
    name_standbys(server, "absent")
    with ThreadPoolExecutor() as pool:

        def answer_when_its_wait_is_ended():
            answer = pool.submit(send)
            while not wait([answer], timeout=0.05).done:
                server.sql(f"SELECT {end}(pid) {WAITING}")
            return answer.result()

        assert_unavailable(answer_when_its_wait_is_ended())
        [(stored,)] = server.sql("SELECT count(*) FROM events")
        assert stored > before
        assert_unavailable(answer_when_its_wait_is_ended())
    name_standbys(server, "")
    until_accepted(send)
    assert server.sql("SELECT count(*) FROM events") == [(stored,)]
    server.caught_up()


def test_a_standby_that_is_not_connected_shows_before_any_write_waits(postgres, start_server):
    server = start_server(database_url=postgres.url)
    name_standbys(server, "absent")
    eventually(lambda: server.anonymous.get("/health/ready").get("standby_missing"))
    assert_unavailable(server.admin.send("POST", "/v1/partijas"))
    assert server.sql(f"SELECT count(*) {WAITING}") == [(0,)]


@pytest.mark.usefixtures("silent_standby")
def test_writes_do_not_pile_up_and_health_says_why_they_are_refused(postgres, start_server):
    server = start_server(database_url=postgres.url)
    partija = Partija(server)
    server.caught_up()
    name_standbys(server, "absent")
    # Nothing has told the node yet, so this one waits until its time is up.
    assert_unavailable(server.admin.send("POST", "/v1/partijas"))
    for _ in range(10):
        assert_unavailable(server.admin.send("POST", "/v1/partijas"))
        assert_unavailable(server.admin.send("POST", "/v1/players", {"name": "Ona"}))
    # The second would be a background job's, begun in the same moment.
    assert server.sql(f"SELECT count(*) {WAITING}") in ([(1,)], [(2,)])
    health = server.anonymous.get("/health/ready")
    assert (health["status"], health["standby_missing"]) == ("degraded", True)
    assert server.metrics()["kingas_standby_missing"] == 1
    assert partija.view()["status"] == "playing"
    name_standbys(server, "")
    until_accepted(next_move(partija))
    eventually(lambda: server.anonymous.get("/health/ready")["status"] == "ok")


def test_a_node_that_requires_a_standby_takes_no_write_from_a_primary_that_names_none(start_server):
    server = start_server(standby="required")
    assert server.anonymous.get("/health/ready")["standby_missing"]
    assert_unavailable(server.admin.send("POST", "/v1/partijas"))
    assert server.sql("SELECT count(*) FROM events") == [(0,)]


def test_a_primary_that_comes_up_without_the_standbys_name_is_reported(postgres, start_server):
    server = start_server(database_url=postgres.url)
    name_standbys(server, "absent")
    eventually(lambda: server.anonymous.get("/health/ready").get("standby_missing"))
    server.sql("ALTER SYSTEM RESET synchronous_standby_names")
    postgres.stop()
    postgres.start()
    until_accepted(lambda: server.admin.send("POST", "/v1/partijas"))
    health = server.anonymous.get("/health/ready")
    assert (health["status"], health["standby_missing"]) == ("degraded", True)
