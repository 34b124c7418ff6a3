"""Uploading a bank statement, and booking its rows."""

import json

from tests.api.money.books import audit, reverse
from tests.api.statements.files import as_camt, as_csv, as_xlsx, document, entry
from tests.api.statements.months import IBAN, OTHER_IBAN, close, path_of, settle_with_house, transfer_of
from tests.support.api import refusal
from tests.support.clubs import Club
from tests.support.racing import at_once


def preview(club, file, **query):
    return club.owner.post(f"{club.path}/bank-statements", file, **query)["rows"]


def book(club, rows, caller=None):
    body = {"bookings": [row["booking"] for row in rows if row["booking"]]}
    return (caller or club.owner).post(f"{club.path}/bank-bookings", body)["rows"]


def statuses(rows):
    return [row["status"] for row in rows]


def test_rows_are_previewed_and_then_booked_once_whatever_file_they_come_in(server, second_server):
    club = Club(server, ["Ona", "Žilvinas", "Rūta Šimkutė", "Jonas"])
    a, b, _, d = club.members
    settle_with_house(club)
    d.put(f"/v1/players/{d.id}/bank-account", {"iban": IBAN, "name": "Jonas Jonaitis"})
    club.example()
    statement, day = close(club), server.now()[:10]
    rows = [
        (day, "0.48", "UAB Žilvino darbai", OTHER_IBAN, transfer_of(statement, b, "house")["reference"]),
        (day, "-0.12", "J. JONAITIS", IBAN, "Laimėjimas"),
        (day, "0.20", "SIMKUTE RUTA", "", "Kingas"),
        (day, "-0.56", "ONA ONAITĖ", "", "Kingas"),
        (day, "-1.50", "Bankas", "", "Mokestis"),
    ]
    seen = preview(club, as_camt(rows))
    assert [(row["status"], row["matched_by"]) for row in seen] == [
        *(
            ("matched", "reference"),
            ("matched", "iban"),
            ("matched", "name"),
            ("doubtful", "name"),
            ("left", None),
        )
    ]
    assert a.items("/v1/payments", club=club.id) == []

    raced = at_once(lambda it=it: book(club, seen[:3], it) for it in [a, a.on(second_server)] * 2)
    for results in zip(*raced, strict=True):
        assert sorted(statuses(results)) == [*["already_booked"] * 3, "booked"]
        assert len({result["payment"] for result in results}) == 1
    for file in (as_camt(rows[1:], 8), as_csv(rows[1:]), as_xlsx(rows[1:])):
        seen = preview(club, file)
        assert statuses(seen) == ["booked", "booked", "doubtful", "left"]
    assert statuses(book(club, seen)) == ["booked"]
    assert all(transfer["paid"] for transfer in a.get(path_of(statement))["transfers"])
    assert set(club.balances().values()) == {0}
    assert {payment["paid_on"] for payment in a.items("/v1/payments", club=club.id)} == {day}
    assert audit(server, "--club", club.id)["faults"] == []


def test_identical_rows_are_two_payments_and_a_reversed_one_can_be_booked_again(server):
    club = Club(server, ["Ona", "Jonas"])
    row = (server.now()[:10], "5.00", "Jonas", "", "Įnašas")
    [first] = book(club, seen := preview(club, as_csv([row])))
    both = preview(club, as_csv([row, row]))
    assert statuses(both) == ["booked", "doubtful"]
    book(club, both)
    assert club.balances()[club.members[1].id] == 1000

    reverse(server, {"id": first["payment"]})
    assert [(it["status"], it["code"]) for it in book(club, seen)] == [("refused", "already_reversed")]
    again = preview(club, as_csv([row, row]))
    assert [(it["status"], it["doubt"]) for it in again] == [("doubtful", "reversed"), ("booked", None)]
    assert statuses(book(club, again) + book(club, again)) == ["booked", "already_booked"]
    assert club.balances()[club.members[1].id] == 1000


def test_a_row_whose_transfer_was_marked_paid_meanwhile_is_refused(server):
    club = Club(server)
    club.example()
    transfer = transfer_of(close(club), club.members[1], club.owner)
    file = as_csv([(server.now()[:10], "0.26", "B", "", transfer["reference"])])
    seen = preview(club, file)
    club.pay(transfer["from"], transfer["to"], transfer["amount"], reference=transfer["reference"])
    assert [(it["status"], it["code"]) for it in book(club, seen)] == [("refused", "already_paid")]
    assert [(it["status"], it["doubt"]) for it in preview(club, file)] == [("doubtful", "already_paid")]


