"""Records, hashes and checkpoints outlive whatever an operator may rightly do."""

import json
import lzma
from pathlib import Path

import pytest

from kingas_projections.ledger.posting import LEDGER
from tests.api.money.books import audit, four_players, pay, played, reverse, rule, store
from tests.api.money.lasting import assert_still_holds, dump, restore, vouched_for
from tests.support.stores import private_postgres

pytestmark = pytest.mark.slow

DUMPS = Path(__file__).parents[2] / "fixtures" / "dumps"


@pytest.fixture(scope="module")
def players(club):
    return four_players(club)


@pytest.fixture(scope="module")
def vouched(club, players):
    partijas = [
        store(club, played(players)),
        store(club, played(players, 3, "JPY", seed=1, days_later=30_000)),
    ]
    players[1].post(f"/v1/partijas/{partijas[1]}/disputes", {"deal": 2, "reason": "B says so"})
    rule(club, partijas[0], "adjusted", [0, -8, 0, 0])
    reverse(club, pay(club, players[1], players[0], 48, reference="Cash"))
    return vouched_for(club, partijas)


def test_they_survive_a_rebuild_which_gives_the_same_rows(club, vouched, tmp_path):
    before = [set(club.sql(f"TABLE {table}")) for table in LEDGER.tables]
    club.sql(f"TRUNCATE {', '.join(LEDGER.tables)}")
    assert club.run("rebuild", "ledger").returncode == 0
    assert [set(club.sql(f"TABLE {table}")) for table in LEDGER.tables] == before
    assert_still_holds(club, vouched, tmp_path)


def test_they_survive_an_erasure(club, players, vouched, tmp_path):
    club.admin.delete(f"/v1/players/{players[1].id}", force="true")
    assert club.sql("SELECT 1 FROM secrets WHERE body ~ 'B says so'") == []
    assert_still_holds(club, vouched, tmp_path)


def test_they_survive_a_dump_into_a_new_cluster_and_a_new_signing_key(
    club, players, vouched, start_server, tmp_path
):
    with private_postgres() as postgres:
        restore(postgres.url, dump(club.database_url))
        server = start_server(database_url=postgres.url, signing_key="ab" * 32)
        assert_still_holds(server, vouched, tmp_path)

        pay(server, players[0], "house", 1)
        server.caught_up()
        checkpoint = audit(server, "--since", tmp_path / "checkpoint.json")["checkpoint"]
        assert checkpoint["seq"] == vouched["checkpoint"]["seq"] + 1
        assert checkpoint["key"] != vouched["checkpoint"]["key"]
        server.stop()


@pytest.mark.parametrize("release", ["0.1.0"])
def test_the_frozen_database_of_a_release_still_opens(release, stores, start_server, tmp_path):
    vouched, url = json.loads((DUMPS / f"{release}.json").read_text()), stores.new_database()
    restore(url, lzma.decompress((DUMPS / f"{release}.sql.xz").read_bytes()))
    server = start_server(database_url=url)
    assert_still_holds(server, vouched, tmp_path)

    assert server.run("rebuild").returncode == 0
    assert_still_holds(server, vouched, tmp_path)

    [disputed] = server.admin.items("/v1/disputes", status="open")
    server.admin.post(f"/v1/disputes/{disputed['id']}/ruling", {"outcome": "void", "reason": "Years later"})
    server.caught_up()
    report = audit(server, "--since", tmp_path / "checkpoint.json")
    assert (report["faults"], report["entries"]) == ([], len(vouched["hashes"]) + 2)
