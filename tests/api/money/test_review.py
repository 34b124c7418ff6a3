"""What is sound, and yet listed for a person to judge."""

import json
from types import SimpleNamespace

import pytest

from kingas_domain.partija.clock import clock_move
from kingas_domain.terms import Clock, Stake
from tests.api.accounts.signing_in import sign_in
from tests.api.money.books import audit, four_players, pay, played, reverse, rule, store
from tests.api.statements.months import close
from tests.support.api import EURO_CENT, Partija, refusal
from tests.support.clubs import EXAMPLE_ROWS, Club
from tests.support.offline import OfflinePartija

pytestmark = pytest.mark.slow

WHY = {"reason": "So"}


def summary(report):
    assert report["faults"] == []
    return [(" ".join(item["kinds"]), item["amount"]) for item in report["review"]]


def test_the_audit_tells_of_all_that_a_dishonest_admin_did_within_the_rules(start_server, tmp_path):
    server = start_server()
    ona, jonas, _, _ = players = four_players(server, ["Ona", "Jonas", "Rūta", "Žilvinas"])
    admin, token = server.staff("admin", "Petras"), server.staff("auditor").token
    partija = played(players, 10, seed=1)
    store(server, partija)
    server.caught_up()
    january, february = tmp_path / "january.json", tmp_path / "february.json"
    assert summary(audit(server, save=january, token=token)) == []

    path, scores = f"/v1/partijas/{partija.state.id}", list(partija.state.scores[5])
    scores[0] += 10
    dispute = admin.post(f"{path}/disputes", {"deal": 6, "reason": "Look again"})["id"]
    admin.post(
        f"/v1/disputes/{dispute}/ruling", {"outcome": "adjusted", "scores": scores, "reason": "I say so"}
    )
    admin.post("/v1/payments", {"from": ona.id, "to": "house", "amount": 50_000, "currency": "EUR"})
    arranged = store(server, played(players))
    for player, name in ((ona, "Jonas"), (jonas, "Ona")):
        admin.put(f"/v1/players/{player.id}/name", {"name": name})
    server.stop()
    server.settings["signing_key"] = "ab" * 32
    server.start().caught_up()
    report = audit(server, "--since", january, save=february, token=token)

    assert report["ok"]
    amounts = [item["amount"] for item in report["review"]]
    assert amounts == sorted(amounts, reverse=True)
    of = SimpleNamespace(**{item["kinds"][0]: item for item in report["review"]})
    assert len(report["review"]) == 6
    assert of.ruling["kinds"] == ["ruling", "own_dispute", "late_correction"]
    assert [it["amount"] for it in of.ruling["postings"]] == [300, -100, -100, -100]
    assert (of.ruling["amount"], of.ruling["text"], of.ruling["stream"]) == (
        300,
        "I say so",
        partija.state.id,
    )
    for item in (of.ruling, of.unconfirmed_payment):
        assert (item["by"], item["by_role"], item["names"][admin.id]) == (admin.id, "admin", "Petras")
    assert of.unconfirmed_payment["amount"] == 50_000
    assert (of.arranged["stream"], of.arranged["amount"]) == (arranged, 68)
    for key in (report["checkpoint"]["key"], report["since"]["key"]):
        assert key in of.changed_key["detail"]
    assert {it["about"][0]: it["detail"] for it in report["review"] if it["kinds"] == ["changed_name"]} == {
        ona.id: f"Ona is now called Jonas, which was the name of {jonas.id}.",
        jonas.id: f"Jonas is now called Ona, which was the name of {ona.id}.",
    }
    shown = server.run("audit", "--since", january, "--save", tmp_path / "other.json").stdout
    for words in ("6 items for review", "500.00 EUR  unconfirmed_payment", f"admin: {admin.id} Petras"):
        assert words in shown

    # Nothing is listed twice, unless the checkpoint is a bare one, whose audit may have reviewed nothing.
    assert summary(audit(server, "--since", february)) == []
    february.write_text(json.dumps(report["checkpoint"]))
    assert summary(audit(server, "--since", february)) == [
        ("unconfirmed_payment", 50_000),
        ("ruling own_dispute", 300),
        ("arranged", 68),
        ("changed_key", 0),
    ]


