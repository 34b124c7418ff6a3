"""Who may read /metrics, and what it says of the notifier."""

import psycopg
import pytest

from kingas_server.core.settings import read_settings
from kingas_server.operations.scrapers import Arrival, is_private
from tests.support.api import Partija, refusal
from tests.support.waiting import eventually

PUBLIC, SCRAPERS = {"KINGAS_PUBLIC_URL": "https://club.example"}, {"KINGAS_METRICS_NETWORKS": "10.0.0.0/8"}


@pytest.mark.parametrize(
    ("peer", "version", "headers", "settings", "private"),
    [
        ("127.0.0.1", "1.1", {"host": "localhost:8000"}, {}, True),
        ("::1", "1.1", {"host": "[::1]:8000"}, {"KINGAS_PUBLIC_URL": "https://localhost"}, True),
        ("192.0.2.1", "1.1", {"host": "localhost"}, {}, False),
        ("172.17.0.1", "1.1", {"host": "localhost"}, {}, False),
        ("127.0.0.1", "1.0", {"host": "127.0.0.1:8000"}, {}, False),
        ("127.0.0.1", "1.1", {"host": "["}, {}, False),
        ("127.0.0.1", "1.1", {"host": "localhost"}, PUBLIC, False),
        ("10.1.2.3", "1.1", {"host": "node1"}, PUBLIC | SCRAPERS, True),
        ("10.1.2.3", "1.1", {"host": "node1", "x-forwarded-for": "10.1.2.4"}, SCRAPERS, False),
        ("192.0.2.1", "1.1", {"host": "node1"}, SCRAPERS, False),
    ],
)
def test_only_this_machine_or_a_named_network_is_private(peer, version, headers, settings, private):
    assert is_private(Arrival(peer, version, headers), read_settings(settings)) == private


@pytest.mark.parametrize("header", ["X-Forwarded-For", "Forwarded", "X-Real-IP", "Via", "Host"])
def test_through_a_proxy_only_an_admin_gets_metrics(server, header):
    proxied = {header: "192.0.2.1"}
    for caller in (server.anonymous, server.player(), server.staff("auditor")):
        assert refusal(caller.send("GET", "/metrics", headers=proxied)) == (403, "forbidden")
    assert "kingas_open_streams" in server.admin.send("GET", "/metrics", headers=proxied).text
    assert "kingas_open_streams" in server.anonymous.send("GET", "/metrics").text


def test_a_notifier_that_is_held_up_shows_as_behind(server):
    def behind_s(reader):
        return server.metrics()[f'kingas_behind_seconds{{reader="{reader}"}}']

    with psycopg.connect(server.database_url) as holder:
        holder.execute("SELECT FROM notice_progress FOR UPDATE")
        Partija(server)
        eventually(lambda: behind_s("feed") == 0)
        assert behind_s("notices") >= 1
    eventually(lambda: behind_s("notices") == 0)
