"""A store or a node that hangs holds nobody up for long."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from tests.support.api import Partija
from tests.support.waiting import eventually
from tests.system.chaos.processes import frozen
from tests.system.chaos.wire import Wire
from tests.system.faults.checks import (
    assert_equal_to_a_fresh_fold,
    assert_unavailable,
    deals_scored,
    following,
    log_lines,
    next_move,
    open_transaction,
    until_accepted,
)

pytestmark = pytest.mark.slow

LEADS = "This process is now the relay"


def test_a_frozen_postgres_gets_503s_and_the_retried_move_is_stored_once(postgres, start_server):
    server = start_server(database_url=postgres.url)
    partija = Partija(server)
    send = next_move(partija)
    with frozen(postgres.pid), ThreadPoolExecutor() as pool:
        reading = pool.submit(partija.opener.send, "GET", partija.path)
        assert_unavailable(send())
        assert_unavailable(reading.result())
    assert until_accepted(send)["view"]["turn"] == 1
    assert_equal_to_a_fresh_fold(server)


def test_a_commit_whose_answer_is_lost_gets_503_and_its_retry_is_a_replay(stores, start_server):
    with Wire(stores.new_database()) as wire:
        server = start_server(database_url=wire.url)
        partija = Partija(server)
        # By now the append is a prepared statement, so its first answer comes after the commit.
        before, send = partija.play(lambda view: view["turn"] == 10), next_move(partija)
        with wire.losing_answers():
            assert_unavailable(send())
        answer = until_accepted(send)
        assert (answer["replayed"], answer["view"]["turn"]) == (True, before["turn"] + 1)
        assert_equal_to_a_fresh_fold(server)


def test_a_node_replaces_connections_that_have_died_without_a_word(stores, start_server):
    with Wire(stores.new_database()) as to_postgres, Wire(stores.redis_url) as to_redis:
        server = start_server(database_url=to_postgres.url, redis_url=to_redis.url)
        partija = Partija(server)
        send = next_move(partija)
        with following(partija.opener, partija) as events:
            backlog = list(islice(events, partija.view()["seq"]))
            to_postgres.forget()
            to_redis.forget()
            assert_unavailable(send())
            assert until_accepted(send)["replayed"] is False
            assert next(events)["seq"] == len(backlog) + 1
        assert_equal_to_a_fresh_fold(server)


def test_a_frozen_relay_is_replaced_and_does_no_harm_when_it_wakes(start_server):
    leader = start_server()
    eventually(lambda: log_lines(leader, message=LEADS))
    other = start_server(beside=leader)
    partija = Partija(leader)
    partija.play(lambda view: view["turn"] == 20)
    with frozen(leader.process.pid):
        Partija(other).play(deals_scored(1))
        assert_equal_to_a_fresh_fold(other)
        assert log_lines(other, message=LEADS)
    partija.play(deals_scored(2))
    assert_equal_to_a_fresh_fold(leader)


def test_a_long_lock_gets_503s_and_leaves_no_session_waiting_for_it(start_server):
    server = start_server()
    partija = Partija(server)
    send = next_move(partija)
    with open_transaction(server, "SELECT FROM streams FOR UPDATE"):
        assert_unavailable(send())
        waiting = (
            "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
        )
        assert server.sql(waiting) == []
    assert until_accepted(send)["replayed"] is False


def test_sigterm_ends_a_node_whose_stores_are_frozen_and_waiting_requests_get_503(
    postgres, own_redis, start_server
):
    server = start_server(database_url=postgres.url, redis_url=own_redis.url)
    partija = Partija(server)
    send = next_move(partija)
    with (
        following(partija.opener, partija),
        ThreadPoolExecutor() as pool,
        frozen(postgres.pid),
        frozen(own_redis.pid),
    ):
        waiting = [pool.submit(send), pool.submit(partija.opener.send, "GET", partija.path)]
        assert_unavailable(server.anonymous.send("GET", "/health/ready"))
        assert server.stop() == 0
        for request in waiting:
            assert_unavailable(request.result())
    assert all("graceful shutdown" in line["message"] for line in log_lines(server, level="error"))
    assert "Traceback" not in server.output()
