"""What the proxy does when no node answers. test_topology.py has it in front of real ones."""

import json

import httpx
import pytest

from kingas_local.server import free_port
from tests.support.waiting import eventually
from tests.system.deploy.proxy import FILES, nginx, proxy_for


@pytest.fixture(scope="module")
def proxy():
    with proxy_for([free_port(), free_port()]) as running:
        yield running


@pytest.mark.parametrize("name", ["nodes-compose.conf", "nodes-kubernetes.conf"])
def test_nginx_accepts_each_list_of_nodes(name):
    # Only a cluster resolves the Service's name.
    nodes = (FILES / name).read_text().replace("kingas-node", "127.0.0.1")
    with nginx(nodes, free_port(), "-t") as (process, log):
        assert process.wait() == 0, log.read_text()


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_with_no_node_a_client_is_told_to_retry(proxy, method):
    answer = httpx.request(method, f"{proxy.url}/v1/partijas")
    assert (answer.status_code, answer.json()["code"], answer.headers["retry-after"]) == (
        503,
        "unavailable",
        "1",
    )
    assert answer.headers["content-type"] == "application/problem+json"


def test_a_huge_body_is_refused_as_a_node_would_refuse_it(proxy):
    answer = httpx.post(f"{proxy.url}/v1/players", content=b" " * 2**20)
    assert (answer.status_code, answer.json()["code"]) == (413, "too_large")


def test_a_request_that_fails_is_logged_without_its_ticket_or_invite(proxy):
    referer = {"Referer": f"{proxy.url}/?invite=hush-referer"}
    httpx.post(f"{proxy.url}/v1/partijas/big?invite=hush-invite", content=b" " * 2**20)
    httpx.get(f"{proxy.url}/v1/partijas/long?ticket=hush-{'long' * 4000}")
    httpx.get(f"{proxy.url}/v1/partijas/failed/stream?ticket=hush-ticket", headers=referer)
    eventually(lambda: "/failed/stream" in proxy.log.read_text())
    assert "hush" not in proxy.log.read_text()
    [line] = [json.loads(line) for line in proxy.log.read_text().splitlines() if "/failed/stream" in line]
    assert (line["status"], line["upstream_status"]) == ("503", "502, 502")