def with_moves_by_the_clock(players, seed, every):
    terms = {"players": [it.id for it in players], "stake": Stake(1, "EUR"), "clock": Clock(30, 0)}
    partija, moves = OfflinePartija(seed, **terms), 0
    while partija.state.status == "playing":
        moves += (is_late := partija.state.deal.to_move == 2)
        if is_late and moves % every == 0:
            partija.wait(30_000)
            partija.move(clock_move(partija.state.deal), "clock")
        else:
            partija.move_at_random()
    return partija


def test_partijas_that_were_cut_short_ruled_on_in_play_or_left_to_the_clock_are_listed(start_server):
    server = start_server()
    players, arbiter = four_players(server), server.staff("arbiter", "Aldona")
    often = store(server, with_moves_by_the_clock(players, 1, every=9))
    store(server, with_moves_by_the_clock(players, 2, every=11))
    ended, ruled, unstaked = (
        Partija(server, players, **terms).seed_play(until=lambda state: state.scores)
        for terms in ({"stake": EURO_CENT}, {"stake": EURO_CENT}, {})
    )
    for partija in (ended, unstaked):
        server.admin.post(f"{partija.path}/ending")
    dispute = players[0].post(f"{ruled.path}/disputes", {"deal": 1} | WHY)["id"]
    scores = ruled.view()["scores"][0]
    scores[3] -= 2
    arbiter.post(f"/v1/disputes/{dispute}/ruling", {"outcome": "adjusted", "scores": scores} | WHY)
    server.admin.delete(f"/v1/keys/{arbiter.id}")
    server.caught_up()

    found = {item["stream"]: item for item in audit(server)["review"]}
    assert {id: item["kinds"] for id, item in found.items()} == {
        often: ["clock_played"],
        ended.id: ["ended_early"],
        ruled.id: ["ruling"],
    }
    assert found[often]["about"] == [players[2].id]
    assert found[ended.id]["by"] == "admin"
    assert found[ended.id]["amount"] == sum(it for it in ended.view()["settlement"]["amounts"] if it > 0)
    assert [it["amount"] for it in found[ruled.id]["postings"]] == [2, 2, 2, -6]
    assert found[ruled.id]["names"][arbiter.id] == "Aldona"


def test_link_codes_staff_keys_and_reversals_are_listed_once_and_currencies_go_by_major_units(
    start_server, tmp_path
):
    server, saved = start_server(), tmp_path / "saved.json"
    ona, jonas = four_players(server, ["Ona", "Jonas"])

    def news():
        server.caught_up()
        return summary(audit(server, *(["--since", saved] if saved.exists() else []), save=saved))

    payment = pay(server, ona, "house", 900)
    pay(server, jonas, "house", 10, "JPY")
    assert news() == [("unconfirmed_payment", 10), ("unconfirmed_payment", 900)]
    code = server.admin.post(f"/v1/players/{ona.id}/link-codes")["code"]
    jonas.post(f"/v1/players/{jonas.id}/link-codes")
    key = server.staff("arbiter")
    assert news() == [("link_code", 900), ("changed_key", 0)]
    assert news() == []
    sign_in(server.anonymous, code=code)
    server.admin.delete(f"/v1/keys/{key.id}")
    assert news() == [("link_code", 900), ("changed_key", 0)]
    reverse(server, payment)
    assert news() == [("late_correction", 900)]


