"""`kingas install`, on a system in a scratch directory."""

import re
import stat
import subprocess
import sys

import pytest

from kingas_local.restic import Repository
from kingas_local.server import free_port
from kingas_tools.hosting.service import Service
from tests.support.programs import program
from tests.support.server import environment

pytestmark = pytest.mark.slow

UNIT, WANTED = (
    "etc/systemd/system/kingas.service",
    "etc/systemd/system/multi-user.target.wants/kingas.service",
)


@pytest.fixture
def kingas(tmp_path):
    program("systemd-analyze")
    (tmp_path / "etc").mkdir()

    def run(command, *arguments, **settings):
        words = [sys.executable, "-m", "kingas_tools", command, "--root", tmp_path, *arguments]
        return subprocess.run(words, env=environment(**settings), capture_output=True, text=True)

    return run


def test_it_makes_a_user_and_a_hardened_unit_may_be_repeated_and_is_undone_without_loss(kingas, tmp_path):
    first = kingas("install", "--domain", "Club.test", cors_origins="https://a.test", admin_key='a"$\\' * 10)
    assert (first.returncode, first.stderr) == (0, "")
    settings = Service(tmp_path).settings()
    assert settings["KINGAS_BACKUP_PASSWORD"] in first.stdout and "https://club.test/#/admin" in first.stdout
    assert settings["KINGAS_ADMIN_KEY"] == 'a"$\\' * 10
    assert stat.S_IMODE((tmp_path / "etc/kingas/environment").stat().st_mode) == 0o600
    assert re.search("^kingas:.*nologin$", (tmp_path / "etc/passwd").read_text(), re.MULTILINE)
    assert (tmp_path / WANTED).is_symlink()

    analyze = [program("systemd-analyze"), "--recursive-errors=no"]
    verified = subprocess.run([*analyze, "verify", tmp_path / UNIT], capture_output=True, text=True)
    assert (verified.returncode, verified.stderr) == (0, "")
    exposure = [analyze[0], "security", "--offline=yes", "--threshold=25", tmp_path / UNIT]
    assert subprocess.run(exposure, capture_output=True).returncode == 0

    again = kingas("install", "--backup-to", "/mnt/disk/kingas")
    assert (again.returncode, settings["KINGAS_BACKUP_PASSWORD"] in again.stdout) == (0, False)
    settings["KINGAS_BACKUP_TO"] = "/mnt/disk/kingas"
    assert Service(tmp_path).settings() == settings
    assert 'ReadWritePaths="-/mnt/disk/kingas"' in (tmp_path / UNIT).read_text()

    (kept := tmp_path / "var/lib/kingas/postgres").mkdir(parents=True)
    assert [kingas("uninstall").returncode for _ in range(2)] == [0, 0]
    assert not ((tmp_path / UNIT).exists() or (tmp_path / WANTED).is_symlink())
    assert kept.exists() and Service(tmp_path).settings() == settings


def test_the_password_that_opens_the_backups_is_not_replaced(kingas, tmp_path):
    Repository(str(tmp_path / "mnt/old"), "its own").create()
    arguments = ("install", "--domain", "club.test", "--backup-to", "/mnt/old")
    for password, status in (("its own", 0), ("another", 2), ("", 0)):
        assert kingas(*arguments, backup_password=password).returncode == status
        assert Service(tmp_path).settings()["KINGAS_BACKUP_PASSWORD"] == "its own"


def test_a_password_that_an_sftp_server_has_not_accepted_replaces_none(kingas, tmp_path):
    arguments = (
        "install",
        "--domain",
        "club.test",
        "--backup-to",
        f"sftp://me@127.0.0.1:{free_port()}//kingas",
    )
    for password, status in (("its own", 0), ("another", 2), ("its own", 0)):
        assert kingas(*arguments, backup_password=password).returncode == status
        assert Service(tmp_path).settings()["KINGAS_BACKUP_PASSWORD"] == "its own"


def test_what_would_go_wrong_later_is_refused_before_anything_is_written(kingas, tmp_path):
    (tmp_path / "srv/photos").mkdir(parents=True)
    Repository(str(tmp_path / "mnt/old"), "its own").create()
    named = ("--domain", "club.test")
    for cause, arguments, settings in [
        ("Give --domain", (), {}),
        ("KINGAS_SIGNUP must be", named, {"signup": "maybe"}),
        ("no setting KINGAS_SINGUP", named, {"singup": "closed"}),
        ("KINGAS_ACME_ROOT must be", named, {"acme_root": tmp_path / "missing.pem"}),
        ("KINGAS_MEMORY_MB must be", named, {"memory_mb": "1G"}),
        ("holds other files", (*named, "--backup-to", "/srv"), {}),
        ("cannot be kept in", (*named, "--backup-to", "/tmp/backups"), {}),
        ("password does not open", (*named, "--backup-to", "/mnt/old"), {}),
    ]:
        result = kingas("install", *arguments, **settings)
        assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
    assert list((tmp_path / "etc").iterdir()) == []
