"""`kingas project` takes projections from the nodes, which take them back when it is gone."""

import signal

import psycopg
import pytest

from kingas_projections.registry import PROJECTIONS
from tests.api.money.books import balances, four_players, pay
from tests.support.api import example_partija
from tests.support.projector import claimed, projector
from tests.support.server import Server, run_kingas
from tests.support.waiting import eventually
from tests.system.faults.checks import assert_equal_to_a_fresh_fold

pytestmark = pytest.mark.slow

NOTE_MOVERS = """
    CREATE TABLE movers (projection text, process text);
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN INSERT INTO movers VALUES (NEW.projection, current_setting('application_name')); RETURN NULL; END $$;
    CREATE TRIGGER note AFTER UPDATE ON checkpoints FOR EACH ROW EXECUTE FUNCTION note()
"""


@pytest.fixture(scope="module")
def node(stores):
    # It never stands in, so only a claim that has ended can give it a projection.
    with Server(stores.new_database(), stores.redis_url, timeouts={"UNATTENDED_S": 600}) as server:
        server.sql(NOTE_MOVERS)
        yield server


def apart(node, process, *names):
    url = f"{node.database_url}?application_name={process}"
    return projector(url, *names, timeouts={"UNATTENDED_S": 600})


def movers(node):
    """Which process runs each projection while a payment is booked."""
    node.caught_up()
    node.sql("TRUNCATE movers")
    players = four_players(node)
    pay(node, *players[:2], 5)
    assert balances(node, players) == [5, -5, None, None]
    node.caught_up()
    rows = node.sql("SELECT projection, string_agg(DISTINCT process, ' and ') FROM movers GROUP BY 1")
    return dict(rows)


def all_by(process):
    return dict.fromkeys(PROJECTIONS, process)


def test_each_process_runs_those_that_it_names_and_the_node_the_rest(node):
    with apart(node, "books", "ledger"), apart(node, "boards", "scoreboard", "ratings"):
        eventually(lambda: claimed(node) == {"ledger", "scoreboard", "ratings"})
        example_partija(node)
        theirs = {"ledger": "books", "scoreboard": "boards", "ratings": "boards"}
        assert movers(node) == all_by("kingas") | theirs
        assert_equal_to_a_fresh_fold(node)
        assert node.anonymous.get("/health/ready")["status"] == "ok"


@pytest.mark.parametrize("end", [signal.SIGTERM, signal.SIGKILL, signal.SIGSTOP], ids=lambda end: end.name)
def test_the_node_takes_over_from_one_that_has_ended_or_is_frozen(node, end):
    eventually(lambda: not claimed(node))
    with apart(node, "apart") as process:
        eventually(lambda: claimed(node) == set(PROJECTIONS))
        assert movers(node) == all_by("apart")
        process.send_signal(end)
        eventually(lambda: not claimed(node))
        assert movers(node) == all_by("kingas")
        if end == signal.SIGTERM:
            assert process.wait(10) == 0
        if end == signal.SIGSTOP:
            process.send_signal(signal.SIGCONT)
            eventually(lambda: claimed(node) == set(PROJECTIONS))
            assert movers(node) == all_by("apart")


def test_a_second_one_waits_and_takes_over_from_the_first(node):
    eventually(lambda: not claimed(node))
    with apart(node, "first") as first:
        eventually(lambda: claimed(node) == set(PROJECTIONS))
        with apart(node, "second"):
            eventually(lambda: node.sql("SELECT 1 FROM pg_stat_activity WHERE application_name = 'second'"))
            assert movers(node) == all_by("first")
            first.kill()
            eventually(lambda: movers(node) == all_by("second"))


def test_a_nodes_health_names_a_projection_that_has_stopped_in_another_process(node):
    with apart(node, "books", "ledger"):
        eventually(lambda: claimed(node) == {"ledger"})
        node.sql("ALTER TABLE ledger_postings RENAME TO mislaid")
        try:
            pay(node, *four_players(node)[:2], 5)
            eventually(lambda: node.anonymous.get("/health/ready")["stopped_projections"] == ["ledger"])
            assert node.metrics()['kingas_projection_lag{projection="ledger"}'] == 1
        finally:
            node.sql("ALTER TABLE mislaid RENAME TO ledger_postings")
        assert_equal_to_a_fresh_fold(node)


@pytest.mark.parametrize(("names", "cause"), [((), "KINGAS_DATABASE_URL"), (("ledgr",), "'ledger'")])
def test_it_refuses_to_start_without_a_database_or_with_an_unknown_name(names, cause):
    result = run_kingas("project", *names)
    assert (result.returncode, cause in result.stderr) == (2, True)


def test_a_node_stands_in_for_a_claim_that_makes_no_progress(start_server):
    node = start_server(timeouts={"UNATTENDED_S": 0.2})
    with psycopg.connect(node.database_url, autocommit=True) as idler:
        idler.execute("SELECT pg_advisory_lock('checkpoints'::regclass::oid::int, hashtext('ledger'))")
        assert claimed(node) == {"ledger"}
        players = four_players(node)
        pay(node, *players[:2], 5)
        node.caught_up()
        assert balances(node, players) == [5, -5, None, None]
