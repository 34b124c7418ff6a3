"""Bank statements as banks and spreadsheets save them: each is read right, or refused with its row and its cause."""

import subprocess
import sys
from pathlib import Path

import pytest

from kingas_bankfiles.statement import ReadingOptions, first_rows, read_bank_statement
from kingas_domain import Unreadable
from kingas_domain.books.references import reference_of
from tests.api.statements.files import as_camt, as_csv, as_xlsx, document, entry, workbook, zipped
from tests.api.statements.files import repacked as repacked_workbook

REFERENCE, IBAN = reference_of("c1", 1, 1), "LT121000011101001000"
ROWS = [
    ("2026-02-03", "1234.50", "Rūta Šimkutė", IBAN, REFERENCE),
    ("2026-02-13", "-0.56", "Ona", "", "Už sausį"),
]
READ = [("2026-02-03", 123450, "Rūta Šimkutė", REFERENCE), ("2026-02-13", -56, "Ona", "Už sausį")]
PLAIN = f"date,name,text,amount\n2026-02-03,Rūta Šimkutė,{REFERENCE},1234.50\n2026-02-13,Ona,Už sausį,-0.56\n"


def read(file, **options):
    return read_bank_statement(
        file.encode() if isinstance(file, str) else file, "EUR", ReadingOptions(**options)
    )


def dated(first, second):
    return PLAIN.replace("2026-02-03", first).replace("2026-02-13", second)


def repacked(change):
    return repacked_workbook(as_xlsx(ROWS), "sheet2.xml", change)