def test_equal_payments_that_the_bank_numbers_apart_are_each_booked_once(server):
    club = Club(server, ["Ona", "Jonas"])
    row = (server.now()[:10], "5.00", "Jonas", "", "Įnašas")

    def numbered(numbers):
        return preview(
            club, document("".join(entry(*row, more=f"<AcctSvcrRef>{it}</AcctSvcrRef>") for it in numbers))
        )

    first, both = numbered("A"), numbered("AB")
    assert statuses(book(club, numbered("B"))) == ["booked"]
    assert [it["code"] for it in book(club, first) + book(club, both)] == ["preview_outdated"] * 3
    assert statuses(numbered("AB")) == ["doubtful", "booked"]
    assert statuses(book(club, seen := numbered("A")) + book(club, seen)) == ["booked", "already_booked"]
    assert statuses(numbered("ABC")) == ["booked", "booked", "doubtful"]
    assert statuses(preview(club, as_csv([row, row]))) == ["booked", "booked"]
    assert club.balances()[club.members[1].id] == 1000


def test_an_auditor_finds_the_recorded_payment_that_the_bank_never_saw(server):
    club = Club(server, ["Ona", "Žilvinas", "Rūta", "Jonas"])
    a, b, c, _ = club.members
    auditor = club.member("Aldona", "auditor")
    settle_with_house(club)
    club.example()
    statement, day = close(club), server.now()[:10]
    file = as_csv([(day, "0.48", "Žilvinas", "", "Kingas"), (day, "0.20", "Parduotuvė", "", "Nuolaida")])
    his, shops = preview(club, file)
    forged = {"key": shops["key"], "from": c.id, "to": "house", "amount": 20, "paid_on": day}
    assert statuses(book(club, [his, {"booking": forged}])) == ["booked", "booked"]

    answer = auditor.post(f"{club.path}/bank-statements", file, statement=statement["id"])
    assert [(it["from"], it["amount"], it["row"]) for it in answer["payments"]] == [
        (b.id, 48, 2),
        (c.id, 20, None),
    ]
    refused = auditor.send("POST", f"{club.path}/bank-bookings", {"bookings": []})
    assert refusal(refused) == (403, "forbidden")
    foreign = close(Club(server, "AB"))["id"]
    assert refusal(a.send("POST", f"{club.path}/bank-statements?statement={foreign}", file))[0] == 404


def test_a_change_of_iban_is_in_the_clubs_history_once_and_without_the_iban(server):
    club = Club(server, "AB")
    a, b = club.members
    for path, caller in ((f"/v1/players/{b.id}", b), (club.path, a)):
        for iban in (IBAN, IBAN, OTHER_IBAN):
            caller.put(f"{path}/bank-account", {"iban": iban, "name": "Vardas"})
    bodies = [
        body for (body,) in server.sql("SELECT body FROM events WHERE stream = %s ORDER BY seq", [club.id])
    ]
    changes = [it["data"] for it in map(json.loads, bodies) if it["type"] == "bank_account_changed"]
    assert changes == [{"by": b.id, "player": b.id}] * 2 + [{"by": a.id, "player": None}] * 2


def test_a_payer_sees_that_the_payees_account_is_new_and_a_part_from_the_bank_leaves_the_rest(server):
    club = Club(server)
    a, b, _, _ = club.members
    club.example()
    statement = close(club)
    transfer = transfer_of(statement, b, a)
    assert b.get(path_of(statement, transfer))["account_changed_at"] is None
    a.put(f"/v1/players/{a.id}/bank-account", {"iban": IBAN, "name": "Vardas"})
    [part] = preview(club, as_csv([(server.now()[:10], "0.10", "B", "", transfer["reference"])]))
    assert (part["doubt"], statuses(book(club, [part]))) == ("other_amount", ["booked"])
    how = b.get(path_of(statement, transfer))
    assert how["account_changed_at"] >= statement["closed_at"]
    assert how["transfer"]["left"] == transfer["amount"] - 10


def test_only_the_treasurer_uploads_and_a_bad_file_gets_its_row_and_its_cause(server):
    club = Club(server, "AB")
    path, file = f"{club.path}/bank-statements", b"date,amount\n03/02/2026,5\n"
    assert refusal(club.members[1].send("POST", path, file)) == (403, "forbidden")
    answer = club.owner.send("POST", path, file)
    assert refusal(answer) == (422, "unreadable_file")
    assert answer.json()["detail"].startswith("Row 2: ") and "`date_order`" in answer.json()["detail"]
    assert preview(club, file + b"\n" * 100_000, date_order="dmy")[0]["date"] == "2026-02-03"
    assert refusal(club.owner.send("POST", path, b" " * (2 * 2**20 + 1))) == (413, "too_large")
    assert club.owner.send("POST", path, b"").json()["detail"] == "It is empty."
