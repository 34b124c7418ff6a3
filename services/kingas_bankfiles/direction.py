"""Debit and credit, as banks write them. A debit is money that left the account."""

import re
from fractions import Fraction
from typing import Literal

from kingas_bankfiles.text import quoted, unaccented

Direction = Literal["debit", "credit"]

# Each is a column's header, or a mark in a cell, in English, a Baltic language or ISO 20022.
WORDS: dict[Direction, str] = {
    "debit": "d, db, dr, dt, deb, dbit, debit, debits, debet, debets, deebet, debetas, debeto, out, outgoing, "
    "paid out, money out, withdrawal, withdrawals, islaidos, ismoketa, nurasyta",
    "credit": "k, c, cr, kr, ct, kt, kred, crdt, credit, credits, kredit, kredits, kreedit, kreditas, kredito, "
    "in, incoming, paid in, money in, deposit, deposits, pajamos, iplaukos, imoketa, gauta, iskaityta",
}
_DIRECTIONS = {word: direction for direction, words in WORDS.items() for word in words.split(", ")}
# Beside an amount, `kr` is a currency and `ct` is cents.
_MARK = r"d|db|dr|dbit|debit|debetas|k|c|cr|crdt|credit|kreditas"
_MARKED = re.compile(
    rf"\(?({_MARK})(?![^\W\d])[.)]?(.*\d.*)|(.*\d.*?)\(?(?<![^\W\d])({_MARK})[.)]?", re.IGNORECASE
)
_FILLER = re.compile(r"\b(amount|summ?a|indicator|mark|flag|pozymis|or|ar)\b|[^\w]+")

# The ways in which one file can combine marks with signs. Any other mixture may hold a reversal.
_CONVENTIONS = (
    {("debit", "+"), ("credit", "+")},
    {("debit", "-"), ("credit", "+")},
    {("debit", "+"), ("credit", "-")},
    {(None, "+"), (None, "-")},
    {(None, "+"), ("credit", "+")},
)


def direction_of(cell: str) -> Direction | None:
    return _DIRECTIONS.get(" ".join(_FILLER.sub(" ", unaccented(cell)).split()))


def names_both_directions(header: str) -> bool:
    """Whether a header is one such as `D/K`, `DC`, `Debit/Credit (D/C)` or `Debeto/kredito požymis`."""
    words = _FILLER.sub(" ", unaccented(header)).replace("_", " ").split()
    if words in (["dk"], ["dc"], ["cd"], ["drcr"], ["debitcredit"], ["creditdebit"], ["cdtdbtind"]):
        return True
    return set(map(_DIRECTIONS.get, words)) == set(WORDS)


def split_mark(cell: str) -> tuple[str, Direction | None]:
    """An amount such as `0.48 CR` without its mark, and the direction that the mark gives."""
    found = _MARKED.fullmatch(cell) if len(cell) < 100 and cell.strip("0123456789.,-") else None
    return (found[2] or found[3], direction_of(found[1] or found[4])) if found else (cell, None)


class SignConvention:
    """Learns from a file's rows how it combines marks with signs, and refuses a row that departs from that."""

    def __init__(self) -> None:
        self._seen: set[tuple[Direction | None, str]] = set()

    @property
    def has_marks(self) -> bool:
        return any(direction for direction, _ in self._seen)

    def paid_out(self, amount: Fraction, direction: Direction | None, cell: str) -> Fraction:
        use = (direction, "-" if amount.numerator < 0 else "+")
        if amount and use not in self._seen:
            if not any({use, *self._seen} <= convention for convention in _CONVENTIONS):
                raise ValueError(
                    f"{quoted(cell)} is ambiguous: its sign and its debit or credit mark are not used as in the "
                    "rows above. Mark every row, and write the amounts without signs."
                )
            self._seen.add(use)
        return amount if direction is None else abs(amount) if direction == "debit" else -abs(amount)
