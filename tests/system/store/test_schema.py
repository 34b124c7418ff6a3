from functools import partial
from hashlib import sha256

import psycopg
import pytest

from kingas_migrations.apply import migrate, pending
from tests.support.api import Partija, refusal
from tests.support.racing import at_once
from tests.support.server import run_kingas


def migrated(url):
    with psycopg.connect(url, autocommit=True) as connection:
        return migrate(connection)


@pytest.mark.parametrize("table", ["events", "feed", "secrets"])
@pytest.mark.parametrize("statement", ["UPDATE {} SET stream = 'x'", "DELETE FROM {}", "TRUNCATE {}"])
def test_postgres_refuses_to_change_the_log(server, table, statement):
    Partija(server, [])
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="append-only"):
        server.sql(statement.format(table))


def test_the_stored_bytes_are_the_ones_that_were_hashed(server):
    partija = Partija(server)
    partija.play(until=lambda view: view["scores"])
    rows = server.sql(
        """
        SELECT e.body, hash, s.body, e.body::json->>'sealed' FROM events e LEFT JOIN secrets s USING (stream, seq)
        WHERE stream = %s
        """,
        [partija.id],
    )
    assert len(rows) == partija.view()["seq"]
    for body, stored_hash, secret, sealed in rows:
        assert sha256(body.encode()).hexdigest() == stored_hash
        assert (secret and sha256(secret.encode()).hexdigest()) == sealed


def test_migrations_that_start_at_once_are_applied_once(stores):
    url = stores.new_database()
    with psycopg.connect(url, autocommit=True) as connection:
        every = list(pending(connection))
    assert sorted(at_once([partial(migrated, url)] * 6)) == [[]] * 5 + [every]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("UPDATE migrations SET checksum = '' WHERE name = '0001_log.sql'", "another 0001_log.sql"),
        ("INSERT INTO migrations VALUES ('9999_later.sql', '')", "newer than this release"),
    ],
)
def test_a_node_refuses_an_edited_migration_and_a_newer_database(stores, change, cause):
    migrated(url := stores.new_database())
    with psycopg.connect(url) as connection:
        connection.execute(change)
    refused = run_kingas("serve", "--port", 0, database_url=url, redis_url=stores.redis_url)
    assert refused.returncode == 2 and cause in refused.stderr


def test_a_node_decides_nothing_on_a_stream_with_a_type_that_it_does_not_know(start_server):
    server = start_server()
    partija = Partija(server)
    player, view = partija.mover()
    server.sql(
        """
        WITH head AS (UPDATE streams SET seq = seq + 1, hash = 'later' WHERE id = %s RETURNING id, seq)
        INSERT INTO events SELECT id, seq, 'later', '{"type":"from_a_later_release"}' FROM head
        """,
        [partija.id],
    )
    move = {"turn": 0, "move": view["legal_moves"][0]}
    assert refusal(player.send("POST", f"{partija.path}/moves", move)) == (503, "unknown_event")
    assert server.sql("SELECT count(*) FROM events") == [(view["seq"] + 1,)]
    assert Partija(server).play(until=lambda view: view["turn"] == 3)["turn"] == 3
