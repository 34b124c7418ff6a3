"""Statements of the worked example, which comes to 56, -48, -20 and 12."""

import csv
import io
import json
import subprocess

from openpyxl import load_workbook

from tests.api.money.books import as_superuser, audit, ledger_held_back, reverse, rule
from tests.api.statements.months import (
    IBAN,
    close,
    column,
    mark_paid,
    path_of,
    settle_with_house,
    transfer_of,
)
from tests.support.api import refusal
from tests.support.clubs import Club
from tests.support.programs import program
from tests.support.racing import at_once


def test_a_ruling_and_what_is_unpaid_go_into_the_next_month_once(start_server, clock):
    clock.set_to("2038-01-31T21:50:00.000Z")
    server = start_server(clock=clock)
    club = Club(server)
    a, b, c, d = club.members
    january_partija = club.example()
    # It is February in Vilnius, and still January in UTC.
    clock.advance(minutes=15)
    club.example([b, a, d, c])
    assert refusal(a.send("POST", f"{club.path}/statements", {"before": "2038-02-02"})) == (
        422,
        "period_not_over",
    )
    january = close(club, before="2038-02-01")
    assert (january["since"], january["before"]) == (None, "2038-01-31T22:00:00.000Z")
    assert column(january, "closing", club.members) == [56, -48, -20, 12]
    assert january["checkpoint"]["hash"] == a.get("/v1/ledger/checkpoint", club=club.id)["hash"]
    first, late, unpaid = (transfer_of(january, *pair) for pair in ((b, a), (c, d), (c, a)))
    assert [it["amount"] for it in (first, late, unpaid)] == [26, 8, 19]
    assert refusal(a.send("POST", f"{club.path}/statements", {"before": "2038-02-01"})) == (
        409,
        "already_closed",
    )

    payment = mark_paid(a, january, first).json()
    assert (payment["reference"], payment["amount"]) == (first["reference"], 26)
    rule(server, january_partija.id, "void")
    first |= {"paid": True, "payment": payment["id"], "payments": [payment["id"]], "left": 0}
    assert a.get(path_of(january)) == january

    # This is paid in March, before February is closed.
    clock.advance(days=29)
    mark_paid(d, january, late).raise_for_status()
    february = close(club, before="2038-03-01")
    assert {name: column(february, name, club.members) for name in list(february["balances"][0])[1:]} == {
        "opening": [56, -48, -20, 12],
        "played": [-48, 56, 12, -20],
        "corrections": [-56, 48, 20, -12],
        "paid": [-26, 26, 0, 0],
        "closing": [-74, 82, 12, -20],
        "paid_since": [0, 0, 8, -8],
        "due": [-74, 82, 20, -28],
    }
    assert [it["source"] for it in february["corrections"]] == [january_partija.id]
    assert a.get(path_of(january))["next"] == february["id"]
    assert refusal(mark_paid(a, january, unpaid)) == (409, "carried_over")

    for transfer in february["transfers"]:
        club.pay(transfer["from"], transfer["to"], transfer["amount"], reference=transfer["reference"])
    assert set(club.balances().values()) == {0}
    march = close(club)
    assert (march["transfers"], march["corrections"], column(march, "due", club.members)) == ([], [], [0] * 4)
    assert [it["number"] for it in a.items(f"{club.path}/statements", limit=2)] == [3, 2, 1]
    report = audit(server, "--club", club.id)
    assert (report["faults"], report["statements"]) == ([], 3)

    as_superuser(
        server, "UPDATE ledger_entries SET at = '2038-02-05T00:00:00.000Z' WHERE number = 1 AND book > ''"
    )
    details = [
        it["detail"] for it in audit(server, "--club", club.id)["faults"] if it["check"] == "statement"
    ]
    assert "Statement 1: Its balances are not those that the ledger gives." in details


