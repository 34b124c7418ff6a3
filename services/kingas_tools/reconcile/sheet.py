"""Finding the table in a payout file: its separator, its header and its rows."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec import Struct

from kingas_domain import Unreadable
from kingas_tools.reconcile.amounts import currencies_meant
from kingas_tools.reconcile.text import quoted, unaccented

HEADERS = {
    "player": ("player", "Žaidėjas"),
    "amount": ("amount", "Suma"),
    "partija": ("partija",),
    "currency": ("currency", "Valiuta"),
}
MOST_TITLE_ROWS = 100

_SEPARATORS = ";\t,|"
# A currency after a header, as in "Suma, €" or "Amount (EUR)".
_WITH_UNIT = re.compile(r"(.+?)[ ,_(\[]+([^ ,_()\[\]]+)[)\]]?")


class SheetRow(Struct):
    """`number` is the one that a spreadsheet shows. `unit` is the currency in the amounts' header."""

    number: int
    cells: list[str]
    player: str = ""
    amount: str = ""
    partija: str = ""
    currency: str = ""
    unit: str = ""
    # Whether it has cells beyond the header's, so that its columns may have slipped.
    too_long: bool = False


def read_rows(text: str, named: Mapping[str, str]) -> list[SheetRow]:
    """`named` gives other headers for some columns. Raises `Unreadable`."""
    headers = HEADERS | {column: (header,) for column, header in named.items()}
    # A header that the user named comes last, so that it wins over a default header of another column.
    order = sorted(headers, key=lambda column: column in named)
    wanted = {unaccented(header): column for column in order for header in headers[column]}
    required, best = {"player", "amount", *named}, set[str]()
    for separator in _SEPARATORS:
        for number, cells in islice(_split(text, separator, strict=False), MOST_TITLE_ROWS):
            columns = [_column(cell, wanted) for cell in cells]
            found = {column for column, _ in columns if column}
            if required <= found:
                return list(_below(text, separator, number, cells, columns))
            best = max(best, found & required, key=len)
    lacking = [column for column in HEADERS if column in required - best]
    names = " and ".join(" or ".join(map(quoted, headers[column])) for column in lacking)
    options = " and ".join(f"--{column}-column" for column in lacking)
    raise Unreadable(f"It has no header row with {names}. If it calls that something else, use {options}.")


def _split(text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, start=1):
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        if strict:
            raise Unreadable(f"Row {number + 1} cannot be read: {error}.") from None


def _column(cell: str, wanted: Mapping[str, str]) -> tuple[str | None, str]:
    """Which column a header names, and the currency that it gives."""
    if len(cell) > 200:
        return None, ""
    header = unaccented(cell)
    parts = _WITH_UNIT.fullmatch(header)
    stem, unit = parts.groups() if parts and currencies_meant(parts[2]) else ("", "")
    column = wanted.get(header) or wanted.get(header.strip("#*: "))
    return column or ("amount" if wanted.get(stem) == "amount" else None), unit


def _below(
    text: str, separator: str, header_row: int, header: list[str], columns: list[tuple[str | None, str]]
) -> Iterator[SheetRow]:
    places: dict[str, int] = {}
    for place, (column, _) in enumerate(columns):
        if column in places:
            both = f"{quoted(header[places[column]])} and {quoted(header[place])}"
            raise Unreadable(f"Row {header_row} has two columns for the {column}: {both}. Rename one.")
        if column:
            places[column] = place
    for number, cells in islice(_split(text, separator, strict=True), header_row, None):
        if any("\n" in cell and cell.count(separator) >= len(header) - 1 for cell in cells):
            raise Unreadable(f"Row {number} has a cell that holds whole rows: is a quote not closed?")
        if not any(cells) or cells == header:
            continue
        own = {column: cells[place] for column, place in places.items() if place < len(cells)}
        # An unquoted decimal comma moves the rest of its row on by one, even if that leaves an empty cell.
        split_amount = (
            separator == "," and len(cells) > len(header) and cells[places["amount"] + 1][:1].isdigit()
        )
        too_long = split_amount or any(cells[len(header) :])
        yield SheetRow(number, cells, **own, unit=columns[places["amount"]][1], too_long=too_long)
