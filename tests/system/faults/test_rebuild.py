"""`kingas rebuild` gives the rows that the live projections gave."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from kingas_projections.registry import PROJECTIONS
from tests.support.api import EURO_CENT, Partija, example_partija
from tests.support.server import KINGAS, Server, environment, run_kingas
from tests.support.waiting import eventually
from tests.system.chaos.evidence import READ_MODELS, read_models
from tests.system.faults.checks import assert_equal_to_a_fresh_fold, deals_scored, open_transaction

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def club(stores):
    """A node with rows in every read model but those of clubs, which their own tests rebuild."""
    with Server(stores.new_database(), stores.redis_url) as server:
        partija = Partija(server, stake=EURO_CENT)
        partija.seed_play()
        dispute = partija.players[1].post(f"{partija.path}/disputes", {"deal": 6, "reason": "The king"})
        ruling = {"outcome": "adjusted", "scores": [0, -8, 0, 0], "reason": "So it was"}
        server.admin.post(f"/v1/disputes/{dispute['id']}/ruling", ruling)
        payment = {"from": partija.players[0].id, "to": "house", "amount": 48, "currency": "EUR"}
        server.admin.post("/v1/payments", payment)
        yield server


def rows_of(server):
    server.caught_up()
    return read_models(server.database_url)


def rebuild(server, *projection):
    result = server.run("rebuild", *projection)
    assert result.returncode == 0, result.stderr


@contextmanager
def rebuild_held_before_its_swap(server):
    """Gives the process, which has folded the scoreboard and now waits to replace its rows."""
    with (
        open_transaction(server, "LOCK scoreboard_members IN SHARE MODE") as holder,
        subprocess.Popen([*KINGAS, "rebuild", "scoreboard"], env=environment(**server.settings)) as process,
    ):
        try:
            waiting = "SELECT 1 FROM pg_locks WHERE relation = 'scoreboard_members'::regclass AND NOT granted"
            eventually(lambda: server.sql(waiting), within_s=60)
            yield process
        finally:
            holder.rollback()


def test_a_rebuild_of_a_store_without_events_gives_no_rows(stores):
    url = stores.new_database()
    result = run_kingas("rebuild", database_url=url)
    assert result.returncode == 0, result.stderr
    tables = read_models(url)
    assert {row["position"] for row in tables.pop("checkpoints")} == {0}
    assert tables == {table: [] for projection in PROJECTIONS.values() for table in projection.tables}


def test_a_rebuild_into_empty_tables_and_another_after_it_give_the_same_rows(club):
    live = rows_of(club)
    assert all(live[table] for table in READ_MODELS)
    club.sql(f"TRUNCATE {', '.join(live.keys() - {'checkpoints'})}")
    for _ in range(2):
        rebuild(club)
        assert rows_of(club) == live
    assert_equal_to_a_fresh_fold(club)


def test_a_rebuild_of_one_projection_mends_that_one_alone(club):
    live = rows_of(club)
    club.sql("UPDATE scoreboards SET status = 'open'; UPDATE standings SET wins = 99")
    rebuild(club, "scoreboard")
    assert [table for table, rows in rows_of(club).items() if rows != live[table]] == ["standings"]
    rebuild(club, "leaderboard")
    assert rows_of(club) == live


def test_two_rebuilds_at_once_during_play_give_the_same_rows_and_readers_always_see_some(club):
    first = club.admin.items("/v1/partijas")[-1]
    with ThreadPoolExecutor() as pool:
        rebuilds = [pool.submit(rebuild, club) for _ in range(2)]
        while not all(future.done() for future in rebuilds):
            Partija(club, stake=EURO_CENT).play(deals_scored(1))
            assert club.admin.items("/v1/partijas")[-1] == first
        for future in rebuilds:
            future.result()
    assert_equal_to_a_fresh_fold(club)


def test_play_and_reading_go_on_while_a_rebuild_replaces_the_rows(club):
    partija = example_partija(club, moves=32)
    before = rows_of(club)["scoreboards"]
    with rebuild_held_before_its_swap(club) as process:
        partija.play(deals_scored(2))
        assert club.sql("SELECT count(*) FROM scoreboards") == [(len(before),)]
        assert len(partija.opener.get(f"{partija.path}/scoreboard")["scores"]) == 1
    assert process.returncode == 0
    assert_equal_to_a_fresh_fold(club)
    assert len(partija.opener.get(f"{partija.path}/scoreboard")["scores"]) == 2


def test_a_rebuild_killed_midway_changes_nothing_and_the_live_projection_goes_on(club):
    live = rows_of(club)
    with rebuild_held_before_its_swap(club) as process:
        process.kill()
    assert rows_of(club) == live
    Partija(club).play(deals_scored(1))
    assert_equal_to_a_fresh_fold(club)
