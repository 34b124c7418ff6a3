"""What waits for a lock must hold up nothing else."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from kingas_store.database import POOL_SIZES
from tests.support.api import Partija
from tests.support.waiting import eventually
from tests.system.faults.checks import (
    assert_equal_to_a_fresh_fold,
    assert_unavailable,
    next_move,
    open_transaction,
)

pytestmark = pytest.mark.slow

WAITING = "SELECT query FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
# Longer than any test, so that whatever waits for a lock is still waiting at its end.
PATIENT = {"WAIT_FOR_LOCK_S": 600}


def lock_on(partija):
    return open_transaction(partija.server, f"SELECT FROM streams WHERE id = '{partija.id}' FOR UPDATE")


def has_set_a_stream_aside(server):
    return server.sql(
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND query LIKE '%AS free%' "
        "AND pid <> pg_backend_pid()"
    )


def test_a_lock_on_one_streams_row_holds_up_only_that_stream(start_server):
    server = start_server(timeouts=PATIENT)
    locked, free = Partija(server), Partija(server)
    move = next_move(locked)
    with ThreadPoolExecutor() as threads:
        with lock_on(locked):
            copies = [threads.submit(move) for _ in range(3)]
            eventually(lambda: has_set_a_stream_aside(server))
            assert free.play(until=lambda view: view["turn"] == 20)["turn"] == 20
            assert not any(copy.done() for copy in copies)
        assert [copy.result().status_code for copy in copies] == [200] * 3
    assert locked.view()["turn"] == 1
    assert_equal_to_a_fresh_fold(server)


def test_a_command_gives_up_on_a_lock_that_stays_and_stores_nothing(start_server):
    partija = Partija(start_server(timeouts={"WAIT_FOR_LOCK_S": 0.2}))
    move = next_move(partija)
    with lock_on(partija):
        assert_unavailable(move())
        assert_unavailable(move())
    assert partija.view()["turn"] == 0
    assert move().status_code == 200


def test_a_command_waits_for_a_lock_on_a_whole_table(start_server):
    server = start_server(timeouts=PATIENT)
    move = next_move(Partija(server))
    with ThreadPoolExecutor() as threads:
        with open_transaction(server, "LOCK events IN SHARE MODE"):
            answer = threads.submit(move)
            eventually(lambda: server.sql(f"{WAITING} AND query_start < now() - interval '0.2 s'"))
        assert answer.result().status_code == 200


def test_reads_that_fill_their_pool_leave_moves_clocks_and_projections_theirs(start_server, clock):
    server = start_server(clock=clock)
    timed, other = Partija(server, clock={"move_s": 60}), Partija(server)
    deadline, move = timed.view()["deadline"], next_move(other)
    # This node has nothing cached, so that a move must look up its token and load its table.
    server.stop()
    server.start()
    events = "SELECT seq FROM streams WHERE id = %s"
    before = server.sql(events, [timed.id])
    with ThreadPoolExecutor(30) as threads, open_transaction(server, "LOCK signing_keys"):
        reads = [threads.submit(server.anonymous.send, "GET", "/v1/signing-keys") for _ in range(30)]
        eventually(lambda: len(server.sql(WAITING)) == POOL_SIZES["requests"])
        assert move().status_code == 200
        clock.advance_to(deadline)
        eventually(lambda: server.sql(events, [timed.id]) > before)
        server.caught_up()
        assert not any(read.done() for read in reads)
