"""The part of a preview that runs in the worker process. What is large goes there and back as bytes."""

import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from typing import NamedTuple

from msgspec.json import encode
from msgspec.structs import asdict

from kingas_bankfiles.statement import ReadingOptions, first_rows, read_bank_statement
from kingas_client.wire.banks import BankBooking, CheckedPayment, PreviewRow
from kingas_domain import Unreadable
from kingas_domain.books.bank_check import Recorded, rows_of_payments
from kingas_domain.books.bank_matching import Match, Owing, match_rows
from kingas_domain.books.bank_parties import Parties, Party
from kingas_domain.books.bank_rows import BankRow, Number, facts_of, fingerprint, pair_off
from kingas_domain.books.references import references_in
from kingas_domain.books.statements.contents import OrderedTransfer
from kingas_domain.canonical import digest
from kingas_domain.errors import AgainstTheRules

_OPTION = re.compile(r"--(encoding|decimal-mark|date-order|[a-z]+-column)\b")
FACTS_LENGTH = 24


class Read(NamedTuple):
    rows: bytes
    # How many rows there are of each facts.
    counts: dict[str, int]
    references: set[str]


class History(NamedTuple):
    """Of one fingerprint: how many of its payments were reversed, the one that stands, and the bank's number."""

    reversed: int = 0
    payment: str | None = None
    number: Number | None = None


class Check(NamedTuple):
    """A statement's recorded payments, and what tells their rows."""

    payments: Sequence[Recorded]
    transfers: Sequence[OrderedTransfer]
    since: str


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        # The readers spell an option as the command line does.
        detail = _OPTION.sub(lambda option: f"`{option[1].replace('-', '_')}`", str(error))
        raise AgainstTheRules("unreadable_file", detail) from None


def top_of(file: bytes, options: ReadingOptions) -> list[list[str]]:
    with _refusing():
        return first_rows(file, options)


def read(file: bytes, currency: str, options: ReadingOptions) -> Read:
    with _refusing():
        rows = read_bank_statement(file, currency, options)
    references = {it for row in rows for it in references_in(row.text)}
    return Read(pickle.dumps(rows), Counter(map(facts_of, rows)), references)


def checked(read_rows: bytes, parties: list[Party], currency: str, check: Check) -> list[CheckedPayment]:
    rows = [row for row in pickle.loads(read_rows) if row.currency == currency]
    found = rows_of_payments(check.payments, rows, Parties(parties), check.transfers, check.since)
    return [
        CheckedPayment(it.id, it.payer, it.to, it.amount, rows[found[it.id]].row if it.id in found else None)
        for it in check.payments
    ]


def previewed(
    read_rows: bytes,
    slots: Mapping[str, Sequence[str]],
    histories: Mapping[str, History],
    parties: list[Party],
    owing: Owing,
) -> bytes:
    """The rows as JSON. `slots` has the fingerprints that the rows of each facts may have, with enough to spare."""
    rows: list[BankRow] = pickle.loads(read_rows)
    keys = _keys(rows, slots, histories)
    standing = [histories.get(key.fingerprint, History()).payment for key in keys]
    matches = iter(
        match_rows([row for row, it in zip(rows, standing, strict=True) if not it], parties, owing)
    )
    return encode(
        [
            PreviewRow(
                **asdict(row),
                status="booked",
                payment=payment,
                doubt="returned" if row.state == "refunded" else None,
            )
            if payment
            else _unbooked(row, key, next(matches), owing.currency)
            for row, key, payment in zip(rows, keys, standing, strict=True)
        ]
    )


class Key(NamedTuple):
    """All that a booking must know of its row, since the file is not kept. The last three may be missing."""

    fingerprint: str
    attempt: str
    facts: str | None = None
    numbering: str | None = None
    number: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Key":
        return cls(*text.split("-"))


def spare_slots(facts: str, count: int, stored: Sequence[str]) -> list[str]:
    """The fingerprints for so many equal rows, even if each is another payment than those that are stored."""
    return list(
        dict.fromkeys([*(fingerprint(facts, nth + 1) for nth in range(count + len(stored))), *stored])
    )


def _keys(
    rows: list[BankRow], slots: Mapping[str, Sequence[str]], histories: Mapping[str, History]
) -> list[Key]:
    groups, keys = defaultdict[str, list[int]](list), dict[int, Key]()
    for place, row in enumerate(rows):
        groups[facts_of(row)].append(place)
    for facts, places in groups.items():
        numbers = _numbers([rows[place] for place in places])
        used = [slot for slot in slots[facts] if slot in histories]
        fresh = (slot for slot in slots[facts] if slot not in histories)
        earlier = pair_off(numbers, [histories[slot].number for slot in used])
        for place, number, same in zip(places, numbers, earlier, strict=True):
            slot = next(fresh) if same is None else used[same]
            attempt = str(histories.get(slot, History()).reversed)
            keys[place] = Key(slot, attempt, facts[:FACTS_LENGTH], *number) if number else Key(slot, attempt)
    return [keys[place] for place in range(len(rows))]


def _numbers(equal: list[BankRow]) -> list[Number | None]:
    """As digests. The payments of a batch may share one number, so each is also counted."""
    seen, numbers = Counter[str](), list[Number | None]()
    for row in equal:
        if row.number:
            numbering, number = row.number
            seen[number] += 1
            numbers.append((digest(numbering)[:8], digest([number, seen[number]])[:16]))
        else:
            numbers.append(None)
    return numbers


def _unbooked(row: BankRow, key: Key, match: Match, currency: str) -> PreviewRow:
    is_bookable = row.amount and row.currency == currency and row.state != "pending"
    text, booking = "-".join(filter(None, key)) if is_bookable else None, None
    if text and match.parties:
        booking = BankBooking(
            text, *match.parties, abs(row.amount), date.fromisoformat(row.date), match.reference
        )
    doubt = "reversed" if key.attempt != "0" else match.doubt
    return PreviewRow(
        **asdict(row),
        status="left" if booking is None else "doubtful" if doubt else "matched",
        matched_by=match.by,
        doubt=doubt,
        key=text,
        booking=booking,
    )