def test_a_transfer_is_paid_once_by_its_payee_or_the_treasurer_until_that_is_reversed(server):
    club = Club(server, "ABCDE", E=["treasurer"])
    a, b, c, d, treasurer = club.members
    club.example()
    assert refusal(b.send("POST", f"{club.path}/statements", {})) == (403, "forbidden")
    statement = treasurer.post(f"{club.path}/statements", {}, key="close")
    assert treasurer.post(f"{club.path}/statements", {}, key="close") == statement
    transfer = transfer_of(statement, c, d)
    assert refusal(mark_paid(c, statement, transfer)) == (403, "forbidden")
    assert refusal(mark_paid(b, statement, transfer)) == (404, "not_found")
    body = {"from": c.id, "to": d.id, "amount": 8, "currency": "EUR", "club": club.id}
    assert refusal(d.send("POST", "/v1/payments", body)) == (403, "forbidden")
    body["reference"] = transfer["reference"].lower()
    assert refusal(d.send("POST", "/v1/payments", body | {"amount": 9})) == (422, "transfer_mismatch")

    payment = d.post("/v1/payments", body, key="paid")
    assert d.post("/v1/payments", body, key="paid") == payment
    assert refusal(mark_paid(treasurer, statement, transfer)) == (409, "already_paid")
    assert refusal(d.send("POST", f"/v1/payments/{payment['id']}/reversal", {"reason": "No"})) == (
        403,
        "forbidden",
    )
    treasurer.post(f"/v1/payments/{payment['id']}/reversal", {"reason": "It never came"})
    assert not transfer_of(a.get(path_of(statement)), c, d)["paid"]
    again = mark_paid(treasurer, statement, transfer).json()
    assert [it["reference"] for it in a.get(path_of(statement))["transfers"] if it["paid"]] == [
        again["reference"]
    ]
    newest_first = a.items("/v1/payments", club=club.id, order="newest", limit=1)
    assert [it["id"] for it in newest_first] == [again["id"], payment["id"]]

    # A payment that is reversed after the next close is asked for in the one after that.
    assert column(close(club), "due", [c, d]) == [-12, 4]
    reverse(server, again)
    assert column(close(club), "due", [c, d]) == [-20, 12]


def test_a_paper_sheet_is_play_and_voiding_it_later_is_a_correction(server):
    club = Club(server)
    sheet = club.sheet()
    assert column(close(club), "played", club.members) == [56, -48, -20, 12]
    server.admin.post(f"{sheet}/void", {"reason": "Entered twice"})
    following = close(club)
    assert (column(following, "corrections", club.members), following["transfers"]) == (
        [-56, 48, 20, -12],
        [],
    )


def test_two_nodes_that_race_close_once_and_pay_once(server, second_server):
    club = Club(server)
    club.example()
    nodes = [club.owner, club.owner.on(second_server)] * 3
    for number in (1, 2):
        body = {"before": server.now()}
        answers = at_once(
            lambda it=it, body=body: it.send("POST", f"{club.path}/statements", body) for it in nodes
        )
        assert sorted(answer.status_code for answer in answers) == [201, *[409] * 5]
        [statement] = [answer.json() for answer in answers if answer.is_success]
        assert statement["number"] == number
    one, *others = statement["transfers"]
    answers = at_once(lambda it=it: mark_paid(it, statement, one) for it in nodes)
    assert sorted(answer.status_code for answer in answers) == [201, *[409] * 5]

    # A payment that races a close is either in the new statement or refused.
    paying = [lambda it=it: mark_paid(nodes[1], statement, it) for it in others]
    following, *_ = at_once([lambda: close(club), *paying])
    balances = club.balances()
    assert column(following, "due", balances) == list(balances.values())


