"""The rows of a bank file, and booking them."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from kingas_client.wire.books import Account
from kingas_client.wire.common import Names
from kingas_client.wire.inputs import Input, check_name
from kingas_domain.books.bank_matching import Doubt, MatchedBy
from kingas_domain.books.bank_rows import BankRow
from kingas_domain.books.payments import LARGEST_PAYMENT

RowKey = Annotated[
    str, Meta(pattern=r"^[0-9a-f]{32}-(0|[1-9][0-9]{0,2})(-[0-9a-f]{24}-[0-9a-f]{8}-[0-9a-f]{16})?$")
]
Amount = Annotated[int, Meta(ge=1, le=LARGEST_PAYMENT)]
Reference = Annotated[str, Meta(pattern="^RF[0-9]{18}$")]


class BankBooking(Struct, frozen=True):
    """A row to book. With a `reference` it pays that transfer. `key` is the row's, from the preview."""

    key: RowKey
    payer: Account = field(name="from")
    to: Account
    amount: Amount
    paid_on: date
    reference: Reference | None = None


class NewBankBooking(Input, frozen=True):
    """A preview's `booking`, as it came or changed."""

    key: RowKey
    payer: Account = field(name="from")
    to: Account
    amount: Amount
    paid_on: date
    reference: Reference | None = None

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


class CheckedPayment(Struct):
    """`row` is the one that bears the payment out, and null if the file has none."""

    payment: str
    payer: str = field(name="from")
    to: str
    amount: int
    row: int | None


class BankPreview(Struct):
    """`payments` are those of the `statement` that was asked for."""

    rows: list[PreviewRow]
    names: Names
    payments: list[CheckedPayment] | None = None


class FirstRows(Struct):
    """The cells of up to 30 rows. There are none for camt, which has no columns."""

    rows: list[list[str]]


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
