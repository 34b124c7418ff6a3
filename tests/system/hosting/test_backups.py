"""Backups that a server makes by itself, their drill, and an upgrade's."""

import json
from contextlib import nullcontext

import psycopg
import pytest

from kingas_domain.errors import UserError
from kingas_local import existing_stores
from kingas_local.restic import Repository
from kingas_migrations import apply
from kingas_server.operations.machine import read_machine
from kingas_tools.hosting.upgrade import upgrade
from tests.support.api import Caller
from tests.support.clubs import Club
from tests.support.server import ADMIN_KEY, SIGNING_KEY, Server, run_kingas
from tests.support.waiting import eventually
from tests.system.hosting.outside import S3_KEYS, s3

pytestmark = pytest.mark.slow

PASSWORD = "a password for tests"


def backing_up(data_dir, location, **more):
    settings = {"backup_to": location, "backup_password": PASSWORD, "backup_every_s": 1} | more
    return Server(None, None, data_dir=data_dir, **settings)


def until(data_dir, condition):
    return eventually(lambda: condition(backups := read_machine(data_dir).backups) and backups, within_s=90)


def rounds_pass(data_dir, count=2):
    for _ in range(count):
        last = read_machine(data_dir).backups.current_at
        until(data_dir, lambda it, last=last: it.current_at != last)


def codes(server):
    return {it["code"] for it in server.admin.get("/v1/diagnosis")["findings"]}


@pytest.mark.parametrize("kind", ["directory", "s3"])
def test_a_lost_machine_comes_back_from_the_repository_and_its_password(kind, tmp_path, monkeypatch):
    for name, value in S3_KEYS.items():
        monkeypatch.setenv(name, value)
    lost, new = tmp_path / "lost", tmp_path / "new"
    with s3(tmp_path) if kind == "s3" else nullcontext(str(tmp_path / "repository")) as location:
        with backing_up(lost, location) as server:
            assert until(lost, lambda it: it.drilled_at or it.failure).drill_failure is None
            player = server.player("Unikalioji Ona")
            rounds_pass(lost)
            assert codes(server) - {"disk_full"} == {"backup_beside"}
            assert PASSWORD not in server.output() + (lost / "machine.json").read_text()
        assert not (lost / "drill").exists()

        wrong = run_kingas("restore", "--from", location, data_dir=new, backup_password="another")
        assert (wrong.returncode, "password does not open" in wrong.stderr) == (2, True)
        if kind == "s3":
            keys = {"AWS_SECRET_ACCESS_KEY": "another"}
            denied = run_kingas(
                "restore", "--from", location, data_dir=new, backup_password=PASSWORD, env=keys
            )
            assert (denied.returncode, "Check your key" in denied.stderr) == (2, True), denied.stderr
        result = run_kingas("restore", "--from", location, data_dir=new, backup_password=PASSWORD)
        assert (result.returncode, result.stderr) == (0, "")
    with Server(None, None, data_dir=new, admin_key=None, signing_key=None) as server:
        assert Caller(server, player.token).get("/v1/me")["name"] == "Unikalioji Ona"
        assert Caller(server, ADMIN_KEY).get("/v1/me")["role"] == "admin"
        assert (new / "signing.key").read_text().strip() == SIGNING_KEY


def test_only_a_change_is_saved_and_another_server_does_not_push_the_backups_out(tmp_path):
    data, repository = tmp_path / "data", Repository(str(tmp_path / "repository"), PASSWORD)
    with backing_up(data, repository.location) as server:
        until(data, lambda it: it.drilled_at)

        def is_quiet():
            """Postgres's own statistics count as a change, so one round may not show it."""
            before = repository.snapshots()
            rounds_pass(data)
            return repository.snapshots() == before

        assert any(is_quiet() for _ in range(3))
        seen = set()
        while len(seen) < 6:
            server.player()
            rounds_pass(data, 1)
            seen |= {it.id for it in repository.snapshots()}
        rounds_pass(data)
    # The newest three, the oldest, and perhaps the last of the hour before.
    assert len(kept := repository.snapshots()) <= 5
    with backing_up(tmp_path / "empty", repository.location, signing_key=None) as stranger:
        assert "another server's backups" in until(tmp_path / "empty", lambda it: it.failure).failure
        assert "backup_failed" in codes(stranger)
    assert repository.snapshots() == kept


def test_backups_go_on_after_a_restore_of_one_from_before_the_signing_key_was_replaced(tmp_path):
    data, older, location = tmp_path / "data", tmp_path / "older", tmp_path / "repository"
    repository = Repository(str(location), PASSWORD)
    with backing_up(data, location, backup_every_s=None):
        until(data, lambda it: it.current_at)
    with backing_up(data, location, backup_every_s=None, signing_key="ab" * 32):
        eventually(lambda: len(repository.snapshots()) == 2, within_s=90)

    def restore(*arguments):
        result = run_kingas(
            "restore", "--from", location, *arguments, data_dir=older, backup_password=PASSWORD
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    first, _ = restore("--list").splitlines()
    restore("--snapshot", first.split()[0])
    assert (older / "signing.key").read_text().strip() == SIGNING_KEY
    with backing_up(older, location, backup_every_s=None):
        assert until(older, lambda it: it.current_at or it.failure).failure is None


def test_the_drill_audits_each_club_and_reports_a_backup_that_is_not_sound(tmp_path):
    data, location = tmp_path / "data", tmp_path / "repository"
    with Server(None, None, data_dir=data) as server:
        server.database_url = json.loads((data / "running.json").read_text())["database_url"]
        club = Club(server)
        club.sheet()
        server.caught_up()
        server.sql("UPDATE ledger_postings SET amount = 2 * amount WHERE book = %s", [club.id])
    with backing_up(data, location) as server:
        assert club.id in until(data, lambda it: it.drilled_at).drill_failure
        doctor = run_kingas("doctor", data_dir=data, admin_key=ADMIN_KEY)
        assert (doctor.returncode, "The last drill failed" in doctor.stdout) == (1, True)
    assert run_kingas("rebuild", data_dir=data).returncode == 0
    with backing_up(data, location) as server:
        assert until(data, lambda it: it.drilled_at).drill_failure is None
    stopped = run_kingas("doctor", data_dir=data)
    assert (stopped.returncode, "no backup off this machine" in stopped.stdout) == (2, True)


def test_an_upgrade_backs_up_first_and_a_failed_one_leaves_the_old_data_whole(tmp_path, monkeypatch):
    data = tmp_path / "data"
    with Server(None, None, data_dir=data) as server:
        player = server.player("Ona")
    known = apply._migrations()
    broken = {"9998_fine.sql": "DELETE FROM tokens", "9999_broken.sql": "SELECT no_such_thing()"}
    monkeypatch.setattr(apply, "_migrations", lambda: known | broken)
    with (
        existing_stores(data) as stores,
        psycopg.connect(stores.database_url, autocommit=True) as connection,
        pytest.raises(UserError, match=r"no_such_thing.*The database is as it was.*before-9998.zip"),
    ):
        upgrade(connection, data)
    copy = tmp_path / "copy"
    assert run_kingas("restore", data / "before-upgrade/before-9998.zip", data_dir=copy).returncode == 0
    for directory in (data, copy):
        with Server(None, None, data_dir=directory) as server:
            assert Caller(server, player.token).get("/v1/me")["name"] == "Ona"
