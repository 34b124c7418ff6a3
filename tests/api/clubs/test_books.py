import csv
import io
import json

import pytest

from tests.api.money.books import as_superuser, audit, pay, rule
from tests.support.api import refusal
from tests.support.clubs import Club


def test_each_club_has_a_ledger_of_its_own_and_the_servers_covers_none(server, tmp_path):
    first, second = Club(server, "ABCDE", E=["auditor"]), Club(server)
    a, b, c, d, auditor = first.members
    partija, _ = first.example(), second.example()
    first.pay(b, "house", 48)
    first.owner.post(f"/v1/payments/{first.pay(c, a, 7)['id']}/reversal", {"reason": "A slip"})
    rule(server, partija.id, "dismissed")
    pay(server, b, a, 5)

    assert first.balances() == {a.id: 56, b.id: 0, c.id: -20, d.id: 12, "house": -48}
    assert "house" not in second.balances()
    for club, kinds in ((first, "settlement payment payment reversal memo"), (second, "settlement")):
        entries = club.owner.items("/v1/ledger/entries", club=club.id)
        assert [(it["number"], it["kind"]) for it in entries] == list(enumerate(kinds.split(), 1))
        checkpoint = club.members[1].get("/v1/ledger/checkpoint", club=club.id)
        assert (checkpoint["stream"], checkpoint["hash"]) == (f"ledger:{club.id}", entries[-1]["hash"])
    assert [it["amount"] for it in b.items("/v1/ledger/balances")] == [5]
    assert [it["club"] for it in b.items("/v1/payments", club=first.id)] == [first.id]
    transfers = auditor.items("/v1/ledger/transfers", club=first.id)
    assert sum(it["amount"] for it in transfers) == 86 + 48

    # A member sees their own account, and only a treasurer records.
    assert [it["account"] for it in c.items("/v1/ledger/balances", club=first.id)] == [c.id]
    assert refusal(c.send("GET", "/v1/ledger/entries", club=first.id, player=a.id)) == (403, "forbidden")
    body = {"from": c.id, "to": a.id, "amount": 1, "currency": "EUR", "club": first.id}
    assert refusal(auditor.send("POST", "/v1/payments", body)) == (403, "forbidden")
    assert refusal(a.send("POST", "/v1/payments", body | {"club": None})) == (403, "forbidden")
    assert refusal(a.send("POST", "/v1/payments", body | {"to": second.owner.id})) == (422, "unknown_account")
    assert refusal(a.send("POST", "/v1/payments", body | {"currency": "USD"})) == (422, "wrong_currency")

    saved = tmp_path / "checkpoint.json"
    report = audit(server, "--club", first.id, save=saved, token=auditor.token)
    assert (report["ok"], report["entries"], report["partijas"], report["payments"]) == (True, 5, 1, 2)
    assert "another book" in server.run("audit", "--club", second.id, "--since", saved).stderr
    assert auditor.get(f"{partija.path}/audit")["ok"]
    payouts = tmp_path / "payouts.csv"
    payouts.write_text("player,amount\nA,0.56\nB,-0.48\nC,-0.20\nD,0.12\n")
    reconciled = server.run("reconcile", payouts, "--club", first.id, "--json", token=auditor.token)
    assert json.loads(reconciled.stdout)["ok"]


def test_a_rebuild_gives_the_same_books_and_the_audit_finds_money_moved_between_them(start_server):
    server = start_server()
    first, second = Club(server), Club(server)
    first.played()
    payment = second.pay(second.owner, "house", 9)["id"]
    server.caught_up()
    tables = (
        "ledger_entries",
        "ledger_postings",
        "ledger_balances",
        "club_results",
        "club_members",
    )
    before = [sorted(server.sql(f"TABLE {table}")) for table in tables]
    assert all(before)
    assert server.run("rebuild").returncode == 0
    assert [sorted(server.sql(f"TABLE {table}")) for table in tables] == before

    as_superuser(server, f"UPDATE streams SET club = '{first.id}' WHERE id = '{payment}'")
    assert f"book of club {second.id}" in audit(server, "--club", first.id)["faults"][0]["detail"]
    assert not audit(server, "--club", second.id)["ok"]


def test_standings_follow_the_period_and_the_rulings_and_stay_out_of_the_servers(start_server, clock):
    server = start_server(clock=clock)
    club = Club(server)
    early = club.played(seed=1)
    clock.advance(days=3)
    day = server.now()[:10]
    clock.advance(days=2)
    late = club.played(seed=2)
    season = club.owner.post(f"{club.path}/seasons", {"name": "Žiema", "since": day, "before": "2999-01-01"})
    assert club.members[1].get(club.path)["seasons"] == [season]

    def results(**period):
        rows = club.members[1].items("/v1/leaderboard", club=club.id, by="result", **period)
        assert [row["place"] for row in rows] == [
            1 + sum(it["result"] > row["result"] for it in rows) for row in rows
        ]
        return [{row["player"]: row["result"] for row in rows}[member.id] for member in club.members]

    of_early, of_late = (partija.view()["settlement"]["results"] for partija in (early, late))
    assert results(before=day) == of_early
    assert results(since=season["since"], before=season["before"]) == of_late
    assert results() == [sum(pair) for pair in zip(of_early, of_late, strict=True)]
    assert [it["results"] for it in club.owner.items(f"{club.path}/results", limit=1)] == [of_early, of_late]
    rule(server, early.id, "void")
    assert results() == of_late

    server.caught_up()
    assert server.anonymous.items("/v1/leaderboard") == []
    assert server.anonymous.get(f"/v1/players/{club.owner.id}")["statistics"]["partijas"] == 0
    assert refusal(server.anonymous.send("GET", "/v1/leaderboard", since=day)) == (400, "malformed")


@pytest.mark.parametrize(
    ("day", "begins", "next_day", "ends"),
    [
        ("2038-03-28", "2038-03-27T22:00:00.000Z", "2038-03-29", "2038-03-28T21:00:00.000Z"),
        ("2038-10-31", "2038-10-30T21:00:00.000Z", "2038-11-01", "2038-10-31T22:00:00.000Z"),
    ],
    ids=["23 hours", "25 hours"],
)
def test_a_date_is_midnight_in_the_clubs_zone_when_summer_time_changes(
    start_server, clock, day, begins, next_day, ends
):
    server = start_server(clock=clock)
    club = Club(server, "A")
    for amount, (edge, seconds) in enumerate([(begins, -60), (begins, 0), (ends, -60), (ends, 0)], 1):
        clock.advance_to(edge, seconds)
        club.pay(club.owner, "house", amount)
    period = {"club": club.id, "since": day, "before": next_day}
    assert [it["postings"][0]["amount"] for it in club.owner.items("/v1/ledger/entries", **period)] == [2, 3]
    assert club.balances(before=next_day)[club.owner.id] == 6
    exported = club.owner.send("GET", "/v1/ledger/entries", format="csv", **period).content.decode(
        "utf-8-sig"
    )
    assert {row["at"][:10] for row in csv.DictReader(io.StringIO(exported))} == {day}