def test_a_clubs_auditor_reviews_its_sheets_its_closed_months_and_its_payments(server):
    club = Club(server, "ABCDRE", R=["arbiter"], E=["auditor"])
    a, b, c, d, arbiter, auditor = club.members
    guest = club.guest()
    partija, honest, proxied = (
        club.played(),
        club.sheet(),
        club.sheet(confirmed=False, per_point=2, players=[a.id, guest.id, c.id, d.id]),
    )
    a.post(f"{proxied}/confirmations", {"player": guest.id})
    for member in (c, d):
        member.post(f"{proxied}/confirmations")
    server.caught_up()
    statement = close(club)
    transfer = statement["transfers"][0]
    payee = next(member for member in club.members if member.id == transfer["to"])
    payee.post(f"/v1/statements/{statement['id']}/transfers/{transfer['reference']}/payment", {})
    club.pay(b, c, 7)
    rule(server, partija.id, "dismissed")
    rows = [*EXAMPLE_ROWS[:5], [0, -8, 0, 0], *EXAMPLE_ROWS[6:]]
    arbiter.post(f"{honest}/corrections", {"scores": rows} | WHY)
    server.admin.post(f"/v1/players/{auditor.id}/link-codes")
    server.admin.post(f"/v1/players/{server.player().id}/link-codes")
    server.caught_up()

    report = audit(server, "--club", club.id, token=auditor.token)
    assert summary(report) == [
        ("confirmed_for_another", 136),
        ("ruling late_correction", 32),
        ("unconfirmed_payment", 7),
        ("ruling own_dispute", 0),
        ("link_code", 0),
    ]
    proxy, correction, *_ = report["review"]
    assert (proxy["by"], proxy["about"]) == (a.id, [guest.id])
    assert (correction["by_role"], correction["names"][arbiter.id]) == ("player", "R")
    assert "statement 1" in correction["detail"]


def test_an_auditor_learns_whose_a_key_is_and_a_club_only_what_concerns_it(server):
    club, stranger = Club(server, "AB"), server.player("Stranger")
    arbiter, frontend = server.staff("arbiter", "Aldona"), server.staff("frontend", "chat")
    server.admin.delete(f"/v1/keys/{arbiter.id}")
    ids = ",".join([arbiter.id, frontend.id, stranger.id, club.members[1].id, "nobody"])

    def names(caller, **query):
        return {it["name"] for it in caller.items("/v1/ledger/actors", limit=2, **query)}

    auditor = server.staff("auditor")
    assert auditor.items("/v1/ledger/actors", ids=arbiter.id) == [
        {"id": arbiter.id, "role": "arbiter", "name": "Aldona", "revoked": True}
    ]
    assert names(auditor, ids=ids) == {"Aldona", "chat", "Stranger", "B"}
    assert names(club.owner, ids=ids, club=club.id) == {"Aldona", "B"}
    assert names(club.owner, club=club.id) == set()
    for path in ("actors", "link-codes", "records"):
        for caller, query in ((stranger, {}), (club.members[1], {"club": club.id})):
            assert refusal(caller.send("GET", f"/v1/ledger/{path}", **query)) == (403, "forbidden")


def test_records_come_in_bulk_only_where_all_of_them_is_open_to_the_reader(server):
    club = Club(server)
    settled, disputed, elsewhere = club.played(), club.played(), Club(server).played()
    playing = Partija(server, club.members, club=club.id, stake=EURO_CENT).seed_play(lambda it: it.turn > 3)
    club.members[1].post(f"{disputed.path}/disputes", {"deal": 1} | WHY)
    rule(server, disputed.id, "adjusted", [0, -8, 0, 0])
    ids = ",".join(it.id for it in (settled, disputed, elsewhere, playing))

    records = club.owner.get("/v1/ledger/records", club=club.id, ids=ids)["records"]
    assert list(records) == [settled.id]
    assert records[settled.id]["events"] == club.owner.get(f"{settled.path}/record")["events"]
    assert server.admin.get("/v1/ledger/records", ids=ids) == {"records": {}}
