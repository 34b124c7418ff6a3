"""The ledger's entries with their hashes, and its balances."""

from typing import Literal

from msgspec import Struct

from kingas_domain.canonical import digest
from kingas_domain.terms import Shuffle
from kingas_domain.timestamps import Timestamp

EntryKind = Literal["settlement", "reversal", "memo", "payment"]

_HASHED = ("number", "at", "kind", "partija", "source", "currency", "postings")


class Posting(Struct, frozen=True):
    """In minor units. A positive amount is owed to the account."""

    account: str
    amount: int


class EntrySource(Struct, frozen=True):
    """The event that caused an entry."""

    stream: str
    seq: int
    hash: str


class Entry(Struct):
    """`hash` covers the members before it, and the entry before. Those after it are not hashed."""

    number: int
    at: Timestamp
    kind: EntryKind
    partija: str | None
    source: EntrySource
    currency: str
    postings: list[Posting]
    hash: str
    reverses: int | None
    revision: int | None
    shuffle: Shuffle | None
    paid_on: str | None
    # Each posting's account after this entry.
    balances: list[int] | None


def hash_after(previous: str, entry: Entry) -> str:
    return digest([previous, {member: getattr(entry, member) for member in _HASHED}])


class Balance(Struct):
    account: str
    currency: str
    amount: int
    contestable: int
    entry: int


def ledger_stream(club: str | None) -> str:
    """What a checkpoint of the server's ledger, or of a club's, names as its `stream`."""
    return f"ledger:{club}" if club else "ledger"
