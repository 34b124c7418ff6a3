"""Reads costly and damaged bank files under a cap on memory and time. Its argument is how many to damage."""

import random
import re
import resource
import sys
import time
import zipfile
from io import BytesIO
from pathlib import Path

from kingas_bankfiles.statement import ReadingOptions, first_rows, read_bank_statement
from kingas_domain import Unreadable
from tests.api.statements.files import as_xlsx, document, entry, repacked, zipped

MEMORY, SECONDS = 200 * 2**20, 10
ROW = ("2026-02-03", "1", "Ona", "", "")
_DETAIL = '<TxDtls><Amt Ccy="EUR">1</Amt></TxDtls>'
_SPLINTERS = (
    b'" ; , \n \0 \xff - < > & <a> </Ntry> <TxDtls> 9999999999999 1e99 0001-01-01T00:01+14 T23:59-99'.split(
        b" "
    )
)


def _batch(count, more):
    head = entry("2026-02-03", str(count), "", "", "", more=more).split("<TxDtls>")[0]
    return document(head + _DETAIL * count + "</NtryDtls></Ntry>")


def _workbook(part, tag, inserted):
    return repacked(as_xlsx([ROW]), part, lambda xml: xml.replace(tag, inserted + tag, 1))


# Each with how many rows it gives, or a part of its refusal.
COSTLY = {
    "a long text for many payments": (
        lambda: _batch(1000, f"<AddtlNtryInf>{'a ' * 2**19}</AddtlNtryInf>"),
        1000,
    ),
    "many elements beside many payments": (lambda: _batch(4900, "<a/>" * 400_000), 4900),
    "a long namespace": (lambda: _batch(2, f'<a xmlns="{"n" * 2**20}">{"<a/>" * 50_000}</a>'), 2),
    "deep elements": (lambda: _batch(2, "<a>" * 400_000), "nested more than"),
    "many payments": (lambda: _batch(40_000, ""), "more than 5,000 rows"),
    "many files": (lambda: zipped({str(it): _batch(100, "") for it in range(60)}), "more than 5,000 rows"),
    "a long row": (lambda: _workbook("sheet2.xml", b"</row>", b"<c/>" * 2_000_000), "a row of more than"),
    "many styles": (
        lambda: _workbook("styles.xml", b"</cellXfs>", b"<xf/>" * 1_000_000),
        "styles and ranges",
    ),
    "many ranges": (
        lambda: _workbook(
            "sheet2.xml", b"<pageMargins", b'<conditionalFormatting sqref="%s"/>' % (b"A1 " * 10**6)
        ),
        "styles and ranges",
    ),
    "a long line": (lambda: b"date,amount\n2026-02-03,1" + b"," * 2_000_000, 1),
}


def _damaged(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.8:
        part = chance.choice(zipfile.ZipFile(BytesIO(data)).namelist())
        return repacked(data, part, lambda content: _damaged(content, chance))
    pieces = re.split(rb'([<>",;\n])', data)
    for _ in range(chance.randint(1, 4)):
        piece = chance.choice((b"", chance.choice(pieces), chance.choice(_SPLINTERS)))
        pieces[chance.randrange(len(pieces))] = piece * chance.choice((1, 1, 1, 2, 300))
    return b"".join(pieces)


def _outcome(name, data, options):
    began = time.process_time()
    try:
        outcome = len(read_bank_statement(data, "EUR", options))
    except Unreadable as error:
        outcome = str(error)
    assert time.process_time() - began < SECONDS, name
    return outcome


def main(count):
    size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (size + MEMORY, size + MEMORY))
    options = ReadingOptions(time_zone="Europe/Vilnius")
    for name, (make, expected) in COSTLY.items():
        outcome = _outcome(name, make(), options)
        assert outcome == expected or (isinstance(expected, str) and expected in str(outcome)), (
            name,
            outcome,
        )
    cases = [it.read_bytes() for it in sorted((Path(__file__).parents[2] / "cases/banks").glob("[0-9]*"))]
    for seed in range(count):
        chance = random.Random(seed)
        data = _damaged(chance.choice(cases), chance)
        named = {"date": "#1", "amount": f"#{chance.randint(1, 9)}"} if seed % 5 == 0 else {}
        if isinstance(_outcome(seed, data, ReadingOptions(named=named, time_zone=options.time_zone)), int):
            first_rows(data, options)


if __name__ == "__main__":
    main(int(sys.argv[1]))
