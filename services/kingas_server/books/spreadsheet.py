"""The ledger as CSV: a row for each posting."""

import csv
import io
import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator, Sequence
from datetime import tzinfo
from typing import Literal

from kingas_client.wire.books import LedgerEntry, PeriodBalance
from kingas_domain.settlement.currencies import show_amount
from kingas_domain.text import harmless
from kingas_server.core.period import local_time
from kingas_store.shares import in_slices

CsvLocale = Literal["en", "lt"]

COLUMNS = (
    *("number", "at", "kind", "partija", "payment", "account", "name", "amount", "currency", "amount_minor"),
    *("revision", "reverses", "shuffle", "paid_on", "reference", "hash", "outcome", "grounds"),
)
# The separator and the decimal mark that a spreadsheet expects.
MARKS = {"en": (",", "."), "lt": (";", ",")}
# A spreadsheet that splits at another separator ignores our quotes, so a cell can start after any of them.
_FORMULA = re.compile(r"""(^|[,;\n])(?=[\s"]*[-=+@＝＋－＠])""")
# As a number, this would lose its leading zeros or its last digits.
_SERIAL = re.compile(r"0\d+|\d{16,}")


def as_text(text: str | None) -> str:
    """A user's text, with an apostrophe wherever a spreadsheet could take it for a formula."""
    lines = "\n".join(harmless(line.replace("\t", " ")) for line in (text or "").splitlines())
    return f"'{lines}" if _SERIAL.fullmatch(lines) else _FORMULA.sub(r"\1'", lines)


async def as_csv(
    pages: AsyncIterator[list[LedgerEntry]],
    locale: CsvLocale,
    zone: tzinfo,
    totals: Sequence[PeriodBalance] | None,
) -> AsyncGenerator[bytes, None]:
    separator, decimal_mark = MARKS[locale]
    # Without the byte-order mark, Excel reads the file in the machine's old code page.
    start = "\ufeff".encode() + csv_lines([COLUMNS], separator)
    if totals:
        start += csv_lines(
            await in_slices(row for it in totals for row in _totals(it, decimal_mark)), separator
        )
    async for entries in pages:
        rows = await in_slices(row for entry in entries for row in _rows(entry, decimal_mark, zone))
        yield start + csv_lines(rows, separator)
        start = b""
    if start:
        yield start


def csv_lines(rows: Iterable[Sequence[object]], separator: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def _totals(figures: PeriodBalance, decimal_mark: str) -> Iterator[Sequence[object]]:
    for kind in ("opening", "change", "closing"):
        amount = getattr(figures, kind)
        row = {"kind": kind, "account": figures.account, "name": as_text(figures.names[figures.account])}
        row |= {"currency": figures.currency, "amount_minor": amount}
        row["amount"] = show_amount(amount, figures.currency).replace(".", decimal_mark)
        yield [row.get(column) for column in COLUMNS]


def _rows(entry: LedgerEntry, decimal_mark: str, zone: tzinfo) -> Iterator[Sequence[object]]:
    start = (
        entry.number,
        local_time(entry.at, zone),
        entry.kind,
        entry.partija,
        None if entry.partija else entry.source.stream,
    )
    ruled = (entry.ruling.outcome, as_text(entry.ruling.reason)) if entry.ruling else (None, None)
    end = (entry.revision, entry.reverses, entry.shuffle, entry.paid_on, as_text(entry.reference), entry.hash)
    for posting in entry.postings:
        amount = show_amount(posting.amount, entry.currency).replace(".", decimal_mark)
        name = as_text(entry.names[posting.account])
        yield (*start, posting.account, name, amount, entry.currency, posting.amount, *end, *ruled)
    if not entry.postings:
        yield (*start, None, None, None, entry.currency, None, *end, *ruled)
