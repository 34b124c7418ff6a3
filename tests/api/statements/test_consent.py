"""Nobody's money moves in the books without their consent, or a notice and a way to undo it."""

import csv
import io
import json

import pytest

from tests.api.money.books import as_superuser, audit, dispute, ledger_held_back
from tests.api.statements.months import close, column, mark_paid, path_of, transfer_of
from tests.support.api import refusal
from tests.support.clubs import Club
from tests.support.racing import at_once
from tests.support.waiting import eventually


def pairs(transfers):
    return {(it["from"], it["to"]): it["amount"] for it in transfers}


def told(player, kind):
    return eventually(lambda: [it for it in player.items("/v1/notices") if it["type"] == kind])


def waiting(player):
    return [it["type"] for it in player.get("/v1/inbox")["waiting"]]


def undo(caller, payment):
    return caller.send("POST", f"/v1/payments/{payment['id']}/reversal", {"reason": "It never came"})


def on_paper(club, players, **more):
    """The worked example, entered by its winner and confirmed by all."""
    body = club.sheet_body(players=[it.id for it in players], **more)
    sheet = players[0].post(f"{club.path}/sheets", body)["id"]
    for player in players[1:]:
        player.post(f"/v1/sheets/{sheet}/confirmations")
    return sheet


def settle_with(club, way):
    club.owner.put(f"{club.path}/settings", {"settles_with": way})


def test_a_cheats_winnings_from_his_puppets_never_reach_the_others(server):
    club = Club(server, "ABCDEFGH")
    cheat, *puppets = club.members[:4]
    a, b, *_ = honest = club.members[4:]
    on_paper(club, [cheat, *puppets])
    sheet = on_paper(club, honest)
    suggested = club.owner.items("/v1/ledger/transfers", club=club.id)
    statement = close(club)
    assert (statement["settles_with"], pairs(statement["transfers"])) == ("opponents", pairs(suggested))
    assert {len({it.id for it in honest} & set(pair)) for pair in pairs(suggested)} == {0, 2}
    [part] = b.get(path_of(statement, transfer_of(statement, b, a)))["parts"]
    assert (part["kind"], part["id"], part["amount"]) == ("sheet", sheet, 26)

    # He chooses netting afterwards, and closes twice to get past the period that it must wait for.
    on_paper(club, [cheat, *puppets])
    settle_with(club, "members")
    assert told(a, "settings_changed")
    assert a.get(f"{club.path}/open-period")["settles_with"] == close(club)["settles_with"] == "opponents"
    on_paper(club, [cheat, *puppets])
    # Then he shows the safe setting again, while the period stays netted.
    settle_with(club, "opponents")
    on_paper(club, honest)
    last = close(club)
    assert last["settles_with"] == "members"
    assert {len({it.id for it in honest} & set(pair)) for pair in pairs(last["transfers"])} == {0, 2}
    parts = b.get(path_of(last, transfer_of(last, b, a)))["parts"]
    assert [(it["kind"], it["amount"]) for it in parts] == [("carried_over", 26), ("sheet", 26)]
    assert audit(server, "--club", club.id)["faults"] == []


def test_a_sheet_that_was_entered_before_a_change_of_settling_holds_it_back(server):
    club = Club(server)
    sheet = club.sheet(confirmed=False)
    settle_with(club, "house")
    for member in club.members[1:]:
        member.post(f"{sheet}/confirmations")
    assert close(club)["settles_with"] == "opponents"
    club.sheet()
    assert {"house" in pair for pair in pairs(close(club)["transfers"])} == {True}


def test_a_payee_can_undo_a_payment_until_they_confirm_it(server):
    club = Club(server)
    owner, payee, c, d = club.members
    on_paper(club, [payee, owner, c, d])
    statement = close(club)
    transfer = transfer_of(statement, owner, payee)
    false = mark_paid(owner, statement, transfer).json()
    for party in (owner, payee):
        [notice] = told(party, "payment_recorded")
        assert (notice["payment"], notice["by"], notice["amount"]) == (false["id"], owner.id, 26)
    assert "payment_recorded" in waiting(payee)
    assert refusal(undo(c, false)) == (403, "forbidden")
    assert refusal(c.send("GET", f"/v1/payments/{false['id']}")) == (404, "not_found")
    assert undo(payee, false).json()["reversal"]["reason"] == "It never came"
    assert told(owner, "payment_reversed")
    assert refusal(owner.send("POST", f"/v1/payments/{false['id']}/restoration")) == (409, "not_restorable")

    true = mark_paid(owner, statement, transfer).json()
    confirmation = f"/v1/payments/{true['id']}/confirmation"
    assert refusal(owner.send("POST", confirmation)) == (403, "forbidden")
    assert payee.post(confirmation)["confirmed_at"] == payee.post(confirmation)["confirmed_at"] is not None
    assert refusal(undo(payee, true)) == (403, "forbidden")
    assert "payment_recorded" not in waiting(payee)
    report = audit(server, "--club", club.id)
    assert report["faults"] == []
    assert [it["stream"] for it in report["review"] if "unconfirmed_payment" in it["kinds"]] == [false["id"]]


