"""Finding the table in a file: its separator, its header and its rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice

from msgspec import Struct

from kingas_bankfiles.amounts import currencies_meant, read_amount
from kingas_bankfiles.direction import (
    Direction,
    SignConvention,
    direction_of,
    names_both_directions,
    split_mark,
)
from kingas_bankfiles.text import quoted, unaccented
from kingas_domain import Unreadable

MOST_COLUMNS = 200
MOST_TITLE_ROWS = 100

_SEPARATORS = ";\t,|"
_DECORATION = "#*: "
_OF_THE_AMOUNT = ("amount", "currency", "direction", "debit", "credit")
# Such a column gives the direction if it holds both debit and credit marks, or nothing but such marks.
_VAGUE_HEADER = re.compile(r"\b(direction|type|side|kryptis|tipas|pozymis|operacija)\b")
# A currency after a header, as in "Suma, €" or "Amount (EUR)".
_WITH_UNIT = re.compile(r"(.+?)[ ,_(\[]+([^ ,_()\[\]]+)[)\]]?")

# Cells, with the number of their row.
Row = tuple[int, list[str]]
Cells = list[Row]


class SheetRow(Struct):
    """`number` is the one that a spreadsheet shows. `unit` is the currency in the amounts' header."""

    number: int
    cells: list[str]
    # The cells of the columns that are particular to a layout.
    others: dict[str, str]
    amount: str = ""
    currency: str = ""
    # The cell of the debit-or-credit column, or None if the file has no such column.
    direction: str | None = None
    # If the file has these two columns, `amount` repeats one of them.
    debit: str = ""
    credit: str = ""
    unit: str = ""
    # Whether it has cells beyond the header's, so that its columns may have slipped.
    too_long: bool = False

    def __getitem__(self, column: str) -> str:
        return self.others.get(column, "")

    def paid_out(self, signs: SignConvention, decimal_mark: str | None) -> tuple[Fraction, str]:
        """A debit or an unmarked amount as positive, and the currency written beside it. Raises ValueError."""
        given = direction_of(self.direction) if self.direction else None
        if self.direction and not given:
            raise ValueError(f"{quoted(self.direction)} says neither debit nor credit. Write D or K.")
        columns: list[tuple[str, Direction | None]] = [(self.debit, "debit"), (self.credit, "credit")]
        amounts, units = [], set()
        for cell, column in [pair for pair in columns if pair[0]] or [(self.amount, None)]:
            figure, mark = split_mark(cell)
            amount, unit = read_amount(figure, decimal_mark)
            directions = {direction for direction in (given, column, mark) if direction}
            if amount and len(directions) > 1:
                raise ValueError(f"{quoted(cell)} is marked as both a debit and a credit.")
            if amount and not directions and self.direction is not None:
                raise ValueError(f"{quoted(cell)} is marked as neither a debit nor a credit. Write D or K.")
            amounts.append(signs.paid_out(amount, next(iter(directions), None), cell))
            units |= {unit} - {""}
        if len(set(map(currencies_meant, units))) > 1:
            raise ValueError("Its debit and its credit are in different currencies.")
        return sum(amounts[1:], amounts[0]), min(units, default="")


class Layout(Struct, frozen=True):
    """The headers by which a kind of file names its columns, and the columns that it must have.

    `named` gives the user's own header for some. Of several headers for a `ranked` column, the one listed
    first is taken. Two headers for any other column are refused.
    """

    headers: Mapping[str, tuple[str, ...]]
    required: frozenset[str]
    named: Mapping[str, str]
    ranked: frozenset[str] = frozenset()
    most_rows: int = 2**31

    def headers_of(self, column: str) -> tuple[str, ...]:
        return (self.named[column],) if column in self.named else self.headers[column]


def rows_of_text(text: str, layout: Layout) -> list[SheetRow]:
    """Raises `Unreadable`."""
    splits = ((separator, partial(_split, text, separator)) for separator in _SEPARATORS)
    return _find(splits, layout, " Or is a quote not closed?" if text.count('"') % 2 else "")


def rows_of_sheets(sheets: Sequence[Cells], layout: Layout) -> list[SheetRow]:
    """Those of the one sheet that has such a table. Raises `Unreadable`."""
    wanted = _wanted(layout)
    tables = [sheet for sheet in sheets if _header(sheet, layout, wanted)[0]] or sheets[:1]
    if len(tables) > 1:
        raise Unreadable(f"It has {len(tables)} sheets of payments. Save each as a file of its own.")
    return _find([("", lambda strict: tables[0] if tables else [])], layout, "")


