"""What a statement says, which never changes, and the receipt that vouches for it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import to_builtins
from msgspec.structs import replace

from kingas_domain.books.debts import Debt
from kingas_domain.books.ledger import Entry, Posting
from kingas_domain.books.references import MOST_TRANSFERS, reference_of
from kingas_domain.canonical import digest
from kingas_domain.chain import Head
from kingas_domain.club.events import SettlesWith
from kingas_domain.errors import WrongMoment
from kingas_domain.receipt import Receipt, Signer
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import Value

FORMAT: Literal["kingas-statement/1"] = "kingas-statement/1"


class StatementBalance(Value, frozen=True):
    """In minor units, and positive if owed to the account.

    `opening`, `played`, `corrections` and `paid` add up to `closing`. `paid_since` is what was paid towards it
    between the period's end and the close. That leaves `due`, which the transfers clear.
    """

    account: str
    opening: int
    played: int
    corrections: int
    paid: int
    closing: int
    paid_since: int
    due: int


class Correction(Value, frozen=True):
    """What rulings changed in a partija or a sheet that an earlier statement had counted."""

    source: str
    postings: tuple[Posting, ...]


class OrderedTransfer(Debt, frozen=True):
    reference: str


class LeftOut(Value, frozen=True):
    """A staked sheet of the period whose money is not in the statement, as it was not confirmed in time."""

    sheet: str
    played_on: str
    players: tuple[str, ...]


class Contents(Value, frozen=True, omit_defaults=True):
    format: Literal["kingas-statement/1"]
    id: str
    club: str
    number: int
    currency: str
    time_zone: str
    since: Timestamp | None
    before: Timestamp
    closed_at: Timestamp
    closed_by: str
    settles_with: SettlesWith
    checkpoint: Receipt
    balances: tuple[StatementBalance, ...]
    corrections: tuple[Correction, ...]
    # The numbers of the entries that make up `paid_since`.
    later_payments: tuple[int, ...]
    transfers: tuple[OrderedTransfer, ...]
    # The names are signed only by these, so that one can be erased.
    name_hashes: dict[str, str]
    # The one account that this is an extract for, or None for the whole statement.
    extract_for: str | None
    # The first statements have none of the members below. One that is left at its default is not signed.
    # What is due, between pairs and before circles cancel.
    debts: tuple[Debt, ...] | None = None
    # What earlier statements have cancelled in circles.
    cancelled: tuple[Debt, ...] = ()
    # The accounts among which debts are passed on: the house, and those who have played under `settles_with`.
    netted: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

    def nets(self, debt: Debt) -> bool:
        """Whether a transfer between this pair may be above the pair's own debt."""
        if self.settles_with == "opponents":
            return False
        return self.debts is None or (debt.payer in self.netted and debt.to in self.netted)

    def counts(self, entry: Entry) -> bool:
        """Whether the entry is in `due`, of this statement or an earlier one."""
        return entry.number <= self.checkpoint.seq and (
            entry.at < self.before or entry.number in self.later_payments
        )


def statement_id(club: str, number: int) -> str:
    """A club's next statement can have only this id, so of two closings that race, one fails."""
    return f"t{digest(club)[:20]}{number:04}"


def day_before(moment: Timestamp, time_zone: str) -> str:
    """The last day of a period that ends at this moment."""
    last = datetime.fromisoformat(moment) - timedelta(milliseconds=1)
    return last.astimezone(ZoneInfo(time_zone)).date().isoformat()


def name_hash(salt: str, name: str) -> str:
    return digest([salt, name])


def with_references(club: str, number: int, transfers: Sequence[Debt]) -> tuple[OrderedTransfer, ...]:
    if len(transfers) > MOST_TRANSFERS:
        raise WrongMoment(
            "too_many", f"A statement may have {MOST_TRANSFERS:,} transfers. Record some payments first."
        )
    return tuple(
        OrderedTransfer(it.payer, it.to, it.amount, reference_of(club, number, place))
        for place, it in enumerate(transfers, start=1)
    )


def extract(contents: Contents, account: str) -> Contents:
    """The part that a member may see: their own line, corrections, debts, transfers and sheets."""
    transfers = tuple(it for it in contents.transfers if account in (it.payer, it.to))
    debts = contents.debts and tuple(
        it for it in contents.debts if account in (it.payer, it.to) and not contents.nets(it)
    )
    named = {account, *(party for it in (*transfers, *(debts or ())) for party in (it.payer, it.to))}
    return replace(
        contents,
        balances=tuple(it for it in contents.balances if it.account == account),
        corrections=tuple(
            Correction(it.source, (own,))
            for it in contents.corrections
            for own in it.postings
            if own.account == account
        ),
        later_payments=(),
        transfers=transfers,
        name_hashes={who: hashed for who, hashed in contents.name_hashes.items() if who in named},
        extract_for=account,
        debts=debts,
        cancelled=(),
        netted=tuple(who for who in contents.netted if who in named),
        left_out=tuple(it for it in contents.left_out if account in it.players),
    )


def head_of(contents: Contents) -> tuple[str, Head]:
    """What the statement's receipt names. No stream's id has a colon, so it can pass for no other receipt."""
    return f"statement:{contents.id}", Head(contents.number, digest(to_builtins(contents)))


def sign(signer: Signer, contents: Contents) -> Receipt:
    return signer.receipt(*head_of(contents), contents.closed_at)
