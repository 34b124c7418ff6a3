"""A feed or a ledger that is behind shows in health, and in every answer about money."""

import pytest

from kingas_projections.registry import PROJECTIONS
from tests.support.api import example_partija
from tests.support.server import Server
from tests.support.stalling import stalled
from tests.support.timing import SHORT, Clock
from tests.support.waiting import eventually

LISTS = ["/v1/ledger/entries", "/v1/ledger/balances", "/v1/ledger/transfers", "/v1/payments"]


@pytest.fixture(scope="module")
def node(stores, tmp_path_factory):
    clock = Clock(tmp_path_factory.mktemp("clock") / "offset")
    with Server(
        stores.new_database(), stores.redis_url, clock=clock, timeouts=SHORT | {"CATCH_UP_S": 0.05}
    ) as it:
        example_partija(it)
        yield it


def pay(node):
    node.admin.post("/v1/payments", {"from": node.player().id, "to": "house", "amount": 5, "currency": "EUR"})


def health(node):
    return node.anonymous.get("/health/ready")


@pytest.mark.parametrize("part", ["relay", "ledger"])
def test_health_and_every_answer_about_money_say_how_far_behind_they_are(node, part, tmp_path):
    (tmp_path / "payouts.csv").write_text("player,amount\nA,1.00\n")
    with stalled(node, part):
        pay(node)
        # Whoever has just paid is told at once, while health allows a few seconds.
        assert all(node.admin.get(path)["behind_s"] >= 1 for path in LISTS)
        node.clock.advance(seconds=60)
        behind = {"feed", *PROJECTIONS} if part == "relay" else {"ledger"}
        eventually(lambda: behind == health(node)["behind_s"].keys())
        assert health(node)["status"] == "degraded"
        assert 60 <= node.metrics()['kingas_behind_seconds{reader="ledger"}'] < 120
        assert all(60 <= node.admin.get(path)["behind_s"] < 120 for path in LISTS)
        assert node.admin.get("/v1/ledger/entries", after="1")["behind_s"] >= 60
        assert int(node.admin.send("GET", "/v1/ledger/checkpoint").headers["kingas-behind-s"]) >= 60
        for format in ("csv", "hledger"):
            headers = node.admin.send("GET", "/v1/ledger/entries", format=format).headers
            assert int(headers["kingas-behind-s"]) >= 60
            assert "-incomplete." in headers["content-disposition"]
        result = node.run("reconcile", str(tmp_path / "payouts.csv"))
        assert (result.returncode, "s behind" in result.stderr) == (2, True)
    node.caught_up()
    eventually(
        lambda: health(node) == {"status": "ok", "postgres": True, "redis": True, "stopped_projections": []}
    )
    assert all(node.admin.get(path).keys() == {"items", "next"} for path in LISTS)
    export = node.admin.send("GET", "/v1/ledger/entries", format="csv").headers
    assert "kingas-behind-s" not in export
    assert "incomplete" not in export["content-disposition"]


def test_a_quiet_server_is_not_behind(node):
    node.caught_up()
    node.clock.advance(days=1)
    eventually(lambda: health(node)["status"] == "ok")
    assert "behind_s" not in node.admin.get("/v1/ledger/entries", after="1")


def test_a_missing_table_is_a_fault_with_a_cause_and_no_outage(node):
    node.sql("ALTER TABLE ledger_postings RENAME TO mislaid")
    try:
        pay(node)
        eventually(lambda: health(node)["stopped_projections"] == ["ledger"])
        assert node.admin.send("GET", "/v1/ledger/balances").status_code == 500
        causes = [line for line in node.output().splitlines() if "UndefinedTable: relation" in line]
        assert any("A request failed" in line and "ledger_postings" in line for line in causes)
    finally:
        node.sql("ALTER TABLE mislaid RENAME TO ledger_postings")
    eventually(lambda: health(node)["status"] == "ok")
