"""Audits that go on from a saved state."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from kingas_domain.canonical import digest
from kingas_tools.audit.run import REREAD_ENTRIES, REREAD_STREAMS
from tests.api.money.books import (
    as_superuser,
    audit,
    entries,
    four_players,
    ledger_held_back,
    pay,
    played,
    rule,
    store,
)
from tests.api.statements.months import close
from tests.support.api import EURO_CENT, Partija
from tests.support.clubs import Club
from tests.support.server import KINGAS, environment
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


class Books:
    def __init__(self, server, state):
        self.server, self.state, self.players = server, state, four_players(server)

    def play(self, seed):
        return store(self.server, played(self.players, seed=seed))

    def audit(self, *options):
        self.server.caught_up()
        return audit(self.server, "--state", self.state, *options)

    def faults(self):
        return {(it["check"], it["stream"]) for it in self.audit()["faults"]}


@pytest.fixture
def books(start_server, tmp_path):
    return Books(start_server(timeouts={"CATCH_UP_S": 0.2}), tmp_path / "state")


def counts(report):
    assert report["faults"] == []
    return [report[it] for it in ("incremental", "entries", "partijas", "payments")], len(report["review"])


def test_only_what_is_new_is_verified_and_reviewed_and_each_checkpoint_is_kept(books, tmp_path):
    server, first = books.server, books.play(1)
    books.play(2)
    pay(server, books.players[0], "house", 5)
    assert counts(books.audit()) == ([False, 3, 2, 1], 1)
    assert counts(books.audit()) == ([True, 0, 0, 0], 0)
    books.play(3)
    Partija(server, books.players, stake=EURO_CENT)
    Partija(server, books.players)
    rule(server, first, "void")
    report = books.audit()
    assert counts(report) == ([True, 3, 3, 0], 1)
    assert report["review"][0]["kinds"] == ["ruling", "own_dispute", "late_correction"]
    assert counts(books.audit()) == ([True, 0, 0, 0], 0)

    kept = (books.state / "checkpoints.jsonl").read_text().splitlines()
    assert [json.loads(line)["seq"] for line in kept] == [3, 6]
    (tmp_path / "first.json").write_text(kept[0])
    assert audit(server, "--since", tmp_path / "first.json")["ok"]
    assert books.audit("--since", tmp_path / "first.json")["ok"]


def test_what_the_ledger_was_behind_with_is_asked_for_again(books):
    books.audit()
    with ledger_held_back(books.server):
        late = books.play(1)
        eventually(lambda: not books.server.sql("TABLE outbox"))
        assert audit(books.server, "--state", books.state)["behind"] == 1
    books.server.caught_up()
    books.server.sql("DELETE FROM ledger_entries; DELETE FROM ledger_postings; DELETE FROM ledger_balances")
    assert books.faults() == {("ledger", late)}


def test_changes_are_listed_once_each_however_they_are_paged(books):
    server = books.server
    books.play(1)
    server.caught_up()
    position = server.admin.get("/v1/ledger/sources")["position"]
    busy = Partija(server, books.players, stake=EURO_CENT)
    changed = [busy.id]
    for turn in range(1, 4):
        changed.append(pay(server, books.players[0], "house", turn)["id"])
        busy.play(until=lambda view, turn=turn: view["turn"] == turn)
    Club(server).played()
    server.caught_up()
    for limit in (1, 2, 100):
        found = server.admin.items("/v1/ledger/sources", changed_after=position, limit=limit)
        assert sorted(it["id"] for it in found) == sorted(changed)


def rehash(server):
    """As an operator would who hides an edit: every hash from there on is made again."""
    head = "0" * 64
    for entry in entries(server):
        hashed = ("number", "at", "kind", "partija", "source", "currency", "postings")
        head = digest([head, {member: entry[member] for member in hashed}])
        server.sql("UPDATE ledger_entries SET hash = %s WHERE number = %s", [head, entry["number"]])


def test_an_old_entry_that_was_rewritten_fails_at_once_and_one_that_was_edited_in_its_turn(books):
    server, last = books.server, REREAD_ENTRIES + 3
    payments = [pay(server, books.players[0], "house", 1)["id"] for _ in range(last)]
    assert books.audit()["ok"]
    server.sql("CREATE TABLE kept AS TABLE ledger_entries")
    # It lies beyond the first slice.
    number = last - 1
    backdate = f"UPDATE ledger_entries SET at = '2020-01-01T00:00:00.000Z' WHERE number = {number}"

    server.sql(backdate)
    rehash(server)
    assert {("since", payments[-1]), ("checkpoint", None)} <= books.faults()
    pay(server, books.players[0], "house", 1)
    assert ("since", payments[-1]) in books.faults()

    server.sql(f"DELETE FROM ledger_entries WHERE number <= {last}; INSERT INTO ledger_entries TABLE kept")
    rehash(server)
    server.sql(backdate)
    assert books.faults() == set()
    assert books.faults() == {("since", payments[number - 1])}


def test_an_old_record_that_was_edited_is_found_in_its_turn_and_a_balance_at_once(books):
    server = books.server
    last = max(books.play(seed) for seed in range(REREAD_STREAMS + 1))
    assert books.audit()["ok"]
    server.sql("UPDATE ledger_balances SET amount = amount + 1")
    assert books.faults() == {("balances", None)}
    server.sql("UPDATE ledger_balances SET amount = amount - 1")
    edit = """replace(body, '"by":"player"', '"by":"clock"')"""
    as_superuser(server, f"UPDATE events SET body = {edit} WHERE stream = '{last}' AND seq = 10")
    assert books.faults() == set()
    assert books.faults() == {("chain", last), ("since", last)}


def test_a_clubs_state_follows_its_statements_and_serves_no_other_book(books):
    server, club = books.server, Club(books.server)
    club.example()
    assert books.audit("--club", club.id)["ok"]
    statement = close(club)
    transfer = statement["transfers"][0]
    assert books.audit("--club", club.id)["statements"] == 1
    club.pay(transfer["from"], transfer["to"], transfer["amount"], reference=transfer["reference"])
    assert counts(books.audit("--club", club.id))[0] == [True, 1, 0, 1]
    assert "another book" in server.run("audit", "--state", books.state).stderr

    server.stop()
    gone = statement["id"]
    as_superuser(
        server, f"DELETE FROM events WHERE stream = '{gone}'; DELETE FROM streams WHERE id = '{gone}'"
    )
    server.start()
    assert [(it["check"], it["stream"]) for it in books.audit("--club", club.id)["faults"]] == [
        ("since", gone)
    ]


def test_a_state_that_is_in_use_damaged_or_of_another_format_is_refused(books):
    books.audit()

    def refused():
        result = books.server.run("audit", "--state", books.state)
        assert result.returncode == 2
        return result.stderr

    with closing(sqlite3.connect(books.state / "state.sqlite")) as database:
        database.execute("UPDATE progress SET format = 'kingas-audit-state/2'")
        assert "another audit is using it" in refused()
        database.commit()
    assert "its format is kingas-audit-state/2" in refused()
    (books.state / "state.sqlite").write_text("Something else altogether")
    assert "not a database" in refused()


def test_a_watch_outlasts_an_outage_and_ends_at_the_first_fault(books, tmp_path):
    server, out, error = books.server, tmp_path / "out", tmp_path / "error"

    def reports():
        return [json.loads(line) for line in out.read_text().splitlines(keepends=True) if line.endswith("\n")]

    with out.open("w") as stdout, error.open("w") as stderr:
        watch = subprocess.Popen(
            [*KINGAS, "audit", "--watch", "--every", "0.1", "--json"],
            cwd=tmp_path,
            env=environment(url=server.url, token=server.admin.token),
            stdout=stdout,
            stderr=stderr,
        )
    try:
        eventually(reports, within_s=60)
        server.stop()
        eventually(lambda: "The watch goes on" in error.read_text(), within_s=60)
        server.start()
        payment = pay(server, books.players[0], "house", 5)["id"]
        eventually(lambda: reports()[-1]["checkpoint"]["seq"] == 1, within_s=60)
        server.sql("UPDATE ledger_postings SET amount = 2 * amount")
        assert watch.wait(60) == 1
    finally:
        watch.kill()
    assert [item["stream"] for report in reports() for item in report["review"]] == [payment]
    assert [report["ok"] for report in reports()].index(False) == len(reports()) - 1
    assert len((tmp_path / "kingas-audit-state/checkpoints.jsonl").read_text().splitlines()) == 2
