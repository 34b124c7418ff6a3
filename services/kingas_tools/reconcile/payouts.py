"""From a file's rows to payouts: who was paid how much, in which currency, and for what."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from kingas_bankfiles.amounts import currencies_meant, in_minor_units
from kingas_bankfiles.direction import SignConvention
from kingas_bankfiles.headers import Layout
from kingas_bankfiles.table import SheetRow, table_of_text
from kingas_bankfiles.text import normalized, plain, quoted, unaccented
from kingas_tools.reconcile.owed import Owed

HEADERS = {
    "player": ("player", "Žaidėjas"),
    "amount": ("amount", "Suma"),
    "partija": ("partija",),
    "currency": ("currency", "Valiuta"),
    "direction": ("D/K",),
}
# The pages show this much of a partija's id, or more.
SHORTEST_ID = 6

_TOTAL = re.compile(
    r"((grand |sub-? ?)?totals?|sum|(bendra |galutine |tarpine )?suma|(is )?viso)\b(?: \(?([^ ()]+)\)?)?"
)


def read_rows(text: str, named: Mapping[str, str]) -> list[SheetRow]:
    """`named` gives other headers for some columns. Raises `Unreadable`."""
    return table_of_text(text, Layout(HEADERS, frozenset({"player", "amount"}), named)).rows


class Payout(Struct):
    """`account` is None for a player whom the ledger does not know. `player` is as the file has it."""

    row: int
    player: str
    account: str | None
    partija: str | None
    currency: str
    amount: int


class RowNote(Struct):
    row: int
    detail: str


class PayoutReader:
    """`problems` are rows that cannot be read without a guess. `notes` tell of rows left out and of names respelled."""

    def __init__(self, owed: Owed, currency: str | None, decimal_mark: str | None) -> None:
        self._owed, self._currency, self._decimal_mark = owed, currency, decimal_mark
        self.payouts: list[Payout] = []
        self.problems: list[RowNote] = []
        self.notes: list[RowNote] = []
        self._sum = self._sum_at_last_total = Fraction(0)
        self._signs = SignConvention()

    @property
    def _subtotal(self) -> Fraction:
        return self._sum - self._sum_at_last_total

    def take(self, row: SheetRow) -> None:
        try:
            if self._is_total(row):
                self._take_total(row)
            elif row.too_long:
                raise ValueError(
                    "It has more cells than the header. Is there a separator in a cell, unquoted?"
                )
            elif not row.amount or (not row["player"] and row.amount == "-"):
                cells = quoted(" ".join(row.cells).strip())
                self.notes.append(RowNote(row.number, f"Left out: {cells} has no amount."))
            else:
                self._take_payout(row)
        except ValueError as error:
            self.problems.append(RowNote(row.number, str(error)))

    def _is_total(self, row: SheetRow) -> bool:
        if not self._owed.accounts_called(row["player"]):
            return any(map(_says_total, [row["player"]] if row["player"] else row.cells))
        if _says_total(row["player"]) and row.amount:
            raise ValueError(
                f"{quoted(row['player'])} could be a player or a totals row. Use the id, or delete the row."
            )
        return False

    def _take_total(self, row: SheetRow) -> None:
        try:
            agrees = row.paid_out(SignConvention(), self._decimal_mark)[0] in (self._sum, self._subtotal)
        except ValueError:
            # The total of a file with a debit-or-credit column need not be marked.
            agrees = not row.amount or row.direction == ""
        but = "" if agrees else f", but {quoted(row.amount)} is not the sum of the rows above"
        self.notes.append(RowNote(row.number, f"Left out as a totals row{but}."))
        self._sum_at_last_total = self._sum

    def _take_payout(self, row: SheetRow) -> None:
        amount, unit = row.paid_out(self._signs, self._decimal_mark)
        accounts = self._owed.accounts_called(row["player"])
        # A blank, or "Total for January", makes a totals row only if the figure bears it out.
        may_be_total = not (accounts or row["partija"]) and (
            not row["player"] or _TOTAL.match(unaccented(row["player"]))
        )
        if may_be_total and len(self.payouts) > 1 and amount in (self._sum, self._subtotal):
            return self._take_total(row)
        if not row["player"]:
            raise ValueError(
                f"It has the amount {quoted(row.amount)} but no player, and is not a sum of rows above."
            )
        self._sum += amount
        if len(accounts) > 1:
            raise ValueError(
                f"{quoted(row['player'])} is ambiguous: {len(accounts)} players have that name "
                f"({', '.join(accounts[:5])}). Use the id."
            )
        account, partija = next(iter(accounts), None), self._partija(row["partija"])
        currency = self._currency_of(row, unit, account, partija)
        minor = in_minor_units(amount, currency, row.amount)
        self.payouts.append(Payout(row.number, row["player"], account, partija, currency, minor))
        name = self._owed.names.get(account or "")
        if name and _is_respelled(row["player"], name, account):
            self.notes.append(RowNote(row.number, f"{quoted(row['player'])} is taken to be {quoted(name)}."))
        return None

    def _partija(self, cell: str) -> str | None:
        """A partija's or a sheet's id, its beginning, or a link that holds it."""
        word = plain(cell).strip("'…")
        if not word.strip("-–—"):
            return None
        if whole := re.search(r"\b([0-9a-f]{32}|sh[0-9a-f]{24})\b", word):
            return whole[0]
        found = self._owed.partijas_beginning(word) if len(word) >= SHORTEST_ID else []
        if len(found) > 1:
            raise ValueError(
                f"{quoted(cell)} is ambiguous: {len(found)} partijas begin so. Use the whole id."
            )
        return found[0] if found else cell

    def _currency_of(self, row: SheetRow, unit: str, account: str | None, partija: str | None) -> str:
        if row.currency and not currencies_meant(row.currency):
            raise ValueError(f"{quoted(row.currency)} is not a currency. Use a code such as EUR.")
        written = [text for text in (row.currency, unit, row.unit) if text]
        possible = frozenset.intersection(*map(currencies_meant, written)) if written else None
        if possible is not None and len(possible) < 2:
            if not possible:
                raise ValueError(f"It gives different currencies: {' and '.join(map(quoted, written))}.")
            return min(possible)
        owed = self._owed
        # The most specific source that offers any currency decides, and it must offer only one.
        for evidence in (
            {self._currency},
            {owed.currency_of.get(partija or "")},
            owed.currencies_of.get(account or "", set()),
            owed.currencies,
        ):
            if choices := sorted(code for code in evidence if code and (not possible or code in possible)):
                if len(choices) == 1:
                    return choices[0]
                raise ValueError(
                    f"Its currency is ambiguous: {' or '.join(choices)}. Add a column, or give --currency."
                )
        raise ValueError(
            "Its currency is not given, and nothing owed in the period shows it. Give --currency."
        )


def _is_respelled(cell: str, name: str, account: str | None) -> bool:
    return cell != name and plain(cell) != account and _spelling(cell) != _spelling(name)


def _spelling(name: str) -> list[str]:
    return normalized("NFC", name).removeprefix("'").split()


@lru_cache(maxsize=2**16)
def _says_total(cell: str) -> bool:
    said = _TOTAL.fullmatch(unaccented(cell).replace(",", "").rstrip(":= "))
    return said is not None and (said[5] is None or bool(currencies_meant(said[5])))
