"""Payments, the ledger, and what an audit reads."""

from datetime import date
from typing import Annotated, Any, Generic, Literal

from msgspec import Meta, Struct, field

from kingas_client.wire.accounts import Role
from kingas_client.wire.common import Names, Page, T
from kingas_client.wire.history import PartijaRecord
from kingas_client.wire.inputs import ClubId, CurrencyCode, Input, Text, check_text
from kingas_domain.books.ledger import Balance, Entry
from kingas_domain.books.payments import LARGEST_PAYMENT
from kingas_domain.disputes.events import Outcome
from kingas_domain.proof.audit.findings import AuditCheckName
from kingas_domain.receipt import Receipt
from kingas_domain.settlement.currencies import read_currency
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat

Account = Annotated[str, Meta(min_length=1, max_length=64, description="A player's id, or `house`.")]


class LedgerPage(Page[T], Generic[T], omit_defaults=True):
    """Pass `next` as `after` to get the next page. It is null on the last.

    `behind_s` is there only while the ledger is behind: what happened in the last so many seconds may be missing.
    """

    behind_s: int = 0


class NewPayment(Input, frozen=True):
    """`from` handed `amount`, in minor units, to `to`. A `paid_on` over a year ago needs `insist`."""

    payer: Account = field(name="from")
    to: Account
    amount: Annotated[int, Meta(ge=1, le=LARGEST_PAYMENT)]
    currency: CurrencyCode
    paid_on: date | None = None
    reference: Text | None = None
    club: ClubId | None = None
    insist: bool = False

    def __post_init__(self) -> None:
        for member, text in (("from", self.payer), ("to", self.to), ("reference", self.reference)):
            check_text(member, text)
        read_currency(self.currency)
        if self.payer == self.to:
            raise ValueError("`from` and `to` must be different accounts")


class NewReversal(Input, frozen=True):
    reason: Text

    def __post_init__(self) -> None:
        check_text("reason", self.reason)


class PaymentReversal(Struct):
    reason: str | None
    recorded_by: str
    recorded_at: Timestamp


class Payment(Struct):
    """Money that changed hands: the balance of `from` rose, and that of `to` fell.

    Until `confirmed_at`, the payee may reverse it. `restores` is the reversed payment that the payer has put back
    with this one, and `restorable` says whether they could still do that to this one.
    `hash` is that of its newest event.
    """

    id: str
    payer: str = field(name="from")
    to: str
    amount: int
    currency: str
    paid_on: str | None
    reference: str | None
    recorded_by: str
    recorded_at: Timestamp
    reversal: PaymentReversal | None
    names: Names
    club: str | None
    confirmed_at: Timestamp | None
    via: str | None
    restores: str | None
    restorable: bool
    hash: str


class EntryRuling(Struct):
    """The ruling that a memo records. `reason` is null if it was erased."""

    dispute: str
    deal: int
    outcome: Outcome
    scores: BySeat[int] | None
    reason: str | None


class LedgerEntry(Entry):
    """`hash` covers `number` to `postings`, and the entry before. The other members are not hashed.

    `balances` gives each posting's account after this entry, and is null for a player.
    `reference` is a payment's, or the reason for reversing it.
    `prev` is the hash of the entry before, in a list of one account's entries, which may lack that one.
    """

    reference: str | None
    names: Names
    ruling: EntryRuling | None = None
    prev: str | None = None


class TreeProof(Struct):
    """RFC 9162's hashes in hex, from the leaves up."""

    hashes: list[str]


class AccountBalance(Balance):
    """A positive `amount` is owed to the account. `entry` is the last entry in it.

    `contestable` is the part from partijas whose dispute window, or a dispute, is open now.
    """

    names: Names


class PeriodBalance(Struct):
    """An account at the start of a period, its change in the period, and their sum."""

    account: str
    currency: str
    opening: int
    change: int
    closing: int
    names: Names


class DebtPart(Struct):
    """What added to the debt of one account to another, or with a negative `amount` took from it.

    `id` is the partija's, the sheet's or the payment's, or for `carried_over` the statement's. `set_off` is what
    cancelled in a circle or was netted with others' debts. `earlier` sums up the parts that are too many to list.
    """

    kind: Literal["carried_over", "earlier", "partija", "sheet", "payment", "set_off"]
    amount: int
    id: str | None = None
    at: Timestamp | None = None


class DebtParts(Struct):
    """They add up to `amount`."""

    amount: int
    parts: list[DebtPart]


class SuggestedTransfer(Struct):
    payer: str = field(name="from")
    to: str
    amount: int
    currency: str
    names: Names


class Currency(Struct):
    """A major unit is 10 to the power of `decimals` minor units."""

    code: str
    decimals: int


class LedgerSource(Struct):
    """A staked partija, a payment or a paper sheet. `seq` and `hash` are its newest event's.

    The ledger has taken in its events up to `covered`; it is merely behind with the rest.
    `events` holds the envelopes with their secrets. It is empty for a partija, which has a record.
    `first_at` and `last_at` are the times of its first and its newest event, or null if that is damaged.
    """

    id: str
    kind: Literal["partija", "payment", "sheet"]
    seq: int
    hash: str
    covered: int
    events: list[dict[str, Any]]
    first_at: Timestamp | None = None
    last_at: Timestamp | None = None


class LedgerSourcePage(Struct):
    """A page may be short, or empty, before the last. `stopped` says why the ledger cannot go on, if so.

    `position` is how far the ledger had come. Give the first page's as `changed_after`, to list what changes later.
    """

    items: list[LedgerSource]
    next: str | None
    stopped: str | None
    position: int | None = None


class ClubEventPage(Struct):
    """Envelopes without their secrets. `receipt` is the server's signature on the last of them."""

    items: list[dict[str, Any]]
    next: str | None
    receipt: Receipt


class SettledRecords(Struct):
    """By the id of their partija. They have no `names`."""

    records: dict[str, PartijaRecord]


class Actor(Struct):
    """A player or a staff key. `name` is null for a player who has been erased."""

    id: str
    role: Role
    name: str | None
    revoked: bool


class IssuedLinkCode(Struct):
    """A code that could sign somebody in as `player`, and that neither they nor a frontend of theirs asked for."""

    id: str
    player: str
    issued_by: str
    issued_at: Timestamp
    used_at: Timestamp | None


class AuditCheck(Struct):
    name: AuditCheckName
    ok: bool
    detail: str


class PartijaAudit(Struct):
    """The record's checks end at one that fails. The last check, `ledger`, needs a sound record."""

    ok: bool
    checks: list[AuditCheck]
