"""Finding the table in a payout file: its separator, its header and its rows."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec import Struct

from kingas_domain import Unreadable
from kingas_tools.reconcile.amounts import currencies_meant
from kingas_tools.reconcile.direction import direction_of, names_both_directions
from kingas_tools.reconcile.text import quoted, unaccented

HEADERS = {
    "player": ("player", "Žaidėjas"),
    "amount": ("amount", "Suma"),
    "partija": ("partija",),
    "currency": ("currency", "Valiuta"),
    "direction": ("D/K",),
}
MOST_TITLE_ROWS = 100

_SEPARATORS = ";\t,|"
# Such a column gives the direction if it holds both debit and credit marks, or nothing but such marks.
_VAGUE_HEADER = re.compile(r"\b(direction|type|side|kryptis|tipas|pozymis|operacija)\b")
# A currency after a header, as in "Suma, €" or "Amount (EUR)".
_WITH_UNIT = re.compile(r"(.+?)[ ,_(\[]+([^ ,_()\[\]]+)[)\]]?")

# Rows of cells, each with its number.
Cells = list[tuple[int, list[str]]]


class SheetRow(Struct):
    """`number` is the one that a spreadsheet shows. `unit` is the currency in the amounts' header."""

    number: int
    cells: list[str]
    player: str = ""
    amount: str = ""
    partija: str = ""
    currency: str = ""
    # The cell of the debit-or-credit column, or None if the file has no such column.
    direction: str | None = None
    # If the file has these two columns, `amount` repeats one of them.
    debit: str = ""
    credit: str = ""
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
            found |= {"amount"} if found & {"debit", "credit"} and "amount" not in named else set()
            if required <= found:
                body = list(islice(_split(text, separator, strict=True), number, None))
                return list(
                    _rows(body, separator, cells, columns, _places(number, cells, columns, body, named))
                )
            best = max(best, found & required, key=len)
    lacking = [column for column in HEADERS if column in required - best]
    names = " and ".join(" or ".join(map(quoted, headers[column])) for column in lacking)
    options = " and ".join(f"--{column}-column" for column in lacking)
    or_quote = " Or is a quote not closed?" if text.count('"') % 2 else ""
    raise Unreadable(
        f"It has no header row with {names}. If it calls that something else, use {options}.{or_quote}"
    )


def _split(text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    ended, number = False, 0

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.StringIO(text, newline=None)
        ended = True

    try:
        for number, cells in enumerate(
            csv.reader(lines(), delimiter=separator, skipinitialspace=True), start=1
        ):
            # The reader asks for a line beyond the last only while it is inside a quoted cell.
            if ended and strict:
                raise Unreadable(f"Row {number} has a quote that is not closed.")
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        if strict:
            raise Unreadable(f"Row {number + 1} cannot be read: {error}. Is a quote not closed?") from None


def _column(cell: str, wanted: Mapping[str, str]) -> tuple[str | None, str]:
    """Which column a header names, and the currency that it gives."""
    if len(cell) > 200:
        return None, ""
    header = unaccented(cell)
    parts = _WITH_UNIT.fullmatch(header)
    stem, unit = parts.groups() if parts and currencies_meant(parts[2]) else ("", "")
    column = wanted.get(header) or wanted.get(header.strip("#*: "))
    if not column and wanted.get(stem) == "amount":
        column = "amount"
    if not column and wanted.get("d/k") and names_both_directions(header):
        column = "direction"
    # A single letter is too little to take a column for amounts.
    return column or (direction_of(stem or header) if len(stem or header) > 1 else None), unit


def _places(
    number: int,
    header: list[str],
    columns: list[tuple[str | None, str]],
    body: Cells,
    named: Mapping[str, str],
) -> dict[str, int]:
    """Where each column is. Refuses a file whose amounts or directions could be read in two ways."""
    found = [column for column, _ in columns]
    if "amount" in found:
        if {"debit", "credit"} <= set(found) and "amount" not in named:
            raise Unreadable(
                f"Row {number} has a column for the amount, and also for debit and credit. "
                "Delete what does not apply, or give --amount-column."
            )
        found = [None if column in ("debit", "credit") else column for column in found]
    places: dict[str, int] = {}
    for place, column in enumerate(found):
        if column in places:
            both = f"{quoted(header[places[column]])} and {quoted(header[place])}"
            raise Unreadable(f"Row {number} has two columns for the {column}: {both}. Rename one.")
        if column:
            places[column] = place
    for place, title in enumerate(header):
        if found[place] or "direction" in places or "amount" not in places:
            continue
        cells = {row[place] for _, row in body if place < len(row) and row != header} - {""}
        directions = set(map(direction_of, cells))
        marks = {"debit", "credit"} <= directions or (directions and None not in directions)
        if marks and _VAGUE_HEADER.search(unaccented(title)):
            places["direction"] = place
        elif directions == {"debit", "credit"}:
            raise Unreadable(
                f"Column {place + 1}, {quoted(title)}, holds debit and credit marks. "
                "Call it D/K or name it with --direction-column, or else delete it."
            )
    return places


def _rows(
    body: Cells,
    separator: str,
    header: list[str],
    columns: list[tuple[str | None, str]],
    places: dict[str, int],
) -> Iterator[SheetRow]:
    amounts = [places[column] for column in ("amount", "debit", "credit") if column in places]
    for number, cells in body:
        if any(_holds_rows(cell, separator, len(header), amounts) for cell in cells if "\n" in cell):
            raise Unreadable(f"Row {number} has a cell that holds whole rows: is a quote not closed?")
        if not any(cells) or cells == header:
            continue
        own = {column: cells[place] if place < len(cells) else "" for column, place in places.items()}
        own.setdefault("amount", own.get("debit") or own.get("credit", ""))
        # An unquoted decimal comma moves the rest of its row on by one, even if that leaves an empty cell.
        split_amount = (
            separator == ","
            and len(cells) > len(header)
            and any(cells[place + 1][:1].isdigit() for place in amounts)
        )
        too_long = split_amount or any(cells[len(header) :])
        yield SheetRow(number, cells, **own, unit=columns[amounts[0]][1], too_long=too_long)


def _holds_rows(cell: str, separator: str, width: int, amounts: list[int]) -> bool:
    """Two stray quotes close each other, and make one cell of the rows between them."""
    later = [line.split(separator) for line in cell.split("\n")[1:]]
    figures = (row[place] for row in later for place in amounts if len(row) > max(place, 1))
    return cell.count(separator) >= width - 1 or any(re.search("[0-9]", figure) for figure in figures)
