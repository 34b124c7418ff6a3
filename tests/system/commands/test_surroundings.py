"""Commands under other programs' variables, on closed pipes, and when they crash."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from kingas_local.server import free_port
from tests.support.server import KINGAS, environment

ROOT = Path(__file__).parents[3]
RECORD = ROOT / "tests/fixtures/records/ruled.json"
NOBODY = f"127.0.0.1:{free_port()}"
PROXIES = {"http_proxy": f"http://{NOBODY}", "HTTPS_PROXY": "ftp://x", "all_proxy": f"socks5://{NOBODY}"}
LIBPQ = {
    "PGSSLMODE": "require",
    "PGSERVICE": "absent",
    "PGREQUIREAUTH": "gss",
    "PGTARGETSESSIONATTRS": "standby",
    "PGOPTIONS": "-c default_transaction_read_only=on",
}


def run(*arguments, variables=(), command=KINGAS, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **settings):
    env = {
        name: value for name, value in environment(**settings).items() if not name.lower().endswith("_proxy")
    }
    line = [*command, *map(str, arguments)]
    return subprocess.run(
        line, env=env | dict(variables), input="", stdout=stdout, stderr=stderr, text=True, timeout=120
    )


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.slow
def test_the_demo_ignores_proxy_and_libpq_variables_and_ends_when_its_pipe_closes(closed_pipe):
    # It prints nothing until the whole partija has been played through the API.
    result = run("demo", variables=PROXIES | LIBPQ, stdout=closed_pipe)
    assert (result.returncode, result.stderr) == (141, "")


@pytest.mark.slow
def test_the_embedded_stores_commands_ignore_libpq_variables_and_end_on_a_closed_pipe(closed_pipe, tmp_path):
    for line in (
        ["serve", "--port", 0],
        ["migrate"],
        ["rebuild"],
        ["keys", "create", "--role", "auditor"],
        ["backup", tmp_path / "backup.zip"],
        ["restore", tmp_path / "backup.zip", "--data-dir", tmp_path / "restored"],
    ):
        result = run(*line, variables=LIBPQ, stdout=closed_pipe, data_dir=tmp_path / "data")
        assert (line, result.returncode, result.stderr) == (line, 141, "")


@pytest.mark.parametrize(
    "line",
    [
        ["--help"],
        ["verify", RECORD],
        ["verify", RECORD, "--json"],
        ["replay", RECORD, "--deal", 1],
        ["settle", 1, 2, 3, 4],
    ],
    ids=["help", "verify", "json", "replay", "settle"],
)
def test_a_closed_pipe_ends_a_command_in_silence_and_is_no_verdict(closed_pipe, line):
    result = run(*line, stdout=closed_pipe)
    assert (result.returncode, result.stderr) == (141, "")


@pytest.mark.parametrize("command", ["audit", "reconcile", "play"])
def test_a_local_server_is_reached_without_a_proxy_until_the_pipe_closes(
    server, closed_pipe, tmp_path, command
):
    (tmp_path / "payouts.csv").write_text("player;amount\n")
    arguments = {"audit": ["--save", tmp_path / "saved"], "reconcile": [tmp_path / "payouts.csv"], "play": []}
    token = server.player().token if command == "play" else server.admin.token
    result = run(
        command, *arguments[command], variables=PROXIES, stdout=closed_pipe, url=server.url, token=token
    )
    assert (result.returncode, result.stderr) == (141, "")


@pytest.mark.parametrize("line", [["verify", "absent"], ["verify", "--no-such-option"]])
def test_an_error_that_cannot_be_printed_is_no_verdict(closed_pipe, line):
    assert run(*line, stderr=closed_pipe).returncode in (2, 141)


@pytest.mark.parametrize(
    "proxy",
    [f"socks5://{NOBODY}", f"http://{NOBODY}", f"ftp://user:hunter2@{NOBODY}"],
    ids=["socks", "http", "ftp"],
)
def test_a_proxy_that_cannot_be_used_gets_one_line_that_names_the_variables(proxy):
    result = run("audit", variables={"all_proxy": proxy}, url="http://kingas.invalid", token="token")
    [line] = result.stderr.splitlines()
    assert (result.returncode, "all_proxy" in line, "hunter2" in line) == (2, True, False)


def test_a_remote_server_is_reached_through_the_proxy_and_a_crash_on_its_answer_exits_with_2():
    asked = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"role": "auditor"}')

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        variables = {"http_proxy": f"http://127.0.0.1:{proxy.server_port}"}
        result = run("audit", "--json", variables=variables, url="http://kingas.invalid", token="token")
        proxy.shutdown()
    assert asked[0] == "http://kingas.invalid/v1/me"
    assert (result.returncode, json.loads(result.stdout)["ok"]) == (2, False)
    assert "KeyError" in result.stderr


@pytest.mark.parametrize(
    ("failure", "status"), [("EOFError", 2), ("MemoryError", 2), ("KeyboardInterrupt", 130)]
)
def test_no_crash_or_interruption_exits_with_1(failure, status):
    script = f"""
import kingas_domain, kingas_tools.cli
def fail(*_, **__): raise {failure}
kingas_domain.verify = fail
kingas_tools.cli.main()
"""
    assert run("verify", RECORD, command=[sys.executable, "-c", script]).returncode == status
