"""An XLSX workbook's cells, as text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from itertools import count
from typing import Any

from openpyxl import load_workbook

from kingas_bankfiles.table import MOST_COLUMNS, Cells, Row
from kingas_domain import Unreadable

MOST_UNPACKED = 8 * 2**20
MOST_SHEETS = 20
LONGEST_CELL = 500
# With the empty ones, of which a sheet that is formatted to its end has a million.
MOST_ROWS_SEEN = 2**20 + 100_000

# Its remarks on styles that it lacks are of no use to anyone, and may quote the file.
warnings.filterwarnings("ignore", module="openpyxl")


def read_sheets(data: bytes, decimal_mark: str | None, most_rows: int) -> list[Cells]:
    """The visible sheets. Raises `Unreadable`."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile gives no more of a member than the size that it declares.
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
                raise Unreadable(f"It unpacks to more than {MOST_UNPACKED // 2**20} MiB.")
        # openpyxl parses with defusedxml, which refuses entities.
        with closing(
            load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        ) as book:
            if len(book.worksheets) > MOST_SHEETS:
                raise Unreadable(f"It has more than {MOST_SHEETS} sheets.")
            seen = count(1)
            visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            return [list(_rows(sheet, decimal_mark or ".", most_rows, seen)) for sheet in visible]
    except Unreadable:
        raise
    except Exception:
        # A damaged workbook raises whatever the code that trips over it happens to raise.
        raise Unreadable("It is not an XLSX workbook, or is damaged. Save it again as XLSX or CSV.") from None


def _rows(sheet: Any, decimal_mark: str, most_rows: int, seen: Iterator[int]) -> Iterator[Row]:
    # Some programs state a sheet's size wrongly, and rows beyond it would be dropped.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True), start=1):
        is_empty = values.count(None) == len(values)
        if next(seen) > MOST_ROWS_SEEN or (number > most_rows and not is_empty):
            raise Unreadable(f"It has more than {most_rows:,} rows.")
        if number <= most_rows:
            cells = [] if is_empty else [_text(value, decimal_mark)[:LONGEST_CELL] for value in values]
            while cells and not cells[-1]:
                cells.pop()
            yield number, cells


def _text(value: object, decimal_mark: str) -> str:
    if isinstance(value, float):
        # Spreadsheets keep 15 digits. Three decimals could pass for thousands, so they get a fourth.
        whole, _, fraction = f"{Decimal(f'{value:.15g}'):f}".partition(".")
        return whole + (decimal_mark + fraction + "0" * (len(fraction) == 3) if fraction else "")
    return "" if value is None else str(value).strip()
