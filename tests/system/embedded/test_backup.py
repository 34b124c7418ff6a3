import json
import re
import signal
import stat
import subprocess
import zipfile
from pathlib import Path

import psycopg
import pytest
from click.testing import CliRunner

from kingas_domain.errors import UserError
from kingas_local import embedded_stores, existing_stores, scratch_data_dir
from kingas_local.backup import back_up, restore_backup
from kingas_tools.cli.backup import backup, restore
from tests.support.api import Caller, example_partija
from tests.support.cases import EXAMPLE_MOVES
from tests.support.server import KINGAS, Server, environment, run_kingas
from tests.support.waiting import eventually
from tests.system.embedded.probes import sql

pytestmark = pytest.mark.slow

KEYS = {"admin.key": b"a" * 43, "signing.key": b"5" * 64}


@pytest.fixture(scope="module")
def saved():
    """A stopped data directory, and a backup of it."""
    with scratch_data_dir() as folder:
        with embedded_stores(folder / "data", redis=False) as stores:
            sql(stores.database_url, "CREATE TABLE names AS SELECT 'Žilvinas'")
        for name, key in KEYS.items():
            (folder / "data" / name).write_bytes(key)
        back_up(folder / "data", folder / "backup.zip")
        yield folder / "data", folder / "backup.zip"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def rewritten(file, target, changes):
    """A well-formed copy of a backup with some members replaced, or dropped."""
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            if (content := changes.get(name, old.read(name))) is not None:
                new.writestr(name, content)
    return target


def test_a_restore_brings_back_the_database_and_the_keys_for_the_owner_alone(saved, tmp_path):
    _, file = saved
    restore_backup(file, tmp_path / "new")
    assert mode(file) == 0o600
    for name, key in KEYS.items():
        assert ((tmp_path / "new" / name).read_bytes(), mode(tmp_path / "new" / name)) == (key, 0o600)
    with existing_stores(tmp_path / "new") as stores:
        assert sql(stores.database_url, "TABLE names") == "Žilvinas"


def test_the_guides_commands_make_a_copy(saved):
    guide = (Path(__file__).parents[3] / "docs/deploy.md").read_text()
    with scratch_data_dir() as folder:
        for line in re.findall(r"^kingas (.*)", guide, re.MULTILINE):
            result = run_kingas(*line.split(), cwd=folder, data_dir=saved[0])
            assert (result.returncode, result.stderr) == (0, "")
        with existing_stores(folder / "restored") as stores:
            assert sql(stores.database_url, "TABLE names") == "Žilvinas"


def test_a_backup_overwrites_no_file(saved):
    data_dir, file = saved
    before = file.read_bytes()
    with pytest.raises(UserError, match="never overwrites"):
        back_up(data_dir, file)
    assert file.read_bytes() == before


def test_a_backup_that_fails_leaves_no_file(saved, tmp_path):
    with pytest.raises(UserError, match="no embedded database"):
        back_up(tmp_path / "typo", tmp_path / "backup.zip")
    with pytest.raises(UserError, match=r"Cannot write the backup .*No such file"):
        back_up(saved[0], tmp_path / "typo/backup.zip")
    assert list(tmp_path.iterdir()) == []


def test_a_restore_overwrites_no_database_and_no_key(saved, tmp_path):
    data_dir, file = saved
    with pytest.raises(UserError, match="already holds a database"):
        restore_backup(file, data_dir)
    (tmp_path / "signing.key").write_text("another")
    with pytest.raises(UserError, match="is not the backup's key"):
        restore_backup(file, tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"signing.key": "another"}


def test_a_backup_cut_short_or_with_any_byte_changed_is_refused_or_holds_the_same(saved, tmp_path):
    data_dir, file = saved
    whole = file.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :] for at in range(len(whole))]
    damaged = tmp_path / "damaged.zip"
    for content in [b"", b"{}", whole[: len(whole) // 2], whole[:-1], *flipped]:
        damaged.write_bytes(content)
        # The directory is occupied, so a file that passes for sound stops at the next check.
        with pytest.raises(UserError, match=r"is damaged|already holds") as refusal:
            restore_backup(damaged, data_dir)
        assert "\n" not in str(refusal.value)
        if "already holds" in str(refusal.value):
            with zipfile.ZipFile(damaged) as found, zipfile.ZipFile(file) as sound:
                assert all(found.read(name) == sound.read(name) for name in sound.namelist())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"signing.key": None}, "is damaged.*signing.key"),
        ({"manifest.json": json.dumps({"format": "kingas-backup/2"})}, "has the format 'kingas-backup/2'"),
        ({"database.dump": b"no dump" * 100_000}, "pg_restore: .*valid archive"),
    ],
)
def test_a_backup_that_cannot_go_in_whole_leaves_nothing_behind(saved, tmp_path, changes, message):
    file = rewritten(saved[1], tmp_path / "changed.zip", changes)
    with pytest.raises(UserError, match=message):
        restore_backup(file, tmp_path / "new")
    assert list(tmp_path.glob("new/*")) == []


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_after_a_restore_is_killed_nothing_is_served_until_it_is_run_again(saved, tmp_path, number):
    with subprocess.Popen(
        [*KINGAS, "restore", saved[1], "--data-dir", tmp_path], env=environment()
    ) as process:
        eventually((tmp_path / "restoring/password").exists, within_s=60)
        process.send_signal(number)
    served = run_kingas("serve", "--port", 0, data_dir=tmp_path)
    assert (served.returncode, "Run `kingas restore` again" in served.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["restoring"]
    restore_backup(saved[1], tmp_path)
    with existing_stores(tmp_path) as stores:
        assert sql(stores.database_url, "TABLE names") == "Žilvinas"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGKILL])