def test_a_payer_restores_a_confirmed_payment_that_an_officer_has_reversed(server):
    club = Club(server)
    owner, payer, *_ = club.members
    club.sheet()
    statement = close(club)
    paid = mark_paid(owner, statement, transfer_of(statement, payer, owner)).json()
    assert undo(owner, paid).json()["restorable"]
    assert told(payer, "payment_reversed")
    # What the treasurer has recorded in its place does not count twice.
    club.pay(payer, owner, 6)
    restoration = f"/v1/payments/{paid['id']}/restoration"
    assert refusal(owner.send("POST", restoration)) == (403, "forbidden")
    answers = at_once([lambda: payer.send("POST", restoration)] * 3)
    assert sorted(it.status_code for it in answers) == [201, 409, 409]
    [restored] = [it.json() for it in answers if it.is_success]
    assert (restored["amount"], restored["restores"]) == (20, paid["id"])
    assert transfer_of(payer.get(path_of(statement)), payer, owner)["paid"]
    assert refusal(undo(owner, restored)) == (403, "forbidden")
    assert audit(server, "--club", club.id)["faults"] == []


def test_a_payer_says_that_they_have_paid_and_no_money_moves(server):
    club = Club(server)
    a, b, _, d = club.members
    club.sheet()
    statement = close(club)
    transfer = transfer_of(statement, b, d)
    report = f"{path_of(statement, transfer)}/report"
    assert refusal(a.send("POST", report)) == refusal(d.send("POST", report)) == (403, "forbidden")
    assert b.post(report) == b.post(report)
    [notice] = told(d, "payment_reported")
    assert (notice["from"], notice["reference"]) == (b.id, transfer["reference"])
    shown = transfer_of(d.get(path_of(statement)), b, d)
    assert (shown["left"], bool(shown["reported_at"]), "payment_reported" in waiting(d)) == (15, True, True)
    mark_paid(d, statement, transfer).raise_for_status()
    assert "payment_reported" not in waiting(d)
    assert refusal(b.send("POST", report)) == (409, "already_paid")


def test_every_payment_between_a_pair_counts_towards_their_transfer(server):
    club = Club(server)
    a, b, *_ = club.members
    club.sheet()
    server.caught_up()
    end = server.now()
    club.pay(b, a, 1)
    statement = close(club, before=end)
    transfer = transfer_of(statement, b, a)
    assert (transfer["amount"], transfer["left"]) == (26, 25)
    with ledger_held_back(server):
        club.pay(b, a, 5)
        part = a.post(f"{path_of(statement, transfer)}/payment", {"amount": 6})
        club.pay(a, b, 100)
        whole = {name: transfer[name] for name in ("from", "to", "amount", "reference")}
        again = a.send("POST", "/v1/payments", whole | {"club": club.id, "currency": "EUR"})
        assert refusal(again) == (422, "transfer_mismatch")
        assert mark_paid(a, statement, transfer).json()["amount"] == 14
        assert refusal(mark_paid(a, statement, transfer)) == (409, "already_paid")
    undo(a, part).raise_for_status()
    shown = transfer_of(b.get(path_of(statement)), b, a)
    assert (shown["paid"], shown["left"], len(shown["payments"])) == (False, 6, 3)
    assert transfer_of(close(club), b, a)["amount"] == 106
    assert audit(server, "--club", club.id)["faults"] == []


def test_undoing_a_false_payment_after_the_close_leaves_nothing_to_pay_back(server):
    club = Club(server, "AB")
    owner, victim = club.members
    false = club.pay(owner, victim, 1000)
    statement = close(club)
    undo(victim, false).raise_for_status()
    assert transfer_of(victim.get(path_of(statement)), victim, owner)["left"] == 0
    assert victim.items("/v1/ledger/transfers", club=club.id) == []


