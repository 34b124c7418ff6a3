"""Bank statements in each format, from rows of (day, amount, name, IBAN, text)."""

import io
import zipfile
from datetime import date
from xml.sax.saxutils import escape

from openpyxl import Workbook


def entry(day, amount, name, iban, text, version=2, more=""):
    side, mark = ("Cdtr", "DBIT") if amount.startswith("-") else ("Dbtr", "CRDT")
    party, status = f"<Nm>{escape(name)}</Nm>", "BOOK"
    if version >= 8:
        party, status = f"<Pty>{party}</Pty>", "<Cd>BOOK</Cd>"
    remittance = f"<Ustrd>{escape(text)}</Ustrd>"
    if text.startswith("RF"):
        remittance = f"<Strd><CdtrRefInf><Ref>{text}</Ref></CdtrRefInf></Strd>"
    return f"""
        <Ntry><Amt Ccy="EUR">{amount.lstrip("-")}</Amt><CdtDbtInd>{mark}</CdtDbtInd>{more}<Sts>{status}</Sts>
        <BookgDt><Dt>{day}</Dt></BookgDt><NtryDtls><TxDtls>
        <RltdPties><{side}>{party}</{side}><{side}Acct><Id><IBAN>{iban}</IBAN></Id></{side}Acct></RltdPties>
        <RmtInf>{remittance}</RmtInf></TxDtls></NtryDtls></Ntry>"""


def document(entries, version=2):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
        <Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.{version:02}"><BkToCstmrStmt><Stmt>
        <Bal><Amt Ccy="EUR">100.00</Amt></Bal>{entries}</Stmt></BkToCstmrStmt></Document>""".encode()


def as_camt(rows, version=2):
    return document("".join(entry(*row, version) for row in rows), version)


def as_csv(rows):
    lines = ["Data;Mokėtojas / Gavėjas;Sąskaita;Paskirtis;Suma;Valiuta;D/K"]
    for day, amount, name, iban, text in rows:
        figure, mark = amount.lstrip("-").replace(".", ","), "D" if amount.startswith("-") else "K"
        lines.append(f"{day};{name};{iban};{text};{figure};EUR;{mark}")
    return "\r\n".join(lines).encode("cp1257")


def workbook(*sheets):
    book, file = Workbook(), io.BytesIO()
    for place, rows in enumerate(sheets):
        sheet = book.create_sheet() if place else book.active
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def repacked(file, part, change):
    with zipfile.ZipFile(io.BytesIO(file)) as old:
        return zipped(
            {it: change(old.read(it)) if it.endswith(part) else old.read(it) for it in old.namelist()}
        )


def as_xlsx(rows):
    cells = [(date.fromisoformat(day), float(amount), *rest) for day, amount, *rest in rows]
    return workbook(
        [["Notes"]], [["February"], [], ["Date", "Amount (EUR)", "Name", "IBAN", "Details"], *cells]
    )
