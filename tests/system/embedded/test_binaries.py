import pytest

from kingas_domain.errors import UserError
from kingas_local import Postgres, binaries, conda, scratch_data_dir
from tests.system.embedded.probes import sql

pytestmark = pytest.mark.slow


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """An empty cache, and an installer that fails as it does without a network."""
    installer = tmp_path / "installer.py"
    installer.write_text("raise SystemExit('error sending request')")
    monkeypatch.setattr(conda, "INSTALLER", installer)
    monkeypatch.setattr(conda, "cache_dir", lambda: tmp_path / "cache")
    return installer


@pytest.mark.parametrize(
    ("version", "message"),
    [
        ("99", "made by Postgres 99, which this machine does not have.*error sending request$"),
        ("13", "made by Postgres 13; Kingas needs 14 or later"),
        ("", "names no version of Postgres"),
    ],
)
def test_data_of_a_postgres_that_cannot_be_had_is_refused_and_left_alone(tmp_path, offline, version, message):
    cluster = tmp_path / "postgres/data"
    cluster.mkdir(parents=True)
    (cluster / "PG_VERSION").write_text(f"{version}\n")
    with pytest.raises(UserError, match=message):
        Postgres(cluster.parent).start()
    assert [path.name for path in cluster.iterdir()] == ["PG_VERSION"]


def test_a_failed_install_is_tried_again_and_a_finished_one_is_not(offline):
    with pytest.raises(UserError, match="from conda-forge failed: error sending request"):
        conda.installed("redis-server 8.*")
    offline.write_text("import os, sys; os.mkdir(sys.argv[2])")
    prefix = conda.installed("redis-server 8.*")
    offline.unlink()
    assert conda.installed("redis-server 8.*") == prefix


def test_a_cluster_keeps_its_own_version_of_postgres_whatever_the_machine_prefers(tmp_path):
    preferred = binaries.major_version(binaries.postgres_programs() / "postgres")
    first = Postgres(tmp_path)
    first.version = other = 16 if preferred == 17 else 17
    with first:
        sql(first.url, "CREATE TABLE kept AS SELECT 56")
    with Postgres(tmp_path) as second:
        assert int(sql(second.url, "SHOW server_version_num")) // 10_000 == other
        assert sql(second.url, "TABLE kept") == 56


@pytest.mark.parametrize(("version", "chosen"), [("7.0.15", True), ("6.0.16", False)])
def test_the_machines_redis_is_used_unless_it_is_too_old(monkeypatch, version, chosen):
    with scratch_data_dir() as folder:
        program = folder / "redis-server"
        program.write_text(f"#!/bin/sh\necho Redis server v={version} sha=00000000:0\n")
        for path in (folder, program):
            path.chmod(0o755)
        monkeypatch.setenv("PATH", str(folder))
        assert (binaries.redis_program.__wrapped__() == program) is chosen


def test_an_update_goes_beside_the_release_in_use_and_unused_ones_are_deleted(offline, monkeypatch):
    monkeypatch.setattr(conda, "_in_use", {})
    offline.write_text("import os, sys; os.mkdir(sys.argv[2])")
    in_use = conda.installed("caddy 2.*")
    assert conda.outdated() == []
    conda.update()
    conda.update()
    assert conda.outdated() == ["caddy"]
    newest = conda.installed("caddy 2.*")
    assert sorted(in_use.parent.glob("caddy*")) == [in_use, newest]
    offline.write_text("raise SystemExit('error sending request')")
    with pytest.raises(UserError):
        conda.update()
    assert conda.installed("caddy 2.*") == newest


def test_the_newest_release_is_not_installed_again(monkeypatch):
    monkeypatch.setattr(conda, "_in_use", {})
    conda.installed("restic 0.*")
    conda.update()
    newest = conda.installed("restic 0.*")
    conda.update()
    assert conda.installed("restic 0.*") == newest
