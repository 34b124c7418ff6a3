"""Whatever happens between an append and its readers, the projections end equal to a fresh fold."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

import pytest
import redis

from tests.support.api import Partija, example_partija
from tests.support.cases import EXAMPLE_MOVES
from tests.support.server import Server
from tests.support.stores import private_redis
from tests.support.waiting import eventually
from tests.system.faults.checks import (
    assert_equal_to_a_fresh_fold,
    assert_unavailable,
    deals_scored,
    following,
    log_lines,
    open_transaction,
    until_accepted,
)

pytestmark = pytest.mark.slow

LAST_MOVE_OF_DEAL_1 = 31
WAITING = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()"


@pytest.fixture(scope="module")
def nodes(stores):
    with (
        private_redis() as own,
        Server(stores.new_database(), own.url) as first,
        Server(first.database_url, own.url) as second,
    ):
        yield first, second


@pytest.fixture
def redis_client(nodes):
    with redis.from_url(nodes[0].redis_url) as client:
        yield client
        client.execute_command("ACL", "SETUSER", "default", "+@all")
        client.config_set("maxmemory", 0)


@contextmanager
def appends_held(server, partija, then):
    """The partija's appends draw their outbox id, wait for the block to end, and run the statement `then`."""
    server.sql(f"""
        CREATE OR REPLACE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS
            $$ BEGIN PERFORM pg_advisory_xact_lock(1); {then}; END $$;
        CREATE TRIGGER hold AFTER INSERT ON outbox
            FOR EACH ROW WHEN (NEW.stream = '{partija.id}') EXECUTE FUNCTION hold()
    """)
    try:
        with open_transaction(server, "SELECT pg_advisory_xact_lock(1)"):
            yield
    finally:
        server.sql("DROP TRIGGER hold ON outbox")


def scoring_move_overtaken(nodes, then):
    """The move that scores a deal is held at one node, while a whole deal of another partija lands."""
    first, second = nodes
    held, later = example_partija(first, moves=LAST_MOVE_OF_DEAL_1), Partija(second)
    player, view = held.mover()
    body = {"turn": view["turn"], "move": EXAMPLE_MOVES[LAST_MOVE_OF_DEAL_1]}

    def send():
        return player.send("POST", f"{held.path}/moves", body)

    with ThreadPoolExecutor() as pool, appends_held(first, held, then):
        answer = pool.submit(send)
        eventually(lambda: first.sql(WAITING))
        later.play(deals_scored(1))
        second.caught_up()
        assert len(later.opener.get(f"{later.path}/scoreboard")["scores"]) == 1
        assert held.opener.on(second).get(f"{held.path}/scoreboard")["scores"] == []
    return held, send, answer.result()


def test_a_commit_held_open_while_later_ones_land_is_not_skipped(nodes):
    held, _, _ = scoring_move_overtaken(nodes, then="RETURN NULL")
    assert_equal_to_a_fresh_fold(nodes[0])
    assert len(held.opener.get(f"{held.path}/scoreboard")["scores"]) == 1


def test_a_rolled_back_append_leaves_no_trace_and_holds_nothing_up(nodes):
    held, send, answer = scoring_move_overtaken(nodes, then="RAISE query_canceled")
    assert_unavailable(answer)
    assert_equal_to_a_fresh_fold(nodes[0])
    assert held.opener.get(f"{held.path}/scoreboard")["scores"] == held.view()["scores"] == []
    assert until_accepted(send)["replayed"] is False
    assert_equal_to_a_fresh_fold(nodes[0])
    assert len(held.opener.get(f"{held.path}/scoreboard")["scores"]) == 1


def test_a_long_transaction_of_someone_else_does_not_stall_the_feed(nodes):
    with open_transaction(nodes[0], "SELECT pg_current_xact_id()"):
        Partija(nodes[0]).play(deals_scored(1))
        assert_equal_to_a_fresh_fold(nodes[0])


def assert_readers_keep_up(nodes, harm):
    """Plays a deal, and then nothing more: no later append can show a reader that it has missed some."""
    partija = Partija(nodes[0])
    with following(partija.opener.on(nodes[1]), partija) as events:
        nodes[0].caught_up()
        harm()
        last = partija.play(deals_scored(1))["seq"]
        assert [event["seq"] for event in islice(events, last)] == list(range(1, last + 1))
    assert_equal_to_a_fresh_fold(nodes[0])


def test_a_redis_flush_followed_by_silence_loses_nothing(nodes, redis_client):
    def flush_and_fall_silent():
        eventually(redis_client.keys)
        redis_client.execute_command("ACL", "SETUSER", "default", "-xadd")
        redis_client.flushall()

    assert_readers_keep_up(nodes, flush_and_fall_silent)
    assert redis_client.keys() == []


def test_a_redis_that_is_out_of_memory_is_reported_and_loses_nothing(nodes, redis_client):
    assert_readers_keep_up(nodes, lambda: redis_client.config_set("maxmemory", 1))
    errors = [
        line["error"] for node in nodes for line in log_lines(node, logger="kingas.relay", level="warning")
    ]
    assert "maxmemory" in errors[-1]
    assert not any("appends" in error for error in errors)


@pytest.mark.parametrize("junk", [{"appends": "[[1,"}, {"other": "field"}, {"appends": "[]"}])
def test_junk_in_the_redis_stream_loses_nothing(nodes, redis_client, junk):
    def add_junk():
        [key] = eventually(redis_client.keys)
        # Far ahead, so that it also keeps the relay from adding anything.
        redis_client.xadd(key, junk)

    assert_readers_keep_up(nodes, add_junk)
    redis_client.flushall()


def test_two_databases_on_one_redis_keep_their_own_histories(start_server):
    servers = [start_server(), start_server()]
    partijas = [Partija(server) for server in servers]
    # In step, so that each position is in Redis for one just as the other's readers ask for it.
    for turn in range(1, 36):
        for seed, partija in enumerate(partijas):
            partija.play(lambda view, turn=turn: view["turn"] >= turn, seed)
    for server, partija in zip(servers, partijas, strict=True):
        assert_equal_to_a_fresh_fold(server)
        assert [item["id"] for item in server.admin.items("/v1/partijas")] == [partija.id]
        [(epoch,)] = server.sql("SELECT feed_epoch()")
        with redis.from_url(server.redis_url) as client:
            entries = client.xrange(f"kingas:feed:{epoch}")
        assert entries
        assert all(partija.id.encode() in fields[b"appends"] for _, fields in entries)
