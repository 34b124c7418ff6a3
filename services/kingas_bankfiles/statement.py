"""A bank file's rows, from any of the kinds of file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from kingas_bankfiles.camt import CamtReader
from kingas_bankfiles.dates import DateOrder
from kingas_bankfiles.headers import Layout
from kingas_bankfiles.layouts import BANKS, HEADERS
from kingas_bankfiles.markup import is_xml, unpacked
from kingas_bankfiles.parties import with_party
from kingas_bankfiles.table import MOST_TITLE_ROWS, Cells, table_of_sheets, table_of_text, widest_split
from kingas_bankfiles.tabular import read_table
from kingas_bankfiles.text import ENCODINGS, read_text
from kingas_bankfiles.workbook import is_workbook, read_sheets
from kingas_domain import Unreadable
from kingas_domain.books.bank_rows import LONGEST_TEXT, MOST_ROWS, BankRow, facts_of, pair_off, words_of
from kingas_domain.books.payments import LARGEST_PAYMENT
from kingas_domain.books.references import references_in

LARGEST_FILE = 2 * 2**20
FIRST_ROWS = 30
_BALTIC = ("Europe/Vilnius", "Europe/Riga", "Europe/Tallinn")


class ReadingOptions(Struct, frozen=True):
    """What settles a file that could be read in two ways. `named` gives a column's header, or its place as `#3`.

    A row that gives a moment, and not only a day, belongs to that moment's day in `time_zone`.
    """

    encoding: str | None = None
    decimal_mark: str | None = None
    date_order: DateOrder | None = None
    named: Mapping[str, str] = {}
    time_zone: str = "UTC"

    @property
    def likely(self) -> tuple[str, ...]:
        """Banks further west write Windows-1252, which a few rows cannot tell from a Baltic bank's 1257."""
        return ENCODINGS if self.time_zone in _BALTIC else (*ENCODINGS, "cp1252")


def read_bank_statement(data: bytes, currency: str, options: ReadingOptions) -> list[BankRow]:
    """`currency` is that of rows that give none. Raises `Unreadable`."""
    files = _files(data)
    if is_workbook(files) or not (files or is_xml(data)):
        ranked = frozenset(HEADERS) - {"amount", "direction", "debit", "credit"}
        required, banks = frozenset({"date", "amount"}), tuple(BANKS.values())
        layout = Layout(HEADERS, required, options.named, ranked, MOST_ROWS, banks, "credit")
        if files:
            table = table_of_sheets(_sheets(data, files, options), layout)
        else:
            table = table_of_text(read_text(data, options.encoding, options.likely), layout)
        rows = read_table(table, currency, options.time_zone, options.decimal_mark, options.date_order)
    else:
        rows = _camt_rows(files or {"": data}, options)
    for row in rows:
        if abs(row.amount) > LARGEST_PAYMENT:
            raise Unreadable(f"Row {row.row}: The amount is larger than any payment can be.")
    return _with_refunds([replace(row, name=_short(row.name), text=_short(row.text)) for row in rows])


def first_rows(data: bytes, options: ReadingOptions) -> list[list[str]]:
    """The top of a CSV or XLSX file, for a person to point at its columns. Raises `Unreadable`."""
    files, rows = _files(data), Cells()
    if is_workbook(files):
        rows = max(_sheets(data, files, options), key=lambda it: sum(len(row) for _, row in it), default=[])
    elif not (files or is_xml(data)):
        rows = widest_split(read_text(data, options.encoding, options.likely))[1]
    return [[_short(cell)[:80] for cell in cells[:40]] for _, cells in rows if any(cells)][:FIRST_ROWS]


def _files(data: bytes) -> dict[str, bytes]:
    """None, unless it is a ZIP."""
    if len(data) > LARGEST_FILE:
        raise Unreadable(f"It is larger than {LARGEST_FILE // 2**20} MiB.")
    return unpacked(data) if data.startswith(b"PK\x03\x04") else {}


def _sheets(data: bytes, files: Mapping[str, bytes], options: ReadingOptions) -> list[Cells]:
    return read_sheets(data, files, options.decimal_mark, MOST_ROWS + MOST_TITLE_ROWS)


def _short(text: str) -> str:
    return " ".join(text.split())[:LONGEST_TEXT]


def _camt_rows(files: Mapping[str, bytes], options: ReadingOptions) -> list[BankRow]:
    """Files may overlap, so a row that an earlier one has is left out."""
    # Banks pack a PDF of the statement beside it, and macOS adds files of its own.
    statements = [
        it for name, it in files.items() if is_xml(it) and not name.lower().endswith((".xsl", ".xsd"))
    ]
    if not statements or any(name.lower().endswith((".csv", ".xlsx", ".zip", ".ods")) for name in files):
        raise Unreadable("It is a ZIP, but not an XLSX workbook or a ZIP of camt files. Unpack it first.")
    if "mimetype" in files:
        raise Unreadable("It is not an XLSX workbook. Save it as XLSX or CSV.")
    reader, rows, seen = CamtReader(options.time_zone), list[BankRow](), defaultdict[str, list[BankRow]](list)
    for xml in statements:
        read = list(
            map(with_party, reader.read(read_text(xml, options.encoding) if options.encoding else xml))
        )
        for facts, equal in _by_facts(read).items():
            places = pair_off([it.number for it in equal], [it.number for it in seen[facts]])
            new = [row for row, place in zip(equal, places, strict=True) if place is None]
            seen[facts] += new
            rows += new
    return sorted(rows, key=lambda row: row.row)


def _by_facts(rows: Iterable[BankRow]) -> dict[str, list[BankRow]]:
    groups = defaultdict(list)
    for row in rows:
        groups[facts_of(row)].append(row)
    return groups


def _with_refunds(rows: list[BankRow]) -> list[BankRow]:
    """Marks each payment that the bank has returned further on in the file."""

    def marks(row: BankRow, amount: int) -> list[tuple[object, ...]]:
        """What a return may share with its payment, the surest first."""
        party, text = frozenset(words_of(row.name)), tuple(words_of(row.text))
        shared = (tuple(references_in(row.text)), party and text and (party, text), row.iban, party, text)
        return [(amount, row.currency, kind, it) for kind, it in enumerate(shared) if it]

    if all(row.state != "returned" for row in rows):
        return rows
    standing, refunded = defaultdict[tuple[object, ...], list[int]](list), set[int]()
    for place, row in sorted(enumerate(rows), key=lambda it: (it[1].date, it[1].state == "returned")):
        if row.state == "booked":
            for mark in marks(row, row.amount):
                standing[mark].append(place)
        elif row.state == "returned":
            for earlier in map(standing.__getitem__, marks(row, -row.amount)):
                while earlier and earlier[-1] in refunded:
                    earlier.pop()
                if earlier:
                    refunded.add(earlier.pop())
                    break
    return [replace(row, state="refunded") if place in refunded else row for place, row in enumerate(rows)]