def _wanted(layout: Layout) -> dict[str, str]:
    # A header that the user named comes last, so that it wins over a default header of another column.
    order = sorted(layout.headers, key=lambda column: column in layout.named)
    return {unaccented(header): column for column in order for header in layout.headers_of(column)}


def _header(rows: Iterable[Row], layout: Layout, wanted: Mapping[str, str]) -> tuple[Row | None, set[str]]:
    """The header row, or else the most of the required columns that any row names."""
    required, best = {*layout.required, *layout.named}, set[str]()
    for number, cells in islice(rows, MOST_TITLE_ROWS):
        found = {column for cell in cells[:MOST_COLUMNS] if (column := _column(cell, wanted)[0])}
        found |= {"amount"} if found & {"debit", "credit"} and "amount" not in layout.named else set()
        if required <= found:
            return (number, cells), required
        best = max(best, found & required, key=len)
    return None, best


def _find(
    splits: Iterable[tuple[str, Callable[[bool], Iterable[Row]]]], layout: Layout, hint: str
) -> list[SheetRow]:
    wanted, best = _wanted(layout), set[str]()
    for separator, split in splits:
        header, found = _header(split(False), layout, wanted)
        if header:
            number, cells = header[0], header[1][:MOST_COLUMNS]
            columns = _best_ranked([_column(cell, wanted) for cell in cells], cells, layout)
            filled = (row for row in islice(split(True), number, None) if any(row[1]))
            if len(body := list(islice(filled, layout.most_rows + 1))) > layout.most_rows:
                raise Unreadable(f"It has more than {layout.most_rows:,} rows.")
            places = _places(number, cells, columns, body, layout.named)
            return list(_rows(body, separator, cells, columns, places))
        best = max(best, found, key=len)
    lacking = [column for column in layout.headers if column in {*layout.required, *layout.named} - best]
    names = " and ".join(" or ".join(map(quoted, layout.headers_of(column)[:2])) for column in lacking)
    options = " and ".join(f"--{column}-column" for column in lacking)
    raise Unreadable(
        f"It has no header row with {names}. If it calls that something else, use {options}.{hint}"
    )


def _best_ranked(
    columns: list[tuple[str | None, str]], header: list[str], layout: Layout
) -> list[tuple[str | None, str]]:
    def rank(place: int, column: str) -> int:
        known = [unaccented(each) for each in layout.headers_of(column)]
        title = unaccented(header[place]).strip(_DECORATION)
        return known.index(title) if title in known else len(known)

    kept = {
        min((rank(place, column), place) for place, (own, _) in enumerate(columns) if own == column)[1]
        for column in layout.ranked & {own for own, _ in columns if own}
    }
    return [
        (None, "") if column in layout.ranked and place not in kept else (column, unit)
        for place, (column, unit) in enumerate(columns)
    ]


def _split(text: str, separator: str, strict: bool) -> Iterator[Row]:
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
    column = wanted.get(header) or wanted.get(header.strip(_DECORATION))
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
        is_vague = _VAGUE_HEADER.search(unaccented(title))
        cells = {row[place][:40] for _, row in body if place < len(row) and row != header} - {""}
        if not (is_vague or all(map(direction_of, cells))):
            continue
        directions = set(map(direction_of, cells))
        marks = {"debit", "credit"} <= directions or (directions and None not in directions)
        if marks and is_vague:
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
        if separator and any(
            _holds_rows(cell, separator, len(header), amounts) for cell in cells if "\n" in cell
        ):
            raise Unreadable(f"Row {number} has a cell that holds whole rows: is a quote not closed?")
        if cells == header:
            continue
        own = {column: cells[place] if place < len(cells) else "" for column, place in places.items()}
        own.setdefault("amount", own.get("debit") or own.get("credit", ""))
        # An unquoted decimal comma moves the rest of its row on by one, even if that leaves an empty cell.
        split_amount = (
            separator == ","
            and len(cells) > len(header)
            and any(cells[place + 1][:1].isdigit() for place in amounts)
        )
        too_long = split_amount or bool(separator and any(cells[len(header) :]))
        figures = {column: own.pop(column) for column in _OF_THE_AMOUNT if column in own}
        yield SheetRow(number, cells, own, **figures, unit=columns[amounts[0]][1], too_long=too_long)


def _holds_rows(cell: str, separator: str, width: int, amounts: list[int]) -> bool:
    """Two stray quotes close each other, and make one cell of the rows between them."""
    later = [line.split(separator) for line in cell.split("\n")[1:]]
    figures = (row[place] for row in later for place in amounts if len(row) > max(place, 1))
    return cell.count(separator) >= width - 1 or any(re.search("[0-9]", figure) for figure in figures)
