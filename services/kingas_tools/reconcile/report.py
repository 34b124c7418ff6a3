"""A reconciliation for a terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from kingas_domain.settlement.currencies import show_amount
from kingas_domain.text import harmless_line, isolate, label_names
from kingas_tools.reconcile.matching import STATUSES, Comparison, Status
from kingas_tools.reconcile.payouts import RowNote
from kingas_tools.terminal.text import safe

# Rich folds a table to the terminal's width, but takes about a millisecond for each row.
MOST_ROWS_FOLDED = 200
_WIDEST_COLUMN = 60
_AMOUNTS = ("Owed", "Paid", "Difference")
_TITLES: dict[Status, str] = {
    "matches": "Matches",
    "differs": "Differs",
    "missing": "Missing",
    "unknown": "Unknown",
    "paid_twice": "Paid twice",
}


def show_items(
    items: Sequence[Comparison], notes: Sequence[RowNote], names: Mapping[str, str | None], ok: bool
) -> Iterator[RenderableType]:
    labels = label_names({account: name for account, name in names.items() if name})
    groups = {status: [item for item in items if item.status == status] for status in STATUSES}
    for status, group in groups.items():
        if group:
            yield Text(_TITLES[status], "bold green" if status == "matches" else "bold red")
            rows = [_cells(item, labels) for item in group]
            yield from (_table(rows) if len(rows) <= MOST_ROWS_FOLDED else _lines(_padded(rows)), Text())
    yield _lines((f"Row {note.row}: {note.detail}" for note in notes), Style(color="yellow"))
    counts = ", ".join(f"{_TITLES[status].lower()} {len(group)}" for status, group in groups.items())
    yield Text(f"{'' if ok else 'NOT '}RECONCILED: {counts}.", "bold green" if ok else "bold red")


def _table(rows: Sequence[Mapping[str, str]]) -> Table:
    used = [title for title in rows[0] if any(row[title] for row in rows)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for title in used:
        is_amount = title in _AMOUNTS
        # A figure that a narrow terminal cut short would read as another figure.
        table.add_column(title, justify="right" if is_amount else "left", overflow="fold", no_wrap=is_amount)
    for row in rows:
        table.add_row(*(safe(row[title]) for title in used))
    return table


def _padded(rows: Sequence[Mapping[str, str]]) -> Iterator[str]:
    """A table's lines. A very long cell shifts the rest of its own row, and widens no other."""
    columns = []
    for title in rows[0]:
        if any(cells := [row[title] for row in rows]):
            cells.insert(0, title)
            widths = {cell: cell_len(cell) for cell in set(cells)}
            widest = max(width for width in widths.values() if width <= _WIDEST_COLUMN)
            gaps = (" " * (widest - widths[cell]) for cell in cells)
            pairs = zip(gaps, cells, strict=True) if title in _AMOUNTS else zip(cells, gaps, strict=True)
            columns.append(list(map("".join, pairs)))
    return (f" {'   '.join(cells).rstrip()}" for cells in zip(*columns, strict=True))


def _lines(lines: Iterable[str], style: Style | None = None) -> Segments:
    """Text that Rich need not lay out. The terminal wraps it."""
    return Segments([Segment("".join(f"{harmless_line(line)}\n" for line in lines), style)])


def _cells(item: Comparison, labels: Mapping[str, str]) -> dict[str, str]:
    def money(amount: int | None) -> str:
        return "" if amount is None else f"{show_amount(amount, item.currency)} {item.currency}"

    difference = None if item.owed is None or item.paid is None else item.paid - item.owed
    return {
        "Row": ", ".join(map(str, item.rows)),
        "Player": labels.get(item.player or "") or isolate(item.name or item.player or ""),
        # The treasurer may need the id to write the missing row.
        "Id": item.player or "" if item.status == "missing" and item.name else "",
        "Partija": isolate(item.partija or ""),
        "Owed": money(item.owed),
        "Paid": money(item.paid),
        "Difference": money(difference or None),
        "Why": item.detail or "",
    }
