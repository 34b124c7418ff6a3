"""What the proxy does when no node answers. test_topology.py has it in front of real ones."""

import json

import httpx
import msgspec
import pytest

from kingas_client.wire.common import Problem
from kingas_local.server import free_port
from tests.support.waiting import eventually
from tests.system.deploy.proxy import FILES, nginx, proxy_for

pytestmark = pytest.mark.slow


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


def test_a_bank_statement_may_be_larger_than_other_bodies(proxy):
    url = f"{proxy.url}/v1/clubs/c1/bank-statements"
    # No node is behind this proxy, so what it passes on is 503.
    assert [httpx.post(url, content=b" " * mib * 2**20).status_code for mib in (2, 3)] == [503, 413]


def test_a_huge_body_is_refused_as_a_node_would_refuse_it(proxy):
    answer = httpx.post(f"{proxy.url}/v1/players", content=b" " * 2**20)
    assert (answer.status_code, answer.json()["code"]) == (413, "too_large")


@pytest.mark.parametrize(
    ("method", "path", "extras", "status"),
    [
        ("GET", "/static/index.html", {}, 503),
        ("POST", "/v1/players", {"content": b" " * 2**20}, 413),
        ("GET", "/v1/me?" + "x" * 40_000, {}, 431),
        ("GET", "/v1/me", {"headers": {"Cookie": "x" * 40_000}}, 431),
        ("GET", "/v1/%00", {}, 400),
        ("TRACE", "/v1/me", {}, 405),
    ],
    ids=["no node", "body", "url", "header", "nul", "trace"],
)
def test_each_of_the_proxys_own_errors_is_a_whole_problem_that_any_origin_can_read(
    proxy, method, path, extras, status
):
    answer = httpx.request(method, proxy.url + path, **extras)
    assert msgspec.json.decode(answer.content, type=Problem).status == answer.status_code == status
    assert answer.headers["content-type"] == "application/problem+json"
    assert answer.headers["access-control-allow-origin"] == "*"
    assert "Retry-After" in answer.headers["access-control-expose-headers"]
    assert ("retry-after" in answer.headers) == (status == 503)


def test_metrics_are_refused_with_a_whole_problem(proxy):
    assert msgspec.json.decode(httpx.get(f"{proxy.url}/metrics").content, type=Problem).status == 404


def test_a_request_that_fails_is_logged_without_its_ticket_or_invite(proxy):
    referer = {"Referer": f"{proxy.url}/?invite=hush-referer"}
    httpx.post(f"{proxy.url}/v1/partijas/big?invite=hush-invite", content=b" " * 2**20)
    httpx.get(f"{proxy.url}/v1/partijas/long?ticket=hush-{'long' * 4000}")
    httpx.get(f"{proxy.url}/v1/partijas/failed/stream?ticket=hush-ticket", headers=referer)
    eventually(lambda: "/failed/stream" in proxy.log.read_text())
    assert "hush" not in proxy.log.read_text()
    [line] = [json.loads(line) for line in proxy.log.read_text().splitlines() if "/failed/stream" in line]
    assert (line["status"], line["upstream_status"]) == ("503", "502, 502")
