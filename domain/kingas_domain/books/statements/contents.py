"""What a statement says, which never changes, and the receipt that vouches for it."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import field, to_builtins
from msgspec.structs import replace

from kingas_domain.books.fewest import fewest_transfers
from kingas_domain.books.ledger import Posting
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.references import reference_of
from kingas_domain.canonical import digest
from kingas_domain.chain import Head
from kingas_domain.club.events import SettlesWith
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


class OrderedTransfer(Value, frozen=True):
    payer: str = field(name="from")
    to: str
    amount: int
    reference: str


class Contents(Value, frozen=True):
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


def statement_id(club: str, number: int) -> str:
    """A club's next statement can have only this id, so of two closings that race, one fails."""
    return f"t{digest(club)[:20]}{number:04}"


def day_before(moment: Timestamp, time_zone: str) -> str:
    """The last day of a period that ends at this moment."""
    last = datetime.fromisoformat(moment) - timedelta(milliseconds=1)
    return last.astimezone(ZoneInfo(time_zone)).date().isoformat()


def name_hash(salt: str, name: str) -> str:
    return digest([salt, name])


def transfers_for(
    club: str, number: int, balances: Sequence[StatementBalance], settles_with: SettlesWith
) -> tuple[OrderedTransfer, ...]:
    due: Mapping[str, int] = {balance.account: balance.due for balance in balances if balance.due}
    if settles_with == "house":
        owed = ((account, amount) for account, amount in due.items() if account != HOUSE)
        found = [(HOUSE, who, amount) if amount > 0 else (who, HOUSE, -amount) for who, amount in owed]
    else:
        found = fewest_transfers(due)
    return tuple(
        OrderedTransfer(*transfer, reference_of(club, number, place))
        for place, transfer in enumerate(found, start=1)
    )


def extract(contents: Contents, account: str) -> Contents:
    """The part that a member may see: their own line, corrections and transfers."""
    transfers = tuple(it for it in contents.transfers if account in (it.payer, it.to))
    named = {account, *(party for it in transfers for party in (it.payer, it.to))}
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
    )


def head_of(contents: Contents) -> tuple[str, Head]:
    """What the statement's receipt names. No stream's id has a colon, so it can pass for no other receipt."""
    return f"statement:{contents.id}", Head(contents.number, digest(to_builtins(contents)))


def sign(signer: Signer, contents: Contents) -> Receipt:
    return signer.receipt(*head_of(contents), contents.closed_at)
