"""A bank statement's rows, from any of the kinds of file."""

import re
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from kingas_bankfiles.amounts import currencies_meant, in_minor_units
from kingas_bankfiles.camt import read_camt
from kingas_bankfiles.dates import DateOrder, DateReader
from kingas_bankfiles.direction import SignConvention
from kingas_bankfiles.table import MOST_TITLE_ROWS, Layout, SheetRow, rows_of_sheets, rows_of_text
from kingas_bankfiles.text import quoted, read_text, unaccented
from kingas_bankfiles.workbook import read_sheets
from kingas_domain import Unreadable
from kingas_domain.books.bank_rows import BankRow
from kingas_domain.books.payments import LARGEST_PAYMENT
from kingas_domain.books.references import references_in

LARGEST_FILE = 2 * 2**20
MOST_ROWS = 5000
LONGEST_TEXT = 500


def _headers(names: str) -> tuple[str, ...]:
    return tuple(names.split(", "))


_HEADERS = {
    "date": _headers(
        "date, Data, booking date, booked, booked on, completed date, date completed, operacijos data, "
        "transaction date, payment date, mokėjimo data, data ir laikas, date and time, posting date, "
        "entry date, value date, paid on"
    ),
    "amount": _headers("amount, Suma, suma ir valiuta, amount and currency, transaction amount"),
    "currency": _headers("currency, Valiuta, valiutos, ccy"),
    "direction": ("D/K",),
    "name": _headers(
        "counterparty, counterparty name, mokėtojo arba gavėjo pavadinimas, gavėjas / mokėtojas, "
        "gavėjas/mokėtojas, mokėtojas / gavėjas, mokėtojas/gavėjas, payer/payee, payer / payee, "
        "beneficiary/payer, recipient / payer, partner name, kita šalis, name, vardas, vardas pavardė, "
        "pavadinimas, player, žaidėjas, member, narys"
    ),
    "payer": _headers("payer, payer name, mokėtojas, mokėtojo pavadinimas, sender, debtor, from"),
    "payee": _headers("payee, payee name, gavėjas, gavėjo pavadinimas, beneficiary, recipient, creditor, to"),
    "iban": _headers(
        "counterparty iban, counterparty account, partner iban, gavėjo/mokėtojo sąskaita, "
        "mokėtojo/gavėjo sąskaita, evp / iban, iban, sąskaita, account, account no"
    ),
    "payer_iban": _headers("payer iban, payer account, mokėtojo sąskaita, mokėtojo iban"),
    "payee_iban": _headers(
        "payee iban, payee account, beneficiary account, beneficiary's account, gavėjo sąskaita, gavėjo iban"
    ),
    "reference": _headers("reference, payment reference, creditor reference, įmokos kodas, nuoroda, ref"),
    "text": _headers(
        "details, mokėjimo paskirtis, paskirtis, paaiškinimai, details of payments, payment details, "
        "description, aprašymas, purpose, message, narrative, text, memo, note"
    ),
    "state": _headers("state, status, būsena"),
}
_SUMMARY = re.compile(
    r"(opening|closing|starting|ending|final|available) balance|balance|turnover|(grand |sub-? ?)?totals?|sum"
    r"|(pradinis |galutinis )?likutis( pradziai| pabaigai)?|(debeto |kredito )?apyvarta|(is )?viso"
)
_NOT_BOOKED = re.compile(r"pend|pdng|revert|declin|fail|cancel|reject|reserv|rezerv|atmest|atsaukt|laukia")


class ReadingOptions(Struct, frozen=True):
    """What settles a file that could be read in two ways. `named` gives a column's header."""

    encoding: str | None = None
    decimal_mark: str | None = None
    date_order: DateOrder | None = None
    named: Mapping[str, str] = {}


