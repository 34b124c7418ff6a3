"""Bank statements as banks and spreadsheets save them: each is read right, or refused with its row and its cause."""

import io
import zipfile

import pytest

from kingas_bankfiles.statement import ReadingOptions, read_bank_statement
from kingas_domain import Unreadable
from kingas_domain.books.references import reference_of
from tests.api.statements.files import as_camt, as_csv, as_xlsx, document, entry, workbook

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
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(as_xlsx(ROWS))) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith("sheet2.xml") else old.read(name))
    return file.getvalue()


FILES = {
    "camt 02": as_camt(ROWS),
    "camt 08": as_camt(ROWS, 8),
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
    "not an XLSX workbook": repacked(lambda sheet: b'<!DOCTYPE a [<!ENTITY e "x">]>' + sheet),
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
