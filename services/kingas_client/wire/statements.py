"""A club's statements, and the bank accounts into which they are paid."""

from datetime import date
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import force_setattr
from stdnum import iban

# A statement is paid through a bank file, so programs may also import that one's types from here.
from kingas_client.wire.banks import BankBooking as BankBooking
from kingas_client.wire.banks import BankPreview as BankPreview
from kingas_client.wire.banks import BookedRow as BookedRow
from kingas_client.wire.banks import BookedRows as BookedRows
from kingas_client.wire.banks import NewBankBooking as NewBankBooking
from kingas_client.wire.banks import NewBankBookings as NewBankBookings
from kingas_client.wire.banks import PreviewRow as PreviewRow
from kingas_client.wire.books import DebtPart
from kingas_client.wire.common import Names
from kingas_client.wire.inputs import Input, Name, check_name
from kingas_domain.books.bank_matching import Doubt as Doubt
from kingas_domain.books.bank_matching import MatchedBy as MatchedBy
from kingas_domain.books.ledger import Posting
from kingas_domain.books.payments import LARGEST_PAYMENT
from kingas_domain.books.statements.contents import Contents, LeftOut, OrderedTransfer
from kingas_domain.club.events import SettlesWith
from kingas_domain.receipt import Receipt
from kingas_domain.timestamps import Timestamp


class NewStatement(Input, frozen=True):
    """`before` is a date, meaning its first moment in the club's zone, or a time. By default it is now.

    One over a year ago needs `insist`.
    """

    before: Annotated[str, Meta(max_length=64, examples=["2026-02-01"])] | None = None
    insist: bool = False


class StatementTransfer(OrderedTransfer, frozen=True):
    """`left` is what every payment between the pair has left to pay, and it is `paid` once that is nothing.

    `payments` were recorded towards it, reversed ones too, and `payment` is the newest. `reported_at` is when the
    payer has said to have paid, until the next payment. `disputed` is what the two have at stake in open disputes.
    """

    paid: bool
    payment: str | None
    payments: tuple[str, ...]
    left: int
    reported_at: Timestamp | None
    disputed: int


class DisputedMoney(Struct, frozen=True):
    """What the statement holds of a partija or a sheet that has a dispute open now."""

    source: str
    postings: tuple[Posting, ...]


class Statement(Contents, frozen=True, kw_only=True, omit_defaults=False):
    """`receipt` signs the members before it, and of each transfer `from`, `to`, `amount` and `reference`.

    `names` are as they were at the close, and null once erased. `next` is the statement that has taken over
    what was unpaid. A member gets an extract, which has their own part alone and is signed too.
    """

    transfers: tuple[StatementTransfer, ...]
    receipt: Receipt
    names: Names
    name_salts: dict[str, str]
    next: str | None
    disputed: tuple[DisputedMoney, ...]


class OpenPeriod(Struct):
    """What a close would do now. `since` is the end of the last statement, or the club's founding.

    Once something has been played, a change of the club's `settles_with` waits for the next period.
    """

    since: Timestamp
    settles_with: SettlesWith
    left_out: tuple[LeftOut, ...]


class NewTransferPayment(Input, frozen=True):
    """Without an `amount` it is all that is left. A `paid_on` over a year ago needs `insist`."""

    paid_on: date | None = None
    amount: Annotated[int, Meta(ge=1, le=LARGEST_PAYMENT)] | None = None
    insist: bool = False


class NewBankAccount(Input, frozen=True):
    """`name` is the holder's, as the bank has it."""

    iban: Annotated[str, Meta(max_length=60, examples=["LT12 1000 0111 0100 1000"])]
    name: Name

    def __post_init__(self) -> None:
        check_name("name", self.name)
        compact = iban.compact("".join(self.iban.split()))
        if not (compact.isascii() and iban.is_valid(compact)):
            raise ValueError("`iban` is not an IBAN: its country, its length or its check digits are wrong")
        force_setattr(self, "iban", compact)


class BankAccount(Struct):
    """Both are null if none has been given."""

    iban: str | None = None
    name: str | None = None


class HowToPay(Struct):
    """The payee's account is shown only while the transfer can be paid.

    `epc` is the text of a SEPA QR code (EPC069-12) and `qr` its picture, as a `data:` URL. They need euros
    and an account in the EEA. `parts` add up to the transfer's `amount`. `account_changed_at` is there if the
    payee's account has been changed lately.
    """

    transfer: StatementTransfer
    account: BankAccount
    epc: str | None
    qr: str | None
    parts: list[DebtPart]
    account_changed_at: Timestamp | None