def read_bank_statement(data: bytes, currency: str, options: ReadingOptions) -> list[BankRow]:
    """`currency` is that of rows that give none. Raises `Unreadable`."""
    if len(data) > LARGEST_FILE:
        raise Unreadable(f"It is larger than {LARGEST_FILE // 2**20} MiB.")
    ranked = frozenset(_HEADERS) - {"amount", "direction"}
    layout = Layout(_HEADERS, frozenset({"date", "amount"}), options.named, ranked, MOST_ROWS)
    if data.startswith(b"PK\x03\x04"):
        sheets = read_sheets(data, options.decimal_mark, MOST_ROWS + MOST_TITLE_ROWS)
        rows = _from_table(rows_of_sheets(sheets, layout), currency, options)
    elif (text := read_text(data, options.encoding)).lstrip().startswith("<"):
        rows = read_camt(text)
    else:
        rows = _from_table(rows_of_text(text, layout), currency, options)
    if len(rows) > MOST_ROWS:
        raise Unreadable(f"It has more than {MOST_ROWS:,} rows.")
    for row in rows:
        if abs(row.amount) > LARGEST_PAYMENT:
            raise Unreadable(f"Row {row.row}: The amount is larger than any payment can be.")
    return [
        replace(
            row, name=_short(row.name), iban="".join(row.iban.split()).upper()[:34], text=_short(row.text)
        )
        for row in rows
    ]


def _short(text: str) -> str:
    return " ".join(text.split())[:LONGEST_TEXT]


def _from_table(table: list[SheetRow], currency: str, options: ReadingOptions) -> list[BankRow]:
    table = [row for row in table if _is_payment(row)]
    dates, signs = DateReader((row["date"] for row in table), options.date_order), SignConvention()
    read = []
    for row in table:
        try:
            if row.too_long:
                raise ValueError(
                    "It has more cells than the header. Is there a separator in a cell, unquoted?"
                )
            if not (row.amount and row["date"]):
                raise ValueError(f"It has no {'date' if row.amount else 'amount'}.")
            amount, unit = row.paid_out(signs, options.decimal_mark)
            code = _currency(row, unit, currency)
            read.append((row, dates.read(row["date"]), in_minor_units(amount, code, row.amount), code))
        except ValueError as error:
            raise Unreadable(f"Row {row.number}: {error}") from None
    # In a file without debit and credit marks, a positive amount is money that came in.
    sign = -1 if signs.has_marks else 1
    rows = [_bank_row(row, day.isoformat(), sign * amount, code) for row, day, amount, code in read]
    # One IBAN beside different names is that of the statement's own account.
    if len({row.iban for row in rows}) == 1 and len({row.name for row in rows}) > 1:
        return [replace(row, iban="") for row in rows]
    return rows


def _is_payment(row: SheetRow) -> bool:
    """False for a balance, a total, or a remark among the rows."""
    cells = [cell for cell in row.cells if cell]
    if any(map(references_in, cells)):
        return True
    has_party = any(row[column] for column in ("name", "payer", "payee", "iban"))
    if any(_SUMMARY.fullmatch(unaccented(cell[:40]).rstrip(":= ")) for cell in cells):
        return has_party and any(map(str.isdigit, row["date"]))
    if not any(map(str.isdigit, row.amount)):
        return has_party and any(map(str.isdigit, row["date"])) and len(cells) > 2
    return has_party or any(map(str.isdigit, row["date"]))


def _currency(row: SheetRow, unit: str, default: str) -> str:
    if row.currency and not currencies_meant(row.currency):
        raise ValueError(f"{quoted(row.currency)} is not a currency. Use a code such as EUR.")
    written = [text for text in (row.currency, unit, row.unit) if text]
    possible = frozenset.intersection(*map(currencies_meant, written)) if written else {default}
    if not possible:
        raise ValueError(f"It gives different currencies: {' and '.join(map(quoted, written))}.")
    if default not in possible and len(possible) > 1:
        raise ValueError(f"{quoted(written[0])} could be one of several currencies, and is not {default}.")
    return default if default in possible else min(possible)


def _bank_row(row: SheetRow, day: str, amount: int, currency: str) -> BankRow:
    other, own = ("payer", "payee") if amount > 0 else ("payee", "payer")
    # Some banks have one column for the other party, and call it the payee whichever way the money went.
    name = row["name"] or row.others.get(other, row[own])
    iban = row.others.get(f"{other}_iban", row["iban"] or row[f"{own}_iban"])
    text = " ".join(filter(None, (row["reference"], row["text"])))
    if not references_in(text):
        text = " ".join([*(found for cell in row.cells for found in references_in(cell)), text])
    booked = not _NOT_BOOKED.match(unaccented(row["state"]))
    return BankRow(row.number, day, amount, currency, name, iban, text, "booked" if booked else "pending")
