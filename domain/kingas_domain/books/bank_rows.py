"""A row of a bank statement, and what tells it from every other."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

import regex

from kingas_domain.books.references import references_in
from kingas_domain.canonical import digest
from kingas_domain.values import Value

# Unicode does not split these into a letter and an accent, but banks do.
STROKED = str.maketrans("łøđħı", "lodhi")


class BankRow(Value, frozen=True):
    """`amount` is in minor units, and positive for money that came in. `name` and `iban` are the other party's."""

    row: int
    date: str
    amount: int
    currency: str
    name: str
    iban: str
    text: str
    state: Literal["booked", "pending", "returned"] = "booked"


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation, which differ from one of a bank's formats to another."""
    letters = regex.sub(r"[\p{M}\p{Cf}]", "", unicodedata.normalize("NFKD", text.casefold()))
    return regex.findall(r"[\p{L}\p{N}]+", letters.translate(STROKED))


def fingerprints(rows: Iterable[BankRow]) -> Iterator[str]:
    """The same for a row in any file and format. The second of two equal rows in one file has another.

    A bank's own number for a row is left out, since its formats number one row differently, or not at all.
    """
    seen = Counter[str]()
    for row in rows:
        party = " ".join(sorted(words_of(row.name))) or row.iban
        what = references_in(row.text) or [party, "".join(words_of(row.text))]
        facts = digest([row.date, row.amount, row.currency, row.state, what])
        seen[facts] += 1
        yield digest([facts, seen[facts]])[:32]
