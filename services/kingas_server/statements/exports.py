"""A statement as CSV, as an XLSX workbook and as an hledger journal."""

import io
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any, Literal
from zoneinfo import ZoneInfo

from kingas_client.wire.statements import Statement
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.statements.contents import day_before
from kingas_domain.settlement.currencies import DECIMALS, show_amount
from kingas_domain.text import harmless, isolate
from kingas_server.books.journal import journal_account
from kingas_server.books.spreadsheet import MARKS, CsvLocale, as_text, csv_lines
from kingas_server.core.period import Period, local_time

ExportFormat = Literal["csv", "xlsx", "hledger"]
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Row = dict[str, str | Decimal | None]

_FIGURES = ("opening", "played", "corrections", "paid", "closing", "paid_since", "due")
_TABLES = {
    "balance": ("account", "name", *_FIGURES, "currency"),
    "transfer": (
        "account",
        "name",
        "to",
        "to_name",
        "amount",
        "currency",
        "reference",
        "status",
        "left",
        "disputed",
    ),
    "correction": ("source", "account", "name", "amount", "currency"),
    "dispute": ("source", "account", "name", "amount", "currency"),
    "left-out sheet": ("source", "played_on"),
}
_ADDED = ("left", "disputed", "played_on")


def export(statement: Statement, format: ExportFormat, locale: CsvLocale) -> tuple[bytes, str, str]:
    """The file, its media type and its name."""
    period = Period(statement.since, statement.before, ZoneInfo(statement.time_zone))
    stem = period.file_stem.replace("ledger", "statement")
    if format == "csv":
        return _as_csv(statement, locale), "text/csv; charset=utf-8", f"{stem}.csv"
    if format == "xlsx":
        return _as_workbook(statement), XLSX, f"{stem}.xlsx"
    journal = "".join(f"{line}\n" for line in _journal(statement))
    return journal.encode(), "text/plain; charset=utf-8", f"{stem}.journal"


def _rows(statement: Statement) -> Iterator[Row]:
    def major(amount: int) -> Decimal:
        return Decimal(show_amount(amount, statement.currency))

    def start(kind: str, account: str) -> Row:
        return {
            "kind": kind,
            "account": account,
            "name": statement.names.get(account),
            "currency": statement.currency,
        }

    for balance in statement.balances:
        yield start("balance", balance.account) | {name: major(getattr(balance, name)) for name in _FIGURES}
    for it in statement.transfers:
        status = "paid" if it.paid else "carried over" if statement.next else "unpaid"
        payee: Row = {"to": it.to, "to_name": statement.names[it.to], "amount": major(it.amount)}
        payee |= {"left": major(it.left), "disputed": major(it.disputed)}
        yield start("transfer", it.payer) | payee | {"reference": it.reference, "status": status}
    for kind, found in (("correction", statement.corrections), ("dispute", statement.disputed)):
        for each in found:
            for own in each.postings:
                yield start(kind, own.account) | {"source": each.source, "amount": major(own.amount)}
    for sheet in statement.left_out:
        yield {"kind": "left-out sheet", "source": sheet.sheet, "played_on": sheet.played_on}


def _as_csv(statement: Statement, locale: CsvLocale) -> bytes:
    separator, decimal_mark = MARKS[locale]
    # Columns that are added go last.
    columns = ("kind", *sorted(dict.fromkeys(chain(*_TABLES.values())), key=lambda it: it in _ADDED))

    def cell(value: str | Decimal | None) -> str:
        return str(value).replace(".", decimal_mark) if isinstance(value, Decimal) else as_text(value)

    rows = ([cell(row.get(column)) for column in columns] for row in _rows(statement))
    return "\ufeff".encode() + csv_lines([columns, *rows], separator)


def _as_workbook(statement: Statement) -> bytes:
    # Only the worker process makes one, and with numpy this would cost the serving process 16 MB.
    from openpyxl import Workbook

    book, rows, zone = Workbook(), list(_rows(statement)), ZoneInfo(statement.time_zone)
    book.remove(book.worksheets[0])
    for kind, columns in _TABLES.items():
        own = ([row[column] for column in columns] for row in rows if row["kind"] == kind)
        _add_sheet(book, f"{kind.capitalize()}s", [columns, *own], statement.currency)
    about = [
        ("statement", statement.id),
        ("club", statement.club),
        ("number", str(statement.number)),
        ("since", statement.since and local_time(statement.since, zone)),
        ("before", local_time(statement.before, zone)),
        ("checkpoint", f"{statement.checkpoint.seq} {statement.checkpoint.hash}"),
        ("hash", statement.receipt.hash),
    ]
    _add_sheet(book, "Statement", about, statement.currency)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _add_sheet(book: Any, title: str, rows: Sequence[Sequence[str | Decimal | None]], currency: str) -> None:
    from openpyxl.styles import Font

    sheet = book.create_sheet(title)
    for row, values in enumerate(rows, start=1):
        for column, value in enumerate(values, start=1):
            if isinstance(value, str):
                # XML cannot hold these two, and openpyxl takes text that begins with = for a formula.
                cell = sheet.cell(row, column, harmless(value).translate({0xFFFE: None, 0xFFFF: None}))
                cell.data_type = "s"
            else:
                cell = sheet.cell(row, column, value)
                cell.number_format = f"{0:.{DECIMALS[currency]}f}"
            cell.font = Font(bold=row == 1)
            width = sheet.column_dimensions[cell.column_letter]
            width.width = max(width.width, min(len(str(value)) + 2, 40))
    sheet.freeze_panes = "A2"


def _journal(statement: Statement) -> Iterator[str]:
    """The opening balances are assignments, so that one statement's file can be included after another's.

    hledger works out each file given with `-f` by itself. So once there is a next statement, this one hands its
    balances over on that one's first day, as `hledger close` would.
    """
    currency, day = statement.currency, day_before(statement.before, statement.time_zone)
    first_day = local_time(statement.since, ZoneInfo(statement.time_zone))[:10] if statement.since else day

    def money(amount: int) -> str:
        return f"{show_amount(amount, currency)} {currency}"

    yield f"; Kingas statement {statement.number}, {statement.id}. A positive balance is owed to the account."
    yield from (
        "decimal-mark .",
        f"commodity 1000.{'0' * DECIMALS[currency]} {currency}",
        "account equity:others",
    )
    for account, name in statement.names.items():
        yield from (f"; {isolate(name)}",) if name and account != HOUSE else ()
        yield f"account {journal_account(account)}"
    for column in _FIGURES[:5]:
        sign = {"opening": "= ", "closing": f"{money(0)} = "}.get(column, "")
        amounts = {
            it.account: getattr(it, column) for it in statement.balances if sign or getattr(it, column)
        }
        if amounts:
            yield from ("", f"{first_day if column == 'opening' else day} ({statement.number}) {column}")
            yield from (f"    {journal_account(who):29}  {sign}{money(it)}" for who, it in amounts.items())
            yield from ("    equity:others",) if statement.extract_for and column != "closing" else ()
    if statement.next:
        yield from (
            "",
            f"{local_time(statement.before, ZoneInfo(statement.time_zone))[:10]} ({statement.number}) carried over",
        )
        yield from (
            f"    {journal_account(it.account):29}  {money(-it.closing)}" for it in statement.balances
        )
        yield "    equity:others"
    yield ""
    for it in statement.transfers:
        parties = f"{journal_account(it.payer)} pays {journal_account(it.to)}"
        yield f"; {it.reference} {parties} {money(it.amount)}{', paid' if it.paid else ''}"
