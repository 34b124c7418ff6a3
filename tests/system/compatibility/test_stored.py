"""What each release stored opens whole. tests/fixtures/backups has the files."""

import json
import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.api.money.books import audit, balances, pay
from tests.api.money.lasting import assert_still_holds
from tests.support.api import EURO_CENT, Caller, Partija
from tests.support.cases import EXAMPLE_MOVES
from tests.support.server import Server, environment, run_kingas
from tests.support.waiting import eventually
from tests.system.compatibility.release import RELEASES, release_program

pytestmark = pytest.mark.slow

BACKUPS = Path(__file__).parents[2] / "fixtures/backups"
MOVES_MADE = 40


@contextmanager
def restored(release, folder, clock, *, by_itself=False, days_later=1):
    """Today's node on the release's backup, and what the release had answered."""
    stored, data = json.loads((BACKUPS / f"{release}.json").read_text()), folder / "data"
    restore = ["restore", BACKUPS / f"{release}.zip", "--data-dir", data]
    if by_itself:
        subprocess.run([*release_program(release), *restore], env=environment(), check=True)
    else:
        done = run_kingas(*restore)
        assert (done.returncode, done.stderr) == (0, "")
    clock.set_to(stored["vouched"]["checkpoint"]["at"])
    clock.advance(days=days_later)
    with Server(None, None, data_dir=data, admin_key=None, signing_key=None, clock=clock) as server:
        server.admin = Caller(server, (data / "admin.key").read_text().strip())
        server.database_url = json.loads((data / "running.json").read_text())["database_url"]
        yield server, stored


@pytest.mark.parametrize("by_itself", [False, True], ids=["backup", "data directory"])
@pytest.mark.parametrize("release", RELEASES)
def test_it_opens_whole_and_goes_on(release, by_itself, tmp_path, clock):
    with restored(release, tmp_path, clock, by_itself=by_itself) as (server, stored):
        assert_still_holds(server, stored["vouched"], tmp_path)
        assert server.anonymous.items("/v1/signing-keys")[0]["key"] == stored["vouched"]["checkpoint"]["key"]
        players, path = [Caller(server, *player) for player in stored["players"]], stored["unfinished"]
        assert [player.get("/v1/me")["name"] for player in players] == ["Žilvinas", "Rūta", "Jonas", "Ona"]
        assert [player.get(path)["deal"]["hand"] for player in players] == stored["hands"]

        # An idempotency key that the release stored still answers for its request.
        payment = {"from": players[2].id, "to": "house", "amount": 20, "currency": "EUR"}
        assert server.admin.post("/v1/payments", payment, key="slip-1")["id"] == stored["payment"]

        view = players[0].get(path)
        for move in EXAMPLE_MOVES[MOVES_MADE : 2 * MOVES_MADE]:
            view = players[view["to_move"]].post(f"{path}/moves", {"turn": view["turn"], "move": move})[
                "view"
            ]
        assert (view["turn"], len(view["scores"])) == (2 * MOVES_MADE, 2)

        pay(server, "house", players[0], 88)
        assert balances(server, players) == [0, -80, 0, 12]
        assert audit(server, "--since", tmp_path / "checkpoint.json", token=stored["auditor"])["ok"]


@pytest.mark.parametrize("release", RELEASES)
def test_its_unfinished_partija_ends_after_14_idle_days(release, tmp_path, clock):
    with restored(release, tmp_path, clock, days_later=14) as (server, stored):
        eventually(lambda: server.admin.get(stored["unfinished"])["ended"] == "idle")
        assert len(server.admin.get(stored["unfinished"])["scores"]) == 1


