"""What an audit finds."""

from typing import Literal

from msgspec import Struct

# The first five are a record's checks, as `kingas verify` names them.
AuditCheckName = Literal[
    "chain",
    "receipt",
    "shuffle",
    "moves",
    "outcomes",
    "payment",
    "sheet",
    "ledger",
    "ledger_chain",
    "balances",
    "checkpoint",
    "since",
    "statement",
    "consent",
]


class Finding(Struct, frozen=True):
    """A fault, with the stream, the event and the entry that it concerns, as far as it concerns any."""

    check: AuditCheckName
    detail: str
    stream: str | None = None
    seq: int | None = None
    entry: int | None = None
