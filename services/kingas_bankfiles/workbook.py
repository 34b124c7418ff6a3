"""An XLSX workbook's cells, as text."""

import io
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing
from decimal import Decimal
from typing import Any

from kingas_bankfiles.markup import MOST_UNPACKED, XmlWalker, is_xml
from kingas_bankfiles.table import MOST_COLUMNS, Cells, Row
from kingas_domain import Unreadable

MOST_SHEETS = 20
LONGEST_CELL = 500
# openpyxl holds a whole row in memory, and makes an object of each style, range and name outside the rows.
MOST_IN_A_ROW = 20_000
MOST_OUTSIDE_ROWS = 50_000
LONGEST_ATTRIBUTES = 2000
# With the empty ones, of which a sheet that is formatted to its end has a million.
MOST_ROWS_SEEN = 2**20 + 100_000

# Its remarks on styles that it lacks are of no use to anyone, and may quote the file.
warnings.filterwarnings("ignore", module="openpyxl")


class _Limits(XmlWalker):
    """Refuses a workbook that would cost openpyxl far more than a statement of its size does."""

    def __init__(self) -> None:
        super().__init__()
        self._in_row = self._outside = self._sheets = 0

    def opened(self, attributes: dict[str, str]) -> None:
        path, length = self.path, sum(map(len, attributes.values()))
        # The depth of a row of cells, or of a shared string.
        depth = 3 if path[1:3] == ["sheetData", "row"] else 2 if path[:2] == ["sst", "si"] else 0
        self._in_row = 0 if len(path) == depth else self._in_row + bool(depth)
        self._outside += 0 if depth and length < 200 else 1 + length // 50
        self._sheets += path[-1] == "sheet"
        if self._sheets > MOST_SHEETS:
            raise Unreadable(f"It has more than {MOST_SHEETS} sheets.")
        if self._in_row > MOST_IN_A_ROW:
            raise Unreadable(f"It has a row of more than {MOST_IN_A_ROW:,} cells.")
        if self._outside > MOST_OUTSIDE_ROWS or length > LONGEST_ATTRIBUTES:
            raise Unreadable("It has more than a statement's share of styles and ranges. Save it as CSV.")


def is_workbook(files: Mapping[str, bytes]) -> bool:
    return "[Content_Types].xml" in files


def read_sheets(
    data: bytes, files: Mapping[str, bytes], decimal_mark: str | None, most_rows: int
) -> list[Cells]:
    """The visible sheets. `files` is `data`, unpacked. Raises `Unreadable`."""
    # With numpy, which it imports, it would cost 16 MB to a serving process, which leaves files to its worker.
    from openpyxl import load_workbook

    limits = _Limits()
    for name, content in files.items():
        # The drawing of a comment is often not well-formed, and is never read.
        if is_xml(content) and not name.endswith((".vml", ".svg")):
            limits.walk(content)
    try:
        with closing(
            load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        ) as book:
            cells = _Cells(decimal_mark or ".", most_rows)
            return [list(cells.rows(sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Unreadable:
        raise
    except Exception:
        # A damaged workbook raises whatever the code that trips over it happens to raise.
        raise Unreadable("It is not an XLSX workbook, or is damaged. Save it again as XLSX or CSV.") from None


class _Cells:
    """Counts through all the sheets, since any number of cells may share one long string."""

    def __init__(self, decimal_mark: str, most_rows: int) -> None:
        self._decimal_mark, self._most_rows = decimal_mark, most_rows
        self._rows = self._characters = 0

    def rows(self, sheet: Any) -> Iterator[Row]:
        # Some programs state a sheet's size wrongly, and rows beyond it would be dropped.
        sheet.reset_dimensions()
        for number, values in enumerate(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True), start=1):
            is_empty = values.count(None) == len(values)
            self._rows += 1
            if self._rows > MOST_ROWS_SEEN or (number > self._most_rows and not is_empty):
                raise Unreadable(f"It has more than {self._most_rows:,} rows.")
            if number <= self._most_rows:
                cells = (
                    [] if is_empty else ["" if it is None else _text(it, self._decimal_mark) for it in values]
                )
                while cells and not cells[-1]:
                    cells.pop()
                self._characters += len(cells) + sum(map(len, cells))
                if self._characters > MOST_UNPACKED:
                    raise Unreadable(f"Its cells hold more than {MOST_UNPACKED // 2**20} MiB of text.")
                yield number, cells


def _text(value: object, decimal_mark: str) -> str:
    if isinstance(value, float):
        # Spreadsheets keep 15 digits. Three decimals could pass for thousands, so they get a fourth.
        whole, _, fraction = f"{Decimal(f'{value:.15g}'):f}".partition(".")
        return whole + (decimal_mark + fraction + "0" * (len(fraction) == 3) if fraction else "")
    return str(value)[:LONGEST_CELL].strip()
