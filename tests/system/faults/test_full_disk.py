"""Postgres cannot write. No real disk is filled: a table lies on /dev/full, or a file-size limit is hit."""

import subprocess
import sys

import pytest

from tests.support.api import Partija
from tests.support.waiting import eventually
from tests.system.chaos.processes import frozen, status
from tests.system.faults.checks import (
    assert_equal_to_a_fresh_fold,
    assert_unavailable,
    deals_scored,
    log_lines,
    next_move,
    open_transaction,
    until_accepted,
)

pytestmark = pytest.mark.slow

# Only its owner may limit a process, and a container's root is often not allowed to either.
LIMIT_FILE_SIZE = """
import contextlib, os, resource, sys
owner = os.stat(sys.argv[1])
if os.geteuid() != owner.st_uid:
    os.setgid(owner.st_gid)
    os.setuid(owner.st_uid)
for pid in sys.argv[2:]:
    with contextlib.suppress(ProcessLookupError):
        resource.prlimit(int(pid), resource.RLIMIT_FSIZE, (0, 0))
"""


def fill_disk_under(server, postgres, table):
    """Every write to an empty table now fails with ENOSPC. Gives the function that makes room again."""
    with open_transaction(server, f"TRUNCATE {table}") as connection:
        [(name,)] = connection.execute("SELECT pg_relation_filepath(%s)", [table]).fetchall()
        file = postgres.directory / "data" / name
        aside = file.rename(file.with_name("aside"))
        file.symlink_to("/dev/full")

    def make_room():
        # Backends have the device open, so the table gets a new file. It is still empty, and the lock keeps it so.
        with open_transaction(server, f"TRUNCATE {table}"):
            aside.replace(file)

    return make_room


def test_on_a_full_disk_a_move_gets_503_and_stores_nothing_while_reading_goes_on(postgres, start_server):
    server = start_server(database_url=postgres.url)
    partija = Partija(server)
    before, send = partija.play(deals_scored(1)), next_move(partija)
    server.caught_up()
    make_room = fill_disk_under(server, postgres, "outbox")
    for _ in range(3):
        assert_unavailable(send())
    assert_unavailable(partija.opener.send("POST", "/v1/partijas", key="a-table"))
    assert partija.view()["hash"] == before["hash"]
    assert partija.opener.get(f"{partija.path}/scoreboard")["scores"] == before["scores"]
    assert "No space left on device" in log_lines(server, logger="kingas.store")[0]["error"]

    make_room()
    assert until_accepted(send)["replayed"] is False
    until_accepted(lambda: partija.opener.send("POST", "/v1/partijas", key="a-table"))
    assert_equal_to_a_fresh_fold(server)
    assert len(server.admin.items("/v1/partijas")) == 2


def test_a_projection_and_a_sign_up_without_room_wait_for_it(postgres, start_server):
    server = start_server(database_url=postgres.url)
    make_room = fill_disk_under(server, postgres, "players")
    assert_unavailable(server.anonymous.send("POST", "/v1/players", {"name": "Ona"}))
    make_room()
    make_room = fill_disk_under(server, postgres, "scoreboards")
    Partija(server).play(deals_scored(1))
    [line] = eventually(
        lambda: log_lines(server, message="The scoreboard projection failed, and starts again")
    )
    assert "No space left on device" in line["error"]
    assert server.metrics()['kingas_projection_lag{projection="scoreboard"}'] > 30
    make_room()
    assert_equal_to_a_fresh_fold(server)


def test_when_the_write_ahead_log_has_no_room_postgres_stops_and_nothing_acknowledged_is_lost(
    postgres, start_server
):
    server = start_server(database_url=postgres.url)
    partija = Partija(server)
    before, send = partija.play(deals_scored(1)), next_move(partija)
    with frozen(postgres.pid) as family:
        subprocess.run(
            [sys.executable, "-c", LIMIT_FILE_SIZE, postgres.directory, *map(str, family)], check=True
        )
    assert_unavailable(send())
    eventually(lambda: not status(postgres.pid), within_s=60)
    assert_unavailable(server.anonymous.send("GET", "/health/ready"))

    postgres.start()
    assert until_accepted(lambda: partija.opener.send("GET", partija.path))["hash"] == before["hash"]
    assert until_accepted(send)["replayed"] is False
    assert_equal_to_a_fresh_fold(server)
