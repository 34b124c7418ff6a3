"""What an audit is asked to check, and what it hands on to the next."""

from msgspec import Struct, ValidationError, convert, field

from kingas_client.wire.books import Actor
from kingas_domain import Receipt, Unreadable, read_receipt
from kingas_domain.books.heads import SignedHead
from kingas_domain.chain import Head
from kingas_domain.proof.audit.habits import Habit
from kingas_domain.proof.verifier.strict_json import read_json
from kingas_domain.timestamps import Timestamp


class Seen(Struct):
    """What no hash covers, as an audit saw it. `reviewed` is false if it reviewed only a period."""

    reviewed: bool
    names: dict[str, str | None]
    signing_keys: list[str]
    staff_keys: dict[str, Actor]
    # Whether each had been used.
    link_codes: dict[str, bool]
    # The hash that each was signed for.
    statements: dict[str, str]
    # The newest event of the club's own stream.
    club: Head | None = None
    habits: dict[str, Habit] = field(default_factory=dict)


class Checkpoint(Receipt, frozen=True, omit_defaults=True):
    """As an audit saves it. One that came straight from the server has no `seen`."""

    seen: Seen | None = None


class Period(Struct, frozen=True):
    """`since` is included and `before` is not."""

    since: Timestamp | None
    before: Timestamp | None

    def touches(self, first: Timestamp | None, last: Timestamp | None) -> bool:
        """Whether any of the time from `first` to `last` is in it. An unknown time may be any."""
        too_late = first and self.before and first >= self.before
        return not (too_late or (last and self.since and last < self.since))


class Scope(Struct):
    """`receipts` are for partijas and for this book's ledger. A bundle of release 0.2.0 cannot show `consent`."""

    server: str
    club: str | None
    period: Period | None = None
    since: Checkpoint | None = None
    receipts: list[Receipt] = field(default_factory=list)
    heads: list[SignedHead] = field(default_factory=list)
    consent: bool = False


def read_checkpoint(data: bytes) -> Checkpoint:
    receipt = read_receipt(data)
    if not receipt.stream.startswith("ledger"):
        raise Unreadable("It is a partija's receipt, not a checkpoint of the ledger.")
    try:
        return convert(read_json(data), Checkpoint)
    except ValidationError as error:
        raise Unreadable(f"It is not a whole checkpoint. {error}.") from None
