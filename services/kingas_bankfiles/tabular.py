"""The payments among the rows of a CSV or XLSX file."""

import re
from collections.abc import Collection
from typing import cast

from msgspec.structs import replace

from kingas_bankfiles.amounts import currencies_meant, in_minor_units
from kingas_bankfiles.dates import DateOrder, DateReader, local_day
from kingas_bankfiles.direction import SignConvention, direction_of
from kingas_bankfiles.layouts import (
    CURRENCY_IN_TITLE,
    NOT_PAYMENTS,
    STATES,
    SUMMARY_QUALIFIERS,
    SUMMARY_WORDS,
)
from kingas_bankfiles.parties import IBAN, iban_in, with_party
from kingas_bankfiles.table import SheetRow, Table
from kingas_bankfiles.text import quoted, unaccented
from kingas_domain import Unreadable
from kingas_domain.books.bank_rows import LONGEST_TEXT, BankRow, RowState
from kingas_domain.books.references import references_in


def read_table(
    table: Table, currency: str, time_zone: str, decimal_mark: str | None, order: DateOrder | None
) -> list[BankRow]:
    """Raises `Unreadable`."""
    own = _own_ibans(table)
    payments = [row for row in table.rows if _is_payment(row, own)]
    dates, signs = DateReader((row["date"] for row in payments), order), SignConvention()
    stated = {it for it in re.findall(CURRENCY_IN_TITLE, table.title) if currencies_meant(it)}
    currency = stated.pop() if len(stated) == 1 else currency
    is_utc = bool(re.search(r"\b(utc|gmt)\b(?![+-])", unaccented(table.headers["date"])))
    read = []
    for row in payments:
        if row["amount_in"] and direction_of(row.direction or "") == "credit":
            row = replace(row, amount=row["amount_in"], currency=row["currency_in"])
        try:
            if row.too_long:
                raise ValueError(
                    "It has more cells than the header. Is there a separator in a cell, unquoted?"
                )
            if not (row.amount and row["date"]):
                raise ValueError(f"It has no {'date' if row.amount else 'amount'}.")
            amount, unit = row.paid_out(signs, decimal_mark)
            code = _currency(row, unit, currency)
            day = local_day(dates.read(row["date"]), row["date"], time_zone, is_utc)
            read.append((row, day.isoformat(), in_minor_units(amount, code, row.amount), code))
        except ValueError as error:
            raise Unreadable(f"Row {row.number}: {error}") from None
    # In a file without debit and credit marks, a positive amount is money that came in.
    sign, numbering = -1 if signs.has_marks else 1, unaccented(table.headers.get("number", ""))
    rows = [_bank_row(row, day, sign * amount, code, numbering) for row, day, amount, code in read]
    return [replace(row, iban="") if row.iban in own else row for row in rows]


def _own_ibans(table: Table) -> set[str]:
    """The statement's own account is named above the header, or stands on every row beside different names."""
    own = {iban_in(found) for found in IBAN.findall(table.title)}
    dated = [row for row in table.rows if _has_digits(row["date"])]
    ibans = {iban_in(row["iban"][:LONGEST_TEXT]) for row in dated}
    names = {unaccented(row["name"] or row["payer"] or row["payee"]) for row in dated}
    return own | ibans if len(ibans) == 1 and len(names) > 1 else own


def _has_digits(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _is_summary(cell: str) -> bool:
    words = set(re.findall(r"[^\W\d_]+", unaccented(cell))) if len(cell) <= 80 else set()
    others = words - SUMMARY_WORDS - _QUALIFIERS
    return bool(words & SUMMARY_WORDS) and all(map(currencies_meant, others))


_QUALIFIERS = frozenset(map(unaccented, SUMMARY_QUALIFIERS))


def _state(row: SheetRow) -> RowState:
    said = unaccented(row["state"][:40])
    return cast(RowState, next((state for state, it in STATES.items() if re.match(it, said)), "unclear"))


def _is_payment(row: SheetRow, own: Collection[str]) -> bool:
    """False for a balance, a total or a remark among the rows, and for a payment that has no day yet."""
    cells, is_dated = [cell for cell in row.cells if cell], _has_digits(row["date"])
    if {unaccented(row["kind"]), unaccented(row.direction or "")} & NOT_PAYMENTS:
        return False
    if _state(row) in ("pending", "refunded") and not (is_dated and row.amount):
        return False
    if any(map(references_in, cells)):
        return True
    names = [row[column] for column in ("name", "payer", "payee") if row[column]]
    has_party = not all(map(_is_summary, names)) or iban_in(row["iban"][:LONGEST_TEXT]) not in {"", *own}
    if not (has_party and is_dated) and any(map(_is_summary, cells)):
        return False
    if not _has_digits(row.amount):
        return has_party and is_dated and len(cells) > 2
    return has_party or is_dated


def _currency(row: SheetRow, unit: str, default: str) -> str:
    if row.currency and not currencies_meant(row.currency):
        raise ValueError(f"{quoted(row.currency)} is not a currency. Use a code such as EUR.")
    written = [text for text in (row.currency, unit, row.unit) if text]
    # A payment that was not converted is in the currency in which it was sent.
    if not written and row["original_amount"].lstrip("-") == row.amount.lstrip("-"):
        written = [row["original_currency"]] if currencies_meant(row["original_currency"]) else []
    possible = frozenset.intersection(*map(currencies_meant, written)) if written else {default}
    if not possible:
        raise ValueError(f"It gives different currencies: {' and '.join(map(quoted, written))}.")
    if default not in possible and len(possible) > 1:
        raise ValueError(f"{quoted(written[0])} could be one of several currencies, and is not {default}.")
    return default if default in possible else min(possible)


def _bank_row(row: SheetRow, day: str, amount: int, currency: str, numbering: str) -> BankRow:
    other, own = ("payer", "payee") if amount > 0 else ("payee", "payer")
    # Some banks have one column for the other party, and call it the payee whichever way the money went.
    name = row["name"] or row.others.get(other, row[own])
    lone = row[f"{own}_iban"] if other not in row.others else ""
    iban = row[f"{other}_iban"] or row["iban"] or ("" if f"{other}_iban" in row.others else lone)
    read = with_party(
        BankRow(
            row.number,
            day,
            amount,
            currency,
            name[:LONGEST_TEXT],
            iban_in(iban[:LONGEST_TEXT]),
            row["text"][:LONGEST_TEXT],
            _state(row),
            (numbering, row["number"][:100]) if row["number"] else None,
        )
    )
    text = " ".join(dict.fromkeys(filter(None, (row["reference"], read.text))))
    if not references_in(text):
        text = " ".join([*(found for cell in row.cells for found in references_in(cell)), text])
    return replace(read, text=text)
