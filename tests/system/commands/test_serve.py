import socket
import stat

import pytest

from kingas_local.server import free_port
from tests.support.api import Caller, Partija
from tests.support.server import ADMIN_KEY, SIGNING_KEY, Server, run_kingas
from tests.support.waiting import eventually


def the_one_line(result):
    assert (result.returncode, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    return line


@pytest.mark.slow
def test_the_first_start_makes_private_keys_and_says_where(tmp_path):
    files = [tmp_path / "data/admin.key", tmp_path / "data/signing.key"]
    with Server(None, None, data_dir=tmp_path / "data", admin_key=None, signing_key=None) as server:
        keys = [file.read_text().strip() for file in files]
        assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600, 0o600]
        server.admin = Caller(server, keys[0])
        partija = Partija(server)
        receipt = server.admin.get(f"{partija.path}/receipt")
        auditor = run_kingas("keys", "create", "--role", "auditor", data_dir=tmp_path / "data").stdout.strip()
        assert Caller(server, auditor).get("/v1/me")["role"] == "auditor"
        listed = run_kingas("keys", "list", data_dir=tmp_path / "data").stdout.split()
        assert listed == [Caller(server, auditor).get("/v1/me")["id"], "auditor", "auditor"]
        mistaken = run_kingas("keys", "revoke", auditor, data_dir=tmp_path / "data")
        assert "No key has that id" in mistaken.stderr and auditor not in mistaken.stderr
        assert run_kingas("keys", "revoke", listed[0], data_dir=tmp_path / "data").returncode == 0
        eventually(lambda: Caller(server, auditor).send("GET", "/v1/me").status_code == 401)
        assert server.stop() == 0

        assert run_kingas("migrate", data_dir=tmp_path / "data").stdout == "The schema is up to date.\n"
        server.start()
        assert server.admin.get(f"{partija.path}/receipt")["key"] == receipt["key"]
        assert all(str(file) in server.output() for file in files)
        assert not any(key in server.output() for key in keys)


@pytest.fixture
def serve(stores, tmp_path):
    def run(*arguments, **changes):
        settings = {
            "database_url": stores.new_database(),
            "redis_url": stores.redis_url,
            "admin_key": ADMIN_KEY,
            "signing_key": SIGNING_KEY,
            "data_dir": tmp_path,
        }
        return the_one_line(run_kingas("serve", "--port", 0, *arguments, **settings | changes))

    return run


def test_a_taken_port_gets_one_line(serve):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        assert serve("--port", port) == f"kingas: Cannot listen on 127.0.0.1 port {port}: the port is taken"


@pytest.mark.parametrize(("setting", "scheme"), [("database_url", "postgresql"), ("redis_url", "redis")])
def test_an_unreachable_store_gets_one_line_without_its_password(serve, setting, scheme):
    line = serve(**{setting: f"{scheme}://user:hunter2@127.0.0.1:{free_port()}/0"})
    assert f"KINGAS_{setting.upper()}" in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("database_url", "mysql:hunter2"),
        ("redis_url", "http://:hunter2@127.0.0.1"),
        ("admin_key", "hunter2"),
        ("signing_key", "hunter2"),
        ("signing_key", None),
        ("signup", "maybe"),
        ("rate_limit", "-1"),
        ("rate_limit", "nan"),
        ("cors_origins", "club.example"),
        ("trusted_proxies", "the-proxy"),
        ("log_level", "loud"),
    ],
)
def test_a_bad_setting_gets_one_line_that_names_it(serve, setting, value):
    line = serve(**{setting: value})
    assert f"KINGAS_{setting.upper()}" in line
    assert "hunter2" not in line


def test_a_node_can_be_told_to_start_without_redis(start_server):
    server = start_server(redis_url=f"redis://127.0.0.1:{free_port()}/0", redis_at_start="optional")
    partija = Partija(server)
    scores = partija.play(until=lambda view: view["scores"])["scores"]
    server.caught_up()
    assert partija.opener.get(f"{partija.path}/scoreboard")["scores"] == scores


@pytest.mark.slow
def test_the_demo_prints_a_score_sheet_a_settlement_and_a_replay():
    # The settings of a real server must not reach the demo.
    result = run_kingas(
        "demo", "--exit", database_url=f"postgresql://127.0.0.1:{free_port()}/real", timeout=300
    )
    assert (result.returncode, result.stderr) == (0, "")
    for expected in ("12 Trumps", "Differences", "Deal 6 scores:"):
        assert expected in result.stdout
