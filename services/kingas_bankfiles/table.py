"""Finding the table in a file: its separator, its header and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from kingas_bankfiles.amounts import currencies_meant, read_amount
from kingas_bankfiles.dates import looks_like_a_date
from kingas_bankfiles.direction import Direction, SignConvention, direction_of, split_mark
from kingas_bankfiles.headers import Column, Layout
from kingas_bankfiles.text import quoted, unaccented
from kingas_domain import Unreadable

MOST_COLUMNS = 200
MOST_TITLE_ROWS = 100

_SEPARATORS = ";\t,|"
_OF_THE_AMOUNT = ("amount", "currency", "direction", "debit", "credit")
# Such a column gives the direction if it holds both debit and credit marks, or nothing but such marks.
_VAGUE_HEADER = re.compile(r"\b(direction|type|side|kryptis|tipas|pozymis|operacija)\b")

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


class Table(Struct):
    """`title` is the text above the header. `headers` has the file's own header for each column."""

    title: str
    headers: dict[str, str]
    rows: list[SheetRow]


class _Header(NamedTuple):
    """Without a header row, `number` is that of the row above the first payment, and the cells are empty."""

    number: int
    cells: list[str]
    columns: list[Column]
    title: str


def table_of_text(text: str, layout: Layout) -> Table:
    """Raises `Unreadable`."""
    separators = widest_split(text)[0] if layout.pointed else _SEPARATORS
    splits = ((separator, partial(_split, text, separator)) for separator in separators)
    return _find(splits, layout, " Or is a quote not closed?" if text.count('"') % 2 else "")


def table_of_sheets(sheets: Sequence[Cells], layout: Layout) -> Table:
    """That of the one sheet that has such a table. Raises `Unreadable`."""
    tables = [sheet for sheet in sheets if _header(sheet, layout)[0]] or sheets[:1]
    if len(tables) > 1:
        raise Unreadable(f"It has {len(tables)} sheets of payments. Save each as a file of its own.")
    return _find([("", lambda strict: tables[0] if tables else [])], layout, "")


def widest_split(text: str) -> tuple[str, Cells]:
    """The separator that gives the first rows the most cells, and those rows. For a file of unknown headers."""
    splits = {it: list(islice(_split(text, it, False), MOST_TITLE_ROWS)) for it in _SEPARATORS}

    def regularity(separator: str) -> int:
        widths = Counter(len(cells) - 1 for _, cells in splits[separator])
        return max((width * rows * rows for width, rows in widths.items()), default=0)

    return (separator := max(splits, key=regularity)), splits[separator]


def _header(rows: Iterable[Row], layout: Layout) -> tuple[_Header | None, set[str]]:
    """The header, or else the most of the required columns that any row names."""
    top = [(number, cells[:MOST_COLUMNS]) for number, cells in islice(rows, MOST_TITLE_ROWS) if any(cells)]
    required, best = {*layout.required, *layout.named}, set[str]()
    for number, cells in _above_pointed(top, layout.pointed) if "date" in layout.pointed else top:
        columns = layout.columns(cells)
        found = {column for column, _ in columns if column}
        found |= {"amount"} if found & {"debit", "credit"} and "amount" not in layout.named else set()
        if required <= found:
            title = "\n".join(" ".join(above)[:1000] for it, above in top if it < number)
            return _Header(number, cells, columns, title), required
        best = max(best, found & required, key=len)
    return None, best


def _above_pointed(top: Cells, pointed: Mapping[str, int]) -> Cells:
    """The header of a table whose columns are given by place: the row of words above its first dated row."""
    date, width = pointed["date"], max((len(cells) for _, cells in top), default=0)
    for place, (number, cells) in enumerate(top):
        if len(cells) > max(date, 1) and looks_like_a_date(cells[date]):
            above = top[place - 1] if place else (0, [])
            has_header = 2 * sum(map(bool, above[1])) > len(cells)
            return [above if has_header else (number - 1, [""] * width)]
    return []


def _find(splits: Iterable[tuple[str, Callable[[bool], Iterable[Row]]]], layout: Layout, hint: str) -> Table:
    best = set[str]()
    for separator, split in splits:
        header, found = _header(split(False), layout)
        if header:
            number, cells, columns, title = header
            filled = (row for row in islice(split(True), number, None) if any(row[1]))
            if len(body := list(islice(filled, layout.most_rows + 1))) > layout.most_rows:
                raise Unreadable(f"It has more than {layout.most_rows:,} rows.")
            places = _places(number, cells, columns, body, layout)
            headers = {column: cells[place] for column, place in places.items()}
            return Table(title, headers, list(_rows(body, separator, cells, columns, places)))
        best = max(best, found, key=len)
    lacking = [column for column in layout.headers if column in {*layout.required, *layout.named} - best]
    names = " and ".join(" or ".join(map(quoted, layout.headers_of(column)[:2])) for column in lacking)
    options = " and ".join(f"--{column}-column" for column in lacking)
    raise Unreadable(
        f"It has no header row with {names}. If it calls that something else, use {options}.{hint}"
    )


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


def _places(
    number: int, header: list[str], columns: list[Column], body: Cells, layout: Layout
) -> dict[str, int]:
    """Where each column is. Refuses a file whose amounts or directions could be read in two ways."""
    found = [column for column, _ in columns]
    if "amount" in found:
        if {"debit", "credit"} <= set(found) and "amount" not in layout.named:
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
        elif marks and directions != {layout.unmarked}:
            raise Unreadable(
                f"Column {place + 1}, {quoted(title)}, holds debit or credit marks. "
                "Call it D/K or name it with --direction-column, or else delete it."
            )
    return places


def _rows(
    body: Cells,
    separator: str,
    header: list[str],
    columns: list[Column],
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
