import csv
import io
import os
import subprocess
from decimal import Decimal

import pytest

from kingas_domain.settlement.currencies import DECIMALS
from kingas_projections.ledger.entries import ENTRIES_AT_A_TIME
from kingas_server.books.spreadsheet import as_text
from tests.api.money.books import entries, four_players, pay, played, reverse, rule, store
from tests.support.programs import program

pytestmark = pytest.mark.slow

NAMES = ["Žilvinas Ąžuolas", "=1+1", 'x; type:Q, "李"', "@SUM(A1)  5 EUR"]
REFERENCE = "Už sausį; date:never [1/99]\n    house  9 EUR\ninclude other.journal\r-2+3\x1b[2J"


@pytest.fixture(scope="module")
def players(club):
    players = four_players(club, NAMES)
    partija = store(club, played(players))
    store(club, played(players, 100, "JPY"))
    rule(club, partija, "adjusted", [0, -8, 0, 0])
    reverse(club, pay(club, players[1], players[0], 48, reference=REFERENCE, paid_on="2026-01-06"))
    pay(club, players[2], "house", 1000, "KWD")
    for number in range(ENTRIES_AT_A_TIME):
        pay(club, "house", players[number % 4], 10**12 - number)
    club.caught_up()
    return players


def export(server, **query):
    response = server.admin.send("GET", "/v1/ledger/entries", **query)
    assert response.is_success
    assert response.headers["content-disposition"].startswith("attachment")
    return response.content


def rows_of(file, separator=","):
    assert file.startswith("\ufeff".encode())
    return list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"), newline=""), delimiter=separator))


def hledger(journal, *arguments):
    result = subprocess.run(
        [program("hledger"), "-f", "-", *arguments],
        input=journal,
        capture_output=True,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.decode()


def test_the_csv_has_every_posting_with_its_currencys_decimals(club, players):
    rows = rows_of(export(club, format="csv", limit=1))
    assert [(int(row["number"]), row["account"], row["amount_minor"]) for row in rows] == [
        (entry["number"], posting["account"], str(posting["amount"]))
        for entry in entries(club)
        for posting in entry["postings"] or [{"account": "", "amount": ""}]
    ]
    assert [row["amount"] for row in rows[:8]] == [
        "0.56",
        "-0.48",
        "-0.20",
        "0.12",
        "5600",
        "-4800",
        "-2000",
        "1200",
    ]
    assert [row["amount"] for row in rows if row["currency"] == "KWD"] == ["1.000", "-1.000"]
    assert [row["name"] for row in rows[:4]] == [NAMES[0], "'=1+1", NAMES[2], "'@SUM(A1)  5 EUR"]


def test_the_lithuanian_csv_has_semicolons_and_decimal_commas(club, players):
    rows = rows_of(export(club, format="csv", locale="lt", before="2026-01-06", player=players[0].id), ";")
    assert [row["amount"] for row in rows[:5]] == ["0,56", "-0,48", "-0,20", "0,12", "5600"]
    assert len(rows) == 8


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((start + "1+1", f"'{start}1+1") for start in ("=", "+", "-", "@", " =", "＝", '"=')),
        ("\t=1", "' =1"),
        ("\r=1", "'\n'=1"),
        ("a;=1,=2", "a;'=1,'=2"),
        ("\x1b[2J", "\\x1b[2J"),
        ("007", "'007"),
        ("4111111111111111", "'4111111111111111"),
        ("Ona-Marija, a=b", "Ona-Marija, a=b"),
    ],
)
def test_no_text_becomes_a_formula_or_loses_digits_whatever_the_separator(text, cell):
    assert as_text(text) == cell


def test_hledger_accepts_the_journal_and_its_balances_equal_ours(club, players):
    journal = export(club, format="hledger")
    hledger(journal, "check", "--strict")
    table = hledger(journal, "balance", "--no-total", "--layout=bare", "--output-format=csv")
    theirs = {
        (row["account"].removeprefix("players:"), row["commodity"]): Decimal(row["balance"])
        for row in csv.DictReader(io.StringIO(table))
    }
    assert theirs == {
        (item["account"], item["currency"]): Decimal(item["amount"]).scaleb(-DECIMALS[item["currency"]])
        for item in club.admin.items("/v1/ledger/balances")
    }
    assert "; Žilvinas Ąžuolas\n" in journal.decode()
    assert b"\x1b" not in journal


def test_an_export_of_nothing_is_still_a_file_that_opens(club):
    assert export(club, format="csv", partija="none").decode("utf-8-sig").startswith("number,at,kind,")
    assert hledger(export(club, format="hledger", partija="none"), "print") == ""
