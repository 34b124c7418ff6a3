"""Stores that are set up in other ways than ours."""

import asyncio
import secrets

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from kingas_store.database import Database
from tests.support.api import Partija
from tests.support.server import run_kingas
from tests.support.stores import NOT_DURABLE, private_postgres
from tests.support.waiting import eventually

WARNING = "Postgres may log seeds"


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)


def granted(owner_url, role):
    """The URL of a new role that has a node's rights."""
    sql(owner_url, f"CREATE ROLE {role} LOGIN PASSWORD '{role}'")
    result = run_kingas("migrate", "--grant", role, database_url=owner_url)
    assert result.returncode == 0, result.stderr
    return make_conninfo(owner_url, user=role, password=role)


def test_a_second_install_in_another_schema_has_a_relay_and_a_role_of_its_own(start_server):
    first = start_server()
    sql(first.database_url, 'CREATE SCHEMA "Second"')
    owner = make_conninfo(first.database_url, options='-csearch_path="Second"')
    second = start_server(database_url=granted(owner, f"node_{secrets.token_hex(6)}"))
    for node in (first, second):
        partija = Partija(node, [])
        node.caught_up()
        assert [item["id"] for item in node.admin.items("/v1/partijas")] == [partija.id]


def test_options_in_the_redis_url_cannot_change_what_the_reader_is_given(start_server, stores):
    node = start_server(
        redis_url=f"{stores.redis_url}?protocol=3&decode_responses=true&legacy_responses=false"
    )
    for _ in range(3):
        Partija(node, [])
        node.caught_up()
    assert node.anonymous.get("/health/ready")["status"] == "ok"
    assert "kingas.feed" not in node.output()


def test_any_failure_of_the_redis_client_shows_and_loses_nothing(start_server, stores):
    node = start_server(redis_url=f"{stores.redis_url}?no_such_option=1", redis_at_start="optional")
    partija = Partija(node, [])
    node.caught_up()
    assert [item["id"] for item in node.admin.items("/v1/partijas")] == [partija.id]
    health = node.anonymous.get("/health/ready")
    assert (health["status"], health["redis"]) == ("degraded", False)


@pytest.mark.slow
def test_secrets_stay_out_of_a_csv_log_of_every_statement_or_the_node_warns(start_server):
    logging = {"logging_collector": "on", "log_destination": "csvlog", "log_min_duration_statement": 0}
    failures = {"log_min_error_statement": "error", "log_parameter_max_length_on_error": -1}
    with private_postgres(**NOT_DURABLE | logging | failures) as postgres:

        def log():
            return "".join(file.read_text() for file in (postgres.directory / "data/log").glob("*.csv"))

        def play_at(url):
            node = start_server(database_url=url)
            invite = Partija(node).invite
            sql(postgres.url, "ALTER TABLE outbox ADD CONSTRAINT shut CHECK (false) NOT VALID")
            assert node.admin.send("POST", "/v1/partijas").status_code == 503
            sql(postgres.url, "ALTER TABLE outbox DROP CONSTRAINT shut")
            node.stop()
            sql(postgres.url, f"SELECT 'after {node.port}'")
            eventually(lambda: f"after {node.port}" in log())
            return invite, WARNING in node.output()

        _, warned = play_at(postgres.url)
        assert not warned
        restricted = granted(postgres.url, "node")
        sql(postgres.url, "ALTER ROLE node SET log_parameter_max_length = 0")
        _, warned = play_at(restricted)
        assert not warned
        assert "json_to_recordset" in log()
        assert "seeds" not in log()

        sql(postgres.url, "ALTER ROLE node RESET ALL")
        invite, warned = play_at(restricted)
        assert warned
        assert invite in log()


def test_a_scan_of_a_whole_table_starts_no_parallel_workers(server):
    async def plan():
        async with await Database(server.database_url).connect() as connection:
            await connection.fetch("CREATE TABLE scanned AS SELECT generate_series(1, 300000) AS number")
            try:
                return await connection.fetch("EXPLAIN SELECT count(*) FROM scanned WHERE number = 1")
            finally:
                await connection.fetch("DROP TABLE scanned")

    steps = str(asyncio.run(plan()))
    assert "Seq Scan" in steps and "Gather" not in steps
