"""What `kingas doctor` finds."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from kingas_local.restic import Repository
from kingas_server.operations.doctor import examine
from kingas_server.operations.machine import Backups, Machine
from tests.support.api import refusal
from tests.support.server import run_kingas
from tests.system.hosting.outside import write_certificate

NOW, DAY, GB = datetime.now(UTC), timedelta(days=1), 2**30


@pytest.fixture
def found(tmp_path, monkeypatch):
    def find(free=10 * GB, days_left=40, outdated=(), **backups):
        usage = shutil.disk_usage(tmp_path)._replace(total=20 * GB, free=free)
        monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
        if days_left is not None:
            ends = NOW + days_left * DAY
            write_certificate(
                tmp_path / "caddy/certificates/ca/club.test/club.test.crt", ends - 90 * DAY, ends
            )
        usual = {"is_beside": False, "current_at": NOW, "drilled_at": NOW - 6 * DAY}
        saved = Backups("s3:far", 3600, since=NOW - 30 * DAY, **usual | backups)
        machine = Machine("", True, "club.test", backups=saved, outdated=list(outdated))
        return [finding.code for finding in examine(tmp_path, machine)]

    return find


@pytest.mark.parametrize(
    ("state", "codes"),
    [
        ({}, []),
        ({"is_beside": True}, ["backup_beside"]),
        ({"failure": "no room"}, ["backup_failed"]),
        ({"current_at": NOW - DAY}, ["backup_old"]),
        ({"drill_failure": "faults"}, ["drill_failed"]),
        ({"drilled_at": None}, ["drill_overdue"]),
        ({"free": GB}, ["disk_full"]),
        ({"days_left": None}, ["no_certificate"]),
        ({"days_left": 10}, ["certificate_expiring"]),
        ({"days_left": -1}, ["certificate_expiring"]),
        ({"outdated": ["caddy"]}, ["restart_needed"]),
    ],
)
def test_each_trouble_of_a_machine_is_found(found, state, codes):
    assert found(**state) == codes


def test_a_repository_on_this_machine_is_told_from_one_elsewhere_and_shown_without_its_password(tmp_path):
    near = [str(tmp_path / "new/folder"), "s3:http://127.0.0.1:9000/b", "sftp:me@localhost:/b"]
    far = ["s3:s3.example/bucket", "sftp:me@nas.example:/b", "rest:https://me:hunter2@nas.example/"]
    assert [Repository(it, "").is_beside(tmp_path) for it in near + far] == [True] * 3 + [False] * 3
    assert str(Repository(far[2], "")) == "rest:https://me@nas.example/"


@pytest.mark.slow
def test_an_admin_is_told_of_a_clock_adrift_and_a_stopped_projection(start_server, clock):
    server = start_server(clock=clock)

    def doctor(token=server.admin.token):
        return run_kingas("doctor", "--json", url=server.url, token=token)

    assert (doctor().returncode, doctor(server.player().token).returncode) == (0, 2)
    assert refusal(server.staff("auditor").send("GET", "/v1/diagnosis")) == (403, "forbidden")
    clock.advance(seconds=90)
    server.tells_the_time()
    server.sql("UPDATE checkpoints SET stopped = 'on purpose' WHERE projection = 'ratings'")
    result = doctor()
    assert result.returncode == 1
    assert {it["code"] for it in json.loads(result.stdout)["findings"]} == {
        "clock_adrift",
        "projection_stopped",
    }