def test_a_backup_that_a_signal_ends_leaves_no_key_and_no_hidden_file(saved, tmp_path, number):
    command = [*KINGAS, "backup", tmp_path / "backup.zip", "--data-dir", saved[0]]
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with existing_stores(saved[0]) as stores, psycopg.connect(stores.database_url) as connection:
        connection.execute("LOCK TABLE names")
        with subprocess.Popen(
            command, env=environment(), preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
        ) as process:
            eventually(lambda: sql(stores.database_url, waiting), within_s=60)
            process.send_signal(number)
            try:
                process.wait(20)
            finally:
                connection.rollback()
    left = list(tmp_path.iterdir())
    assert [path.suffix for path in left] == [".partial"] * (number == signal.SIGKILL)
    assert not any(path.name.startswith(".") or KEYS["signing.key"] in path.read_bytes() for path in left)


def test_a_restore_onto_a_full_disk_says_so(tmp_path):
    """No real disk is filled: loading the backup's one row writes to /dev/full."""
    with embedded_stores(tmp_path / "data", redis=False) as stores:
        sql(
            stores.database_url,
            """
            CREATE FUNCTION fits() RETURNS bool AS 'SELECT true' LANGUAGE sql;
            CREATE TABLE large (n int CHECK (fits())); INSERT INTO large VALUES (1);
            CREATE OR REPLACE FUNCTION fits() RETURNS bool
            AS $$ BEGIN COPY (SELECT repeat('x', 99999)) TO '/dev/full'; END $$ LANGUAGE plpgsql
            """,
        )
        back_up(tmp_path / "data", tmp_path / "backup.zip")
    with pytest.raises(UserError, match="is full, so nothing was restored"):
        restore_backup(tmp_path / "backup.zip", tmp_path / "new")
    assert list(tmp_path.glob("new/*")) == []


def test_a_backup_names_no_file_but_the_keys(saved, tmp_path):
    with zipfile.ZipFile(saved[1]) as archive:
        manifest = json.loads(archive.read("manifest.json")) | {"keys": ["../elsewhere"]}
    file = rewritten(saved[1], tmp_path / "changed.zip", {"manifest.json": json.dumps(manifest)})
    with pytest.raises(UserError, match="Invalid enum value"):
        restore_backup(file, tmp_path / "new")


def test_a_key_that_is_only_a_setting_is_said_to_be_missing(tmp_path):
    with embedded_stores(tmp_path / "data", redis=False):
        (tmp_path / "data/admin.key").write_bytes(KEYS["admin.key"])
        settings = {"KINGAS_DATA_DIR": str(tmp_path / "data"), "KINGAS_ADMIN_KEY": "another"}
        result = CliRunner().invoke(backup, [str(tmp_path / "backup.zip")], env=settings)
    assert result.exit_code == 0
    assert result.stderr.splitlines() == [
        "KINGAS_ADMIN_KEY overrides the backup's admin.key: keep its value with the backup",
        "The backup has no signing.key: keep the value of KINGAS_SIGNING_KEY with it",
    ]


@pytest.mark.parametrize("command", [backup, restore])
def test_a_database_that_is_not_embedded_is_left_to_its_own_tools(tmp_path, command):
    settings = {"KINGAS_DATABASE_URL": "postgresql:///kingas", "KINGAS_DATA_DIR": str(tmp_path)}
    with pytest.raises(UserError, match="use pg_dump"):
        CliRunner().invoke(command, [str(tmp_path / "backup.zip")], env=settings, catch_exceptions=False)


def test_a_server_backed_up_in_mid_partija_plays_on_from_the_restore_with_the_same_keys(tmp_path):
    def server_in(name):
        return Server(None, None, data_dir=tmp_path / name, admin_key=None, signing_key=None)

    with server_in("old") as old:
        admin = old.admin = Caller(old, (tmp_path / "old/admin.key").read_text().strip())
        partija = example_partija(old, moves=100, over_http=True)
        record, view = admin.get(f"{partija.path}/record"), partija.view(0)
        saved = run_kingas("backup", tmp_path / "backup.zip", "--data-dir", tmp_path / "old")
        assert (saved.returncode, saved.stderr) == (0, "")
    restored = run_kingas("restore", tmp_path / "backup.zip", "--data-dir", tmp_path / "new", "--keep-tables")
    assert (restored.returncode, restored.stderr) == (0, "")

    with server_in("new") as new:
        partija.opener, partija.players = admin.on(new), [player.on(new) for player in partija.players]
        assert partija.view(0) == view
        assert partija.opener.get(f"{partija.path}/record")["events"] == record["events"]
        assert new.anonymous.items("/v1/signing-keys") == [{"key": record["receipt"]["key"]}]
        partija.play_moves(EXAMPLE_MOVES[100:])
        new.database_url = json.loads((tmp_path / "new/running.json").read_text())["database_url"]
        new.caught_up()
        assert partija.opener.get(f"{partija.path}/scoreboard")["settlement"]["amounts"] == [56, -48, -20, 12]
        with pytest.raises(psycopg.errors.InsufficientPrivilege, match="append-only"):
            new.sql("DELETE FROM events")