def test_a_removed_creditor_keeps_their_money_and_their_rights_in_it(server):
    club = Club(server, "ABCDE")
    owner, creditor, c, d, penniless = club.members
    on_paper(club, [creditor, owner, c, d])
    for member in (creditor, penniless):
        owner.delete(f"{club.path}/members/{member.id}", force="true")
    statement = close(club)
    false = club.pay(owner, creditor, 26)
    assert told(creditor, "payment_recorded")
    assert [it["amount"] for it in creditor.items("/v1/ledger/balances", club=club.id)] == [30]
    assert [it["id"] for it in creditor.items("/v1/payments", club=club.id)] == [false["id"]]
    assert [it["extract_for"] for it in creditor.items(f"{club.path}/statements")] == [creditor.id]
    undo(creditor, false).raise_for_status()
    mark_paid(creditor, statement, transfer_of(statement, c, creditor)).raise_for_status()
    assert refusal(creditor.send("GET", "/v1/ledger/balances", club=club.id, player=c.id)) == (
        403,
        "forbidden",
    )
    for path in (path_of(statement), f"{club.path}/statements", f"/v1/ledger/balances?club={club.id}"):
        assert refusal(penniless.send("GET", path)) == (404, "not_found")


def test_a_close_lists_the_sheets_that_it_leaves_out_and_marks_what_is_in_dispute(server):
    club = Club(server, "ABCDE")
    a, b, *_, bystander = club.members
    partija = club.example()
    pending, late = club.sheet(confirmed=False), club.sheet(confirmed=False)
    end = server.now()
    for member in club.members[1:4]:
        member.post(f"{late}/confirmations")
    server.caught_up()
    assert [it["sheet"] for it in a.get(f"{club.path}/open-period")["left_out"]] == [pending.split("/")[-1]]
    statement = close(club, before=end)
    assert {f"/v1/sheets/{it['sheet']}" for it in statement["left_out"]} == {pending, late}
    assert (statement["disputed"], bystander.get(path_of(statement))["left_out"]) == ([], [])

    opened = dispute(server, partija.id)
    own = b.get(path_of(statement))
    assert own["disputed"] == [{"source": partija.id, "postings": [{"account": b.id, "amount": -48}]}]
    assert transfer_of(own, b, a)["disputed"] == 26
    assert "leaves out 2 sheets" in server.run("verify", "-", stdin=json.dumps(own)).stdout
    server.admin.post(f"/v1/disputes/{opened}/ruling", {"outcome": "dismissed", "reason": "As played"})
    assert a.get(path_of(statement))["disputed"] == []


def test_a_close_is_after_the_founding_and_over_a_year_ago_only_if_it_insists(start_server, clock):
    clock.set_to("2038-01-05T12:00:00.000Z")
    club = Club(start_server(clock=clock), "A")
    clock.advance(days=20)
    path = f"{club.path}/statements"
    assert refusal(club.owner.send("POST", path, {"before": "2038-01-01", "insist": True})) == (
        422,
        "before_founding",
    )
    clock.advance(days=360)
    admin = club.server.admin
    assert refusal(admin.send("POST", path, {"before": "2038-01-10"})) == (422, "date_too_old")
    assert admin.post(path, {"before": "2038-01-10", "insist": True})["number"] == 1


@pytest.mark.slow
def test_an_entry_that_was_on_its_way_during_a_close_is_in_the_next_period_everywhere(start_server):
    server = start_server()
    club = Club(server)
    a, b, *_ = club.members
    club.sheet()
    first = close(club)
    club.pay(b, a, 5)
    server.caught_up()
    # As if it had been stamped just before the close, and stored just after.
    as_superuser(
        server, "UPDATE ledger_entries SET at = (SELECT min(at) FROM ledger_entries) WHERE kind = 'payment'"
    )
    second = close(club)
    for statement in (first, second):
        balances = club.balances(before=statement["before"])
        assert column(statement, "closing", balances) == list(balances.values())

    period = {"club": club.id, "since": second["since"], "before": second["before"], "player": b.id}
    [figures] = a.items("/v1/ledger/totals", **period)
    assert [figures[it] for it in ("opening", "change", "closing")] == [-48, 5, -43]
    file = a.send("GET", "/v1/ledger/entries", format="csv", totals="true", **period)
    assert f"-b-{b.id[:8]}.csv" in file.headers["content-disposition"]
    rows = csv.DictReader(io.StringIO(file.content.decode("utf-8-sig")))
    own = [(it["kind"], it["amount"]) for it in rows if it["account"] == b.id]
    assert own == [("opening", "-0.48"), ("change", "0.05"), ("closing", "-0.43"), ("payment", "0.05")]