def test_a_club_keeps_its_book_statements_standings_and_sign_ins(tmp_path, clock):
    with restored("0.2.0", tmp_path, clock) as (server, stored):
        club = stored["club"]
        members = [Caller(server, *member) for member in club["members"]]
        owner, book = members[0], {"club": club["id"]}

        def assert_as_it_was():
            server.caught_up()
            assert [it["hash"] for it in owner.items("/v1/ledger/entries", **book)] == club["hashes"]
            found = owner.items("/v1/ledger/balances", **book)
            assert {it["account"]: it["amount"] for it in found} == club["balances"]
            assert owner.items("/v1/leaderboard", **book) == club["standings"]

        assert_as_it_was()
        assert server.run("rebuild", data_dir=tmp_path / "data").returncode == 0
        assert_as_it_was()

        for was in club["statements"]:
            now = owner.get(f"/v1/statements/{was['id']}")
            assert (now["receipt"], now["balances"]) == (was["receipt"], was["balances"])
            for statement in (was, now):
                (tmp_path / "statement.json").write_text(json.dumps(statement))
                assert run_kingas("verify", tmp_path / "statement.json").returncode == 0
        signed_in = server.anonymous.post("/v1/sign-ins", {"login": "benas", "password": "password"})
        assert signed_in["id"] == Caller(server, club["linked"]).get("/v1/me")["id"] == members[1].id

        for member in members[1:4]:
            sheet = member.post(f"{club['pending']}/confirmations")
        assert sheet["status"] == "settled"
        server.caught_up()
        owner.post(f"/v1/clubs/{club['id']}/statements", {})

        (state := tmp_path / "state").mkdir()
        shutil.copy(BACKUPS / "0.2.0-state.sqlite", state / "state.sqlite")
        (tmp_path / "checkpoint.json").write_text(json.dumps(club["checkpoint"]))
        for options in (("--state", state), ("--since", tmp_path / "checkpoint.json")):
            report = audit(server, "--club", club["id"], *options, token=owner.token)
            assert report["faults"] == []
        kinds = Counter(kind for item in report["review"] for kind in item["kinds"])
        assert (kinds["older_rules"], kinds["netted"]) == (3, 2)


def test_a_bundle_is_still_sound():
    done = run_kingas("audit", "--json", "--offline", BACKUPS / "0.2.0-bundle.zip")
    report = json.loads(done.stdout)
    assert (report["faults"], report["statements"], report["sheets"]) == ([], 2, 7)
    assert report["consent"] is False


def test_an_upgrade_waits_for_the_old_nodes_to_stop_and_costs_a_live_table_no_time(start_server, clock):
    old = start_server(command=release_program())
    partija = Partija(old, clock={"move_s": 60, "reserve_s": 0})
    player, view = partija.mover()
    old.caught_up()
    refused = old.run("migrate")
    assert refused.returncode == 2 and "Stop them all" in refused.stderr

    old.stop()
    eventually(lambda: old.run("migrate").returncode == 0)
    clock.advance(hours=1)
    player = player.on(start_server(beside=old, clock=clock))
    eventually(lambda: player.get(partija.path)["deadline"] > player.server.now())
    assert (
        player.post(f"{partija.path}/moves", {"turn": 0, "move": view["legal_moves"][0]})["view"]["turn"] == 1
    )


def test_a_restore_voids_a_staked_partija_that_the_last_release_had_in_play(tmp_path):
    with Server(None, None, data_dir=tmp_path / "old", command=release_program()) as old:
        partija = Partija(old, stake=EURO_CENT)
        partija.play(until=lambda view: view["turn"] == 5)
        backup = [*release_program(), "backup", tmp_path / "backup.zip", "--data-dir", tmp_path / "old"]
        subprocess.run(backup, env=environment(), check=True)
    done = run_kingas("restore", tmp_path / "backup.zip", "--data-dir", tmp_path / "new")
    assert f"Voided the partija {partija.id}" in done.stdout
    with Server(None, None, data_dir=tmp_path / "new") as server:
        view = partija.players[0].on(server).get(partija.path)
        assert (view["status"], view["abandoned"]["cause"]) == ("void", "restore")
