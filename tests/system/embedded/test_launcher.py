import os
import signal
import socket
import stat
import subprocess
from contextlib import suppress
from urllib.parse import urlsplit

import psycopg
import pytest
import redis

from kingas_domain.errors import UserError
from kingas_local import Postgres, Redis, embedded_stores, existing_stores, scratch_data_dir
from kingas_local.watchdog import PATIENCE_S
from tests.support.waiting import eventually
from tests.system.embedded.parent import ordinary_user, parent
from tests.system.embedded.probes import listening, sql

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def running():
    with scratch_data_dir() as closed:
        # Too long for a Unix socket, awkward for a shell, and under a directory that only its owner enters.
        data_dir = closed / ("ilgas kelias " * 12) / "Žaidimų 'klubas\""
        with embedded_stores(data_dir) as stores:
            yield closed, data_dir, stores


def process_field(pid, name):
    return int(subprocess.check_output(["ps", "-o", f"{name}=", "-p", str(pid)]))


def postmaster(data_dir):
    return int((data_dir / "postgres/data/postmaster.pid").read_text().split()[0])


def test_postgres_is_durable_and_redis_keeps_nothing(running):
    *_, stores = running
    for setting in ("fsync", "synchronous_commit", "full_page_writes"):
        assert sql(stores.database_url, f"SHOW {setting}") == "on"
    assert sql(stores.database_url, "SHOW server_encoding") == "UTF8"
    with redis.from_url(stores.redis_url) as client:
        assert client.config_get("save", "appendonly") == {"save": "", "appendonly": "no"}


def test_the_stores_listen_on_loopback_and_want_their_passwords(running):
    *_, stores = running
    assert sql(stores.database_url, "SHOW listen_addresses") == "127.0.0.1"
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(stores.database_url, password="another")
    with redis.from_url(stores.redis_url) as client:
        assert client.config_get("bind") == {"bind": "127.0.0.1"}
    with pytest.raises(redis.AuthenticationError):
        redis.from_url(f"redis://127.0.0.1:{urlsplit(stores.redis_url).port}").ping()


def test_no_store_runs_as_root_and_no_directory_is_opened_up_for_it(running):
    closed, data_dir, stores = running
    with redis.from_url(stores.redis_url) as client:
        pids = [postmaster(data_dir), client.info()["process_id"]]
    assert 0 not in [process_field(pid, "uid") for pid in pids]
    for directory in (closed, data_dir):
        assert (stat.S_IMODE(directory.stat().st_mode), directory.stat().st_uid) == (0o700, os.geteuid())


def test_a_failed_statement_leaves_no_values_in_the_log(running):
    _, data_dir, stores = running
    sql(
        stores.database_url,
        "CREATE TABLE hands AS SELECT 'KH QS' AS cards; CREATE UNIQUE INDEX ON hands (cards)",
    )
    with pytest.raises(psycopg.errors.UniqueViolation):
        sql(stores.database_url, "INSERT INTO hands VALUES ('KH QS')")
    log = (data_dir / "postgres/server.log").read_text()
    assert "duplicate key" in log
    assert "KH QS" not in log


def test_a_second_server_on_a_data_directory_is_refused_and_disturbs_nothing(running):
    _, data_dir, stores = running
    with pytest.raises(UserError, match="in use by another Kingas process"), embedded_stores(data_dir):
        pass
    with existing_stores(data_dir) as found:
        assert found == stores
    assert sql(stores.database_url, "SELECT 1") == 1


def test_only_the_stores_asked_for_start(tmp_path):
    with embedded_stores(tmp_path, postgres=False) as stores:
        assert stores.database_url is None
        assert listening(stores.redis_url)
    assert not listening(stores.redis_url)
    assert [path.name for path in tmp_path.iterdir()] == ["redis"]


def test_an_operators_command_creates_no_database(tmp_path):
    with pytest.raises(UserError, match="no embedded database"), existing_stores(tmp_path / "typo"):
        pass
    assert not (tmp_path / "typo").exists()


@pytest.mark.parametrize("path", ["file", "file/below"])
def test_a_file_is_no_data_directory(tmp_path, path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match=r"(?i)not a directory"), embedded_stores(tmp_path / path):
        pass


