"""A row of a bank statement, and what tells it from every other."""

import unicodedata
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Annotated, Literal

import regex
from msgspec import Meta

from kingas_domain.books.references import references_in
from kingas_domain.canonical import digest
from kingas_domain.values import Value

MOST_ROWS = 5000
LONGEST_TEXT = 500

# A `returned` row sends an earlier payment back, and that payment is then `refunded`.
RowState = Literal["booked", "pending", "returned", "refunded", "unclear"]
# Which of a bank's ways of numbering payments, and the number.
Number = Annotated[tuple[str, ...], Meta(min_length=2, max_length=2)]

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
    state: RowState = "booked"
    number: Number | None = None


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation, which differ from one of a bank's formats to another."""
    letters = regex.sub(r"[\p{M}\p{Cf}]", "", unicodedata.normalize("NFKD", text.casefold()))
    return regex.findall(r"[\p{L}\p{N}]+", letters.translate(STROKED))


def facts_of(row: BankRow) -> str:
    """The same for a payment in any file and format, whatever has become of it since.

    A bank's own number is left out, since its formats number one payment differently, or not at all.
    """
    party = " ".join(sorted(words_of(row.name))) or row.iban
    what = references_in(row.text) or [party, "".join(words_of(row.text))]
    state = row.state if row.state in ("pending", "returned") else "booked"
    return digest([row.date, row.amount, row.currency, state, what])


def fingerprint(facts: str, nth: int) -> str:
    """What the first, the second and each further payment of these facts is known by."""
    return digest([facts, nth])[:32]


def pair_off(numbers: Sequence[Number | None], earlier: Sequence[Number | None]) -> list[int | None]:
    """Which of the earlier rows each row is, among rows of equal facts, or None if it is a new payment.

    Two are the same payment unless one way of numbering tells them apart.
    """
    by_number: dict[str, deque[int]] = defaultdict(deque)
    for place, number in enumerate(earlier):
        if number:
            by_number[number[1]].append(place)
    places = [by_number[it[1]].popleft() if it and by_number[it[1]] else None for it in numbers]
    taken, free = set(places), defaultdict[str | None, deque[int]](deque)
    for place, number in enumerate(earlier):
        if place not in taken:
            free[number[0] if number else None].append(place)
    for row, number in enumerate(numbers):
        others = [queue for way, queue in free.items() if queue and not (number and number[0] == way)]
        if places[row] is None and others:
            places[row] = min(others, key=lambda queue: queue[0]).popleft()
    return places
