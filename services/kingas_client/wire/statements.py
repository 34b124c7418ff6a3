"""A club's statements, and the bank accounts into which they are paid."""

from datetime import date
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import force_setattr
from stdnum import iban

from kingas_client.wire.common import Names
from kingas_client.wire.inputs import Input, Name, check_name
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