def test_nothing_is_stored_of_a_close_or_a_payment_that_fails_half_way(start_server):
    server = start_server()
    club = Club(server)
    club.example()
    statement = close(club)
    stored = server.sql("SELECT count(*) FROM events")
    # Each of these stops a transaction after it has made one of its two appends.
    server.sql("ALTER TABLE events ADD CONSTRAINT failing CHECK (body NOT LIKE '%transfer_paid%') NOT VALID")
    server.sql("ALTER TABLE statement_names ADD CONSTRAINT failing CHECK (false) NOT VALID")
    assert mark_paid(club.owner, statement, statement["transfers"][0]).status_code == 500
    assert club.owner.send("POST", f"{club.path}/statements", {}).status_code == 500
    assert server.sql("SELECT count(*) FROM events") == stored
    server.sql(
        "ALTER TABLE events DROP CONSTRAINT failing; ALTER TABLE statement_names DROP CONSTRAINT failing"
    )

    with ledger_held_back(server):
        mark_paid(
            club.owner, statement, transfer_of(statement, club.members[1], club.owner)
        ).raise_for_status()
        assert refusal(club.owner.send("POST", f"{club.path}/statements", {})) == (503, "unavailable")
    assert column(close(club), "due", club.members) == [30, -22, -20, 12]


def test_a_member_sees_their_own_part_and_how_to_pay_and_other_clubs_see_nothing(server):
    club, other = Club(server), Club(server, "A")
    a, b, c, d = club.members
    settle_with_house(club)
    club.example()
    statement = close(club)
    pairs = [("house", a), (b, "house"), (c, "house"), ("house", d)]
    assert [transfer_of(statement, *pair)["amount"] for pair in pairs] == [56, 48, 20, 12]
    own, transfer = b.get(path_of(statement)), transfer_of(statement, b, "house")
    assert (own["transfers"], own["names"]) == ([transfer], {b.id: "B", "house": None})
    assert not {a.id, c.id, d.id} & set(json.dumps(own | {"closed_by": None}).split('"'))

    assert b.get(path_of(statement, transfer))["qr"] is None
    account = {"iban": "lt12 1000 0111 0100 1000", "name": "Kauno kingas"}
    assert refusal(b.send("PUT", f"{club.path}/bank-account", account)) == (403, "forbidden")
    assert refusal(a.send("PUT", f"/v1/players/{b.id}/bank-account", account)) == (403, "forbidden")
    assert refusal(a.send("PUT", f"{club.path}/bank-account", account | {"iban": IBAN[:-1]})) == (
        400,
        "malformed",
    )
    a.put(f"{club.path}/bank-account", account)
    how = b.get(path_of(statement, transfer))
    assert how["epc"].split("\n")[5:] == ["Kauno kingas", IBAN, "EUR0.48", "", transfer["reference"]]
    assert how["qr"].startswith("data:image/svg+xml")
    assert refusal(c.send("GET", path_of(statement, transfer))) == (404, "not_found")

    payment = {"club": club.id, "currency": "EUR"} | {
        it: transfer[it] for it in ("from", "to", "amount", "reference")
    }
    for method, path, body in [
        *(
            ("GET", it, None)
            for it in (path_of(statement), path_of(statement, transfer), f"{club.path}/statements")
        ),
        *((method, f"{club.path}/bank-account", None) for method in ("GET", "DELETE")),
        ("PUT", f"{club.path}/bank-account", account),
        ("POST", f"{club.path}/statements", {}),
        ("POST", f"{path_of(statement, transfer)}/payment", {}),
        ("POST", "/v1/payments", payment),
        ("POST", f"{club.path}/bank-statements", b"date,amount\n"),
        ("POST", f"{club.path}/bank-bookings", {"bookings": []}),
    ]:
        assert refusal(other.owner.send(method, path, body)) == (404, "not_found"), path
    mark_paid(a, statement, transfer).raise_for_status()
    assert b.get(path_of(statement, transfer))["account"] == {"iban": None, "name": None}


