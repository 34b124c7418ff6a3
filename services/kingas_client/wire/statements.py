"""A club's statements, bank accounts, and the rows of a bank statement."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr
from stdnum import iban

from kingas_client.wire.books import Account
from kingas_client.wire.common import Names
from kingas_client.wire.inputs import Input, Name, check_name
from kingas_domain.books.bank_matching import Doubt, MatchedBy
from kingas_domain.books.bank_rows import BankRow
from kingas_domain.books.payments import LARGEST_PAYMENT
from kingas_domain.books.statements.contents import Contents, OrderedTransfer
from kingas_domain.receipt import Receipt


class NewStatement(Input, frozen=True):
    """`before` is a date, meaning its first moment in the club's zone, or a time. By default it is now."""

    before: Annotated[str, Meta(max_length=64, examples=["2026-02-01"])] | None = None


class StatementTransfer(OrderedTransfer, frozen=True):
    """`payment` is its newest payment. If that has been reversed, `paid` is false."""

    paid: bool
    payment: str | None


class Statement(Contents, frozen=True):
    """`receipt` signs the members before it, apart from each transfer's `paid` and `payment`.

    `names` are as they were at the close, and null once erased. `next` is the statement that has taken over
    what was unpaid. A member gets an extract, which has their own part alone and is signed too.
    """

    transfers: tuple[StatementTransfer, ...]
    receipt: Receipt
    names: Names
    name_salts: dict[str, str]
    next: str | None


class NewTransferPayment(Input, frozen=True):
    paid_on: date | None = None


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

    `epc` is the text of a SEPA QR code (EPC069-12) and `qr` its picture, as a `data:` URL. They need euros.
    """

    transfer: StatementTransfer
    account: BankAccount
    epc: str | None
    qr: str | None


class BankBooking(Struct, frozen=True):
    """A row to book. With a `reference` it pays that transfer. `key` is the row's, from the preview."""

    key: Annotated[str, Meta(pattern=r"^[0-9a-f]{32}-(0|[1-9][0-9]{0,2})$")]
    payer: Account = field(name="from")
    to: Account
    amount: Annotated[int, Meta(ge=1, le=LARGEST_PAYMENT)]
    paid_on: date
    reference: Annotated[str, Meta(pattern="^RF[0-9]{18}$")] | None = None


class NewBankBooking(BankBooking, frozen=True, forbid_unknown_fields=True):
    """A preview's `booking`, as it came or changed."""

    def __post_init__(self) -> None:
        for member, text in (("from", self.payer), ("to", self.to), ("key", self.key)):
            check_name(member, text)
        if self.payer == self.to:
            raise ValueError("`from` and `to` must be different accounts")


class PreviewRow(BankRow, frozen=True, kw_only=True):
    """`booking` is what a matched or a doubtful row seems to be. A row with a `key` can be booked as anything.

    `payment` is the one that a row was booked as, from this file or another.
    """

    status: Literal["matched", "doubtful", "left", "booked"]
    matched_by: MatchedBy | None = None
    doubt: Doubt | None = None
    key: str | None = None
    booking: BankBooking | None = None
    payment: str | None = None


class BankPreview(Struct):
    rows: list[PreviewRow]
    names: Names


class NewBankBookings(Input, frozen=True):
    bookings: Annotated[tuple[NewBankBooking, ...], Meta(max_length=100)]


class BookedRow(Struct):
    """`code` and `detail` say why a row was refused, as in a `Problem`."""

    key: str
    status: Literal["booked", "already_booked", "refused"]
    payment: str | None = None
    code: str | None = None
    detail: str | None = None


class BookedRows(Struct):
    rows: list[BookedRow]
