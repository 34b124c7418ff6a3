"""`kingas serve` with a domain."""

import json
import socket
import ssl

import httpx
import pytest
from websockets.sync.client import connect

from kingas_domain.errors import UserError
from kingas_local.caddy import embedded_caddy
from kingas_local.server import HOST, free_port
from kingas_tools.hosting.settings import read_hosting
from tests.support.api import Partija
from tests.support.server import run_kingas
from tests.support.waiting import eventually
from tests.system.hosting.outside import listening, pebble

pytestmark = pytest.mark.slow


def test_localhost_gets_https_from_caddys_own_ca_and_nothing_else_is_opened(start_server, tmp_path):
    port, http_port = free_port(), free_port()
    server = start_server(
        domain="localhost", https_port=port, http_port=http_port, data_dir=tmp_path, rate_limit=100
    )
    url, caddy = f"https://localhost:{port}", tmp_path / "caddy"
    trust = ssl.create_default_context(cafile=caddy / "pki/authorities/local/root.crt")
    with httpx.Client(base_url=url, verify=trust, trust_env=False) as browser:
        assert browser.get("/").headers["strict-transport-security"] == "max-age=31536000"
        assert browser.get("/metrics").status_code in (401, 403)
        partija = Partija(server)
        headers = {"Authorization": f"Bearer {partija.opener.token}"}
        with browser.stream("GET", f"{partija.path}/stream?after=0", headers=headers) as stream:
            assert any(line.startswith("data:") for line in stream.iter_lines())
        with connect(
            f"wss://localhost:{port}/v1/socket", ssl=trust, proxy=None, additional_headers=headers
        ) as link:
            assert link.ping().wait(10)

    def sign_up(address, claimed):
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        with httpx.Client(transport=transport, headers={"X-Forwarded-For": claimed}) as browser:
            return browser.post(f"{url}/v1/players", json={"name": "Ona"}).status_code

    assert 429 in (sign_up("127.0.0.2", f"10.0.0.{it}") for it in range(250))
    assert sign_up("127.0.0.3", "127.0.0.2") == 201
    assert url in server.output()
    assert not listening(http_port)
    config = json.loads((caddy / "caddy.json").read_text())
    assert (
        config["admin"]["disabled"]
        and "trust store installation disabled" in (caddy / "server.log").read_text()
    )
    assert server.stop() == 0
    assert not listening(port)


def test_a_failed_request_is_logged_without_its_query(tmp_path):
    https = read_hosting({"KINGAS_DOMAIN": "localhost", "KINGAS_HTTPS_PORT": str(free_port())}).https
    with embedded_caddy(tmp_path, https, f"{HOST}:{free_port()}"):
        headers = {"Referer": f"{https.url}/?invite=hunter2"}
        answer = httpx.get(
            f"{https.url}/v1/me?ticket=hunter2", headers=headers, verify=False, trust_env=False
        )
    assert answer.status_code == 502
    log = (tmp_path / "server.log").read_text()
    assert "connection refused" in log and "hunter2" not in log


def test_a_name_gets_its_certificate_by_acme_and_http_is_redirected(start_server, tmp_path):
    port, http_port = free_port(), free_port()
    with pebble(tmp_path, http_port, port) as (ca, root):
        ports = {"https_host": HOST, "https_port": port, "http_port": http_port}
        server = start_server(domain="club.test", data_dir=tmp_path / "data", **ports, **ca)
        eventually(lambda: "no_certificate" not in str(server.admin.get("/v1/diagnosis")), within_s=90)
        trust = ssl.create_default_context(cadata=httpx.get(root, verify=False, trust_env=False).text)
        with httpx.Client(verify=trust, trust_env=False) as browser:
            named = {"sni_hostname": "club.test"}
            assert browser.get(f"https://{HOST}:{port}/health/ready", extensions=named).is_success
            moved = browser.get(f"http://{HOST}:{http_port}/docs?a=1", headers={"Host": "elsewhere.test"})
    assert (moved.status_code, moved.headers["location"]) == (308, f"https://club.test:{port}/docs?a=1")


def test_a_taken_port_and_a_bad_name_each_get_one_line(tmp_path):
    with socket.create_server((HOST, 0)) as holder:
        port = holder.getsockname()[1]
        result = run_kingas("serve", "--port", 0, "--domain", "localhost", https_port=port, data_dir=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert f"port {port}: the port is taken" in result.stderr
    for name in ("127.0.0.1", "club", "club.test:443", "*.club.test", "žaidimas.test", "a b.test"):
        with pytest.raises(UserError, match="must be a name such as"):
            read_hosting({}, name)