def test_after_kill_9_an_ordinary_user_can_start_again_at_once():
    with scratch_data_dir() as home, ordinary_user(home) as user:
        with parent(home / "data", **user) as (process, database_url, redis_url):
            assert process_field(process.pid, "uid") != 0
            sql(database_url, "CREATE TABLE kept AS SELECT 56")
            process.kill()
            with parent(home / "data", **user) as (_, new_url, _):
                assert sql(new_url, "TABLE kept") == 56
        assert not any(listening(url) for url in (database_url, redis_url, new_url))


def test_the_stores_stop_when_their_parent_is_killed_even_if_they_are_frozen(tmp_path):
    with parent(tmp_path) as (process, *urls):
        os.kill(postmaster(tmp_path), signal.SIGSTOP)
        process.kill()
        eventually(lambda: not any(listening(url) for url in urls))
    with existing_stores(tmp_path) as stores:
        assert sql(stores.database_url, "SELECT 1") == 1


def test_postgres_stops_when_its_watchdog_is_killed_too(tmp_path):
    with parent(tmp_path) as (process, database_url, _):
        os.kill(process_field(postmaster(tmp_path), "ppid"), signal.SIGKILL)
        process.kill()
    with existing_stores(tmp_path) as stores:
        assert sql(stores.database_url, "SELECT 1") == 1
        assert not listening(database_url)


def test_ctrl_c_leaves_the_stores_up_until_the_parent_has_finished(tmp_path):
    with parent(tmp_path) as (process, *urls):
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(4 * PATIENCE_S) == 0
    assert not any(listening(url) for url in urls)
    with existing_stores(tmp_path) as stores:
        assert sql(stores.database_url, "TABLE farewell") == "viso gero"


def test_a_store_that_dies_under_its_server_is_started_again(tmp_path, caplog):
    with embedded_stores(tmp_path) as stores:
        sql(stores.database_url, "CREATE TABLE kept AS SELECT 56")
        with redis.from_url(stores.redis_url) as client:
            os.kill(client.info()["process_id"], signal.SIGKILL)
        os.kill(postmaster(tmp_path), signal.SIGKILL)

        def both_answer():
            with (
                suppress(psycopg.OperationalError, redis.ConnectionError),
                redis.from_url(stores.redis_url) as client,
            ):
                return (
                    len(caplog.messages) >= 2
                    and client.ping()
                    and sql(stores.database_url, "TABLE kept") == 56
                )

        eventually(both_answer)
    assert "The embedded Postgres has ended, and is started again" in caplog.messages
    assert not any(listening(url) for url in (stores.database_url, stores.redis_url))


def test_a_crashed_postgres_comes_back_at_the_same_url_with_its_commits(tmp_path):
    with Postgres(tmp_path) as postgres, psycopg.connect(url := postgres.url, autocommit=True) as idle:
        idle.execute("CREATE TABLE kept AS SELECT 56")
        postgres.kill()
        assert not listening(url)
        postgres.start()
        assert sql(url, "TABLE kept") == 56
        assert "automatic recovery" in postgres.log.read_text()


def test_a_stopped_redis_comes_back_empty_at_the_same_url(tmp_path):
    with Redis(tmp_path) as server, redis.from_url(server.url) as client:
        client.set("key", "value")
        server.stop()
        server.start()
        client.connection_pool.disconnect()
        assert client.dbsize() == 0


@pytest.mark.parametrize("kind", [Postgres, Redis])
def test_a_server_that_cannot_start_says_why_in_one_line(tmp_path, kind):
    server = kind(tmp_path)
    message = r"^The embedded \w+ did not start: .*Address already in use.*server\.log\)$"
    with socket.create_server(("127.0.0.1", server.port)), pytest.raises(UserError, match=message):
        server.start()


def test_a_first_start_that_was_cut_short_does_not_block_the_next(tmp_path):
    (tmp_path / "draft/base").mkdir(parents=True)
    with Postgres(tmp_path) as postgres:
        assert sql(postgres.url, "SELECT current_database()") == "kingas"