def test_a_statement_verifies_offline_also_after_an_erasure_and_not_after_a_change(server):
    club = Club(server, ["Ona", "Žilvinas", "Rūta", "Jonas", "Ada"])
    a, b, *_, ada = club.members
    club.example()
    statement = close(club)
    ada.put(f"/v1/players/{ada.id}/bank-account", {"iban": IBAN, "name": "Ada Adaitė"})
    data = ada.get(f"/v1/players/{ada.id}/data")
    assert data["bank_accounts"] == [{"iban": IBAN, "name": "Ada Adaitė"}]
    assert data["names_in_statements"] == [{"statement": statement["id"], "name": "Ada"}]
    ada.delete(f"/v1/players/{ada.id}")
    b.put(f"/v1/players/{b.id}/name", {"name": "Kitas"})
    now = a.get(path_of(statement))
    assert (now["names"][ada.id], now["names"][b.id], now["receipt"]) == (
        None,
        "Žilvinas",
        statement["receipt"],
    )
    assert ada.id not in now["name_salts"]
    assert server.sql("SELECT iban FROM bank_accounts WHERE owner = %s", [ada.id]) == []

    def verify(document, *options):
        return server.run("verify", "-", *options, stdin=json.dumps(document))

    sound = verify(now, "--key", now["receipt"]["key"])
    assert sound.returncode == 0 and "Žilvinas pays Ona 0.26 EUR" in sound.stdout
    assert verify(b.get(path_of(statement))).returncode == 0
    for check, changed, options in [
        ("receipt", {"transfers": [it | {"to": b.id} for it in now["transfers"]]}, ()),
        ("receipt", {}, ("--key", "0" * 64)),
        ("names", {"names": now["names"] | {a.id: "Rūta"}}, ()),
    ]:
        result = verify(now | changed, "--json", *options)
        assert (result.returncode, json.loads(result.stdout)["checks"][-1]["name"]) == (1, check)
    assert verify(now | {"balances": None}).returncode == 2


def test_a_statement_exports_as_csv_xlsx_and_hledger(server, tmp_path):
    club = Club(server, ["=1+1", "Žilvinas", "Rūta", "Jonas"])
    a, b, *_ = club.members
    club.example()
    first = close(club)
    saved_early = a.send("GET", path_of(first), format="hledger").content
    club.pay(b, a, 40)
    second = close(club)

    def export(format, statement=second, caller=a, **query):
        answer = caller.send("GET", path_of(statement), format=format, **query).raise_for_status()
        assert "kingas-statement-" in answer.headers["content-disposition"]
        return answer.content

    rows = list(csv.DictReader(io.StringIO(export("csv", locale="lt").decode("utf-8-sig")), delimiter=";"))
    [own] = [row for row in rows if (row["kind"], row["account"]) == ("balance", a.id)]
    assert (own["name"], own["opening"], own["paid"], own["closing"]) == ("'=1+1", "0,56", "-0,40", "0,16")
    assert [row["reference"] for row in rows if row["to"]] == [it["reference"] for it in second["transfers"]]
    [cells] = [row for row in load_workbook(io.BytesIO(export("xlsx")))["Balances"] if row[0].value == a.id]
    assert [(cell.value, cell.data_type) for cell in cells[1:3]] == [("=1+1", "s"), (0.56, "n")]
    files = {
        "first": export("hledger", first),
        "second": export("hledger"),
        "extract": export("hledger", caller=b),
    }
    files["joined"] = files["first"] + files["second"]
    files["saved before the next close"] = saved_early + files["second"]
    for name, journal in files.items():
        (tmp_path / name).write_bytes(journal)

    def balance(*names, query=()):
        command = [
            program("hledger"),
            *(f"-f{tmp_path / name}" for name in names),
            "--strict",
            "balance",
            b.id,
            "-N",
        ]
        done = subprocess.run([*command, *query], capture_output=True, env={"LANG": "C.UTF-8"})
        assert not done.stderr
        return done.stdout.split()[0].decode()

    for names in (["second"], ["extract"], ["joined"], ["saved before the next close"], ["first", "second"]):
        assert balance(*names) == "-0.08", names
    assert balance("first", query=["not:desc:carried"]) == "-0.48"