FILES = {
    "camt 02": as_camt(ROWS),
    "camt 08": as_camt(ROWS, 8),
    "camt 054": as_camt(ROWS)
    .replace(b"BkToCstmrStmt", b"BkToCstmrDbtCdtNtfctn")
    .replace(b"Stmt>", b"Ntfctn>"),
    "camt in utf-16": as_camt(ROWS).decode().replace("UTF-8", "UTF-16").encode("utf-16"),
    "camt with a byte-order mark": b"\xef\xbb\xbf" + as_camt(ROWS),
    "overlapping camt files": zipped(
        {"1.xml": as_camt(ROWS[:1]), "2.xml": as_camt(ROWS, 8), "2.pdf": "%PDF", "__MACOSX/._1.xml": "\0\5"}
    ),
    "csv": as_csv(ROWS),
    "xlsx": as_xlsx(ROWS),
    "xlsx with a wrong size": repacked(lambda sheet: sheet.replace(b'ref="A1:E5"', b'ref="A1"')),
    "utf-16 and tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "totals": PLAIN + "\n,,,1233.94\nIš viso:,,,1233.94\nPrinted 2026-03-01\n",
    "dots": dated("3.2.2026", "13.02.2026 14:05"),
    "day first": dated("03/02/2026", "13/02/2026"),
    "month first": dated("2/3/2026 1:05 PM", "2/13/2026"),
    "names of months": dated("03-Feb-26", "2026 m. vasario 13 d."),
    "digits": dated("20260203", "46066"),
    "balances among the rows": (
        '"Sąskaitos Nr.","","Data","Gavėjas","Paaiškinimai","Suma","Valiuta","D/K","Įmokos kodas",\n'
        '"LT1","10","2026-02-01","","Likutis pradžiai","9.00","EUR","K","",\n'
        f'"LT1","20","2026-02-03","Rūta Šimkutė","","1234.50","EUR","K","{REFERENCE}",\n'
        '"LT1","20","2026-02-13","Ona","Už sausį","0.56","EUR","D","",\n'
        '"LT1","82","2026-02-28","","Apyvarta","0.56","EUR","D","",\n'
    ),
    "two dates, two parties, debit and credit": (
        "Statement of LT1;\nValue date;Booking date;Payer;Payee;Purpose;Debit;Credit\n"
        f"2026-02-04;2026-02-03;Rūta Šimkutė;Klubas;{REFERENCE};;1 234,50\n"
        "2026-02-14;2026-02-13;Klubas;Ona;Už sausį;0,56;\n"
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_form_of_a_statement_gives_the_same_rows(kind):
    assert [(row.date, row.amount, row.name, row.text) for row in read(FILES[kind])] == READ


def test_a_camt_entry_may_be_several_payments_or_returned_or_pending():
    details = "".join(
        f'<TxDtls><AmtDtls><TxAmt><Amt Ccy="EUR">{amount}</Amt></TxAmt></AmtDtls></TxDtls>'
        for amount in (1, 2)
    )
    batch = entry("2026-02-03", "3", "", "", "").split("<TxDtls>")[0] + details + "</NtryDtls></Ntry>"
    returned = entry(*ROWS[0], more="<RvslInd>true</RvslInd>")
    rows = read(document(batch + returned + entry(*ROWS[1]).replace("BOOK", "PDNG")))
    assert [(row.row, row.amount, row.state) for row in rows] == [
        *((1, 100, "booked"), (1, 200, "booked"), (2, 123450, "returned"), (3, -56, "pending"))
    ]
    assert rows[2].iban == IBAN


def test_a_column_of_the_statements_own_iban_is_not_taken_for_the_other_partys():
    assert [row.iban for row in read(as_csv(ROWS))] == [IBAN, ""]
    assert [row.iban for row in read(as_csv([(*row[:3], IBAN, row[4]) for row in ROWS]))] == ["", ""]


HEADER = ["date", "amount"]
REFUSED = {
    "It is empty": b"",
    "not text": b"%PDF-1.4\n\0\1\2\xff\xfe\0\0\x93" * 20,
    "no header row with “date” or “Data”": "name,amount\nOna,5",
    "Row 2: “03/02/2026” is ambiguous": dated("03/02/2026", "04/02/2026"),
    "Row 3: “2026-02-30” is not a date": dated("2026-02-03", "2026-02-30"),
    "Row 3: “02/13/2026” is not a date in the order": dated("13/02/2026", "02/13/2026"),
    "Row 3: It has no date": dated("2026-02-03", ""),
    "Row 3: It has no amount": PLAIN.replace("-0.56", ""),
    "Row 2: “1.234” is ambiguous": PLAIN.replace("1234.50", "1.234"),
    "Row 2: It has more cells": PLAIN.replace("1234.50", "1234,50"),
    "Row 2: “1.2340” has more decimals": workbook([HEADER, ["2026-02-03", 1.234]]),
    "Row 2: The amount is larger": PLAIN.replace("1234.50", "9" * 20),
    "could be one of several currencies": PLAIN.replace("1234.50", "$1234.50"),
    "2 sheets of payments": workbook([HEADER], [HEADER]),
    "more than 5,000 rows": "date,amount\n" + "2026-02-03,1\n" * 5001,
    "unpacks to more than 8 MiB": repacked(lambda sheet: sheet + b" " * 2**23),
    "is damaged": as_xlsx(ROWS)[:-40],
    "DOCTYPE or entities": repacked(lambda sheet: b'<!DOCTYPE a [<!ENTITY e "x">]>' + sheet),
    "not an XLSX workbook": repacked(lambda sheet: sheet.replace(b'r="A4"', b'r="?"')),
    "Unpack it first": zipped({"a.csv": PLAIN}),
    "holds debit or credit marks": "date,amount,Ženklas\n2026-02-03,1,D",
    "has a DOCTYPE": as_camt(ROWS).replace(b"?>", b'?><!DOCTYPE a [<!ENTITY e "x">]>'),
    "XML is broken": as_camt(ROWS)[:-9],
    "not a camt.053": "<html></html>",
    "Entry 2: “2026-02-31” is not a date": as_camt(ROWS).replace(b"02-13", b"02-31"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_its_row_and_its_cause(cause):
    with pytest.raises(Unreadable, match=cause):
        read(REFUSED[cause])


def test_options_settle_what_is_ambiguous():
    file = "Diena;Kiek\n03/02/2026;1.234\n"
    [row] = read(file, date_order="mdy", decimal_mark=",", named={"date": "Diena", "amount": "Kiek"})
    assert (row.date, row.amount) == ("2026-03-02", 123400)


@pytest.mark.parametrize("top", ["", "Kasa, 2026-03-01\n", "Kasa\nKada;Kam;Kiek;Valiuta\n"])
def test_columns_are_pointed_at_by_place_with_or_without_a_header(top):
    file = top + "2026-02-03;Ona;1,20;USD\n2026-02-04;Jonas;-3,40;USD\n"
    assert first_rows(file.encode(), ReadingOptions())[-1] == ["2026-02-04", "Jonas", "-3,40", "USD"]
    currency = "USD" if "Valiuta" in top else "EUR"
    rows = read(file, named={"date": "#1", "name": "#2", "amount": "#3"})
    assert [(row.name, row.amount, row.currency) for row in rows] == [
        *(("Ona", 120, currency), ("Jonas", -340, currency))
    ]


@pytest.mark.parametrize(
    ("header", "cell", "day"),
    [
        *(
            ("date", f"2026-01-31{time}", "2026-02-01")
            for time in ("T22:30:00Z", " 22:30 UTC", "T18:00:00.5-05:00")
        ),
        *(
            ("date", f"2026-01-31{time}", "2026-01-31")
            for time in (" 23:30", "T23:30:00+02:00", "T00:00:00+09:00")
        ),
        ("Date completed (UTC)", "2026-01-31 22:30:00", "2026-02-01"),
        ("Date completed (UTC)", "2026-01-31", "2026-01-31"),
    ],
)
def test_a_moment_belongs_to_its_day_in_the_clubs_zone(header, cell, day):
    assert read(f"{header};amount\n{cell};1", time_zone="Europe/Vilnius")[0].date == day
    if "T" in cell[:11]:
        camt = as_camt([(cell, "1", "", "", "")]).replace(b"<Dt>", b"<DtTm>").replace(b"</Dt>", b"</DtTm>")
        assert read(camt, time_zone="Europe/Vilnius")[0].date == day


def test_equal_rows_of_two_camt_files_are_two_payments_only_if_the_bank_numbers_them_apart():
    first, second = (document(entry(*ROWS[1], more=f"<AcctSvcrRef>{it}</AcctSvcrRef>")) for it in "AB")
    assert [row.number[1] for row in read(zipped({"1": first, "2": second, "3": first}))] == ["A", "B"]


def test_a_status_that_is_not_known_is_not_taken_for_booked():
    rows = read("date,amount,status\n" + "".join(f"2026-02-03,1,{it}\n" for it in ("Įvykdyta", "", "Unpaid")))
    assert [row.state for row in rows] == ["booked", "booked", "unclear"]


def test_costly_and_damaged_files_are_read_or_refused_under_a_cap():
    command = [sys.executable, "-m", "tests.api.statements.hostile_files", "300"]
    result = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[3])
    assert result.returncode == 0, result.stderr[-3000:]
