"""A payment: money that changed hands outside the server. Its payee may confirm it, and it may be reversed."""

from collections.abc import Mapping
from typing import assert_never

from msgspec import field
from msgspec.structs import replace

from kingas_domain.aggregate import Aggregate, Decision
from kingas_domain.errors import AgainstTheRules, UnknownEvent, WrongMoment
from kingas_domain.events import Act, Fact, Secret, Signable, Signed
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import Value

# The account of the organisers' own cash box.
HOUSE = "house"
LARGEST_PAYMENT = 10**12
# JSON's numbers are exact up to 2**53. What lies above this limit is room for payments that the ledger has
# yet to take in, and for settlements, which cannot be refused.
LARGEST_BALANCE = 10**15


class _PaymentData(Act, frozen=True):
    recorded_by: str
    payer: str = field(name="from")
    to: str
    amount: int
    currency: str
    paid_on: str | None


class PaymentRecorded(_PaymentData, frozen=True, kw_only=True):
    """`restores` is a confirmed payment whose reversal the payer undoes with this one."""

    type = "payment_recorded"
    optional_secret_members = ("reference",)
    restores: str | None = None


class ClubPaymentRecorded(PaymentRecorded, frozen=True):
    """A payment in a club's book."""

    type = "club_payment_recorded"
    club: str


class PaymentConfirmed(Signable, frozen=True):
    """The payee says that the money has come."""

    type = "payment_confirmed"
    by: str


class PaymentReversed(_PaymentData, frozen=True):
    """It repeats the payment that it undoes, with whoever undid it as `recorded_by`."""

    type = "payment_reversed"
    secret_members = ("reason",)


PaymentEvent = PaymentRecorded | ClubPaymentRecorded | PaymentConfirmed | PaymentReversed


class ReversePayment(Value, frozen=True):
    reversed_by: str
    reason: str
    via: str | None = None


class ConfirmPayment(Value, frozen=True):
    by: str
    via: str | None = None
    signed: Signed | None = None


PaymentCommand = ConfirmPayment | ReversePayment


class PaymentState(Value, frozen=True):
    id: str
    paid: PaymentRecorded
    recorded_at: Timestamp
    # The payee's own record confirms a payment, and one that restores another has that one's confirmation.
    confirmed_at: Timestamp | None = None
    reversed_by: str | None = None
    reversed_at: Timestamp = ""
    reversed_seq: int = 0

    @property
    def club(self) -> str | None:
        return self.paid.club if isinstance(self.paid, ClubPaymentRecorded) else None

    @property
    def may_be_restored(self) -> bool:
        """The payee has vouched for it, so nobody else can make its payer owe the money again."""
        return bool(
            self.confirmed_at and self.reversed_by not in (None, self.paid.payer) and not self.paid.restores
        )


def record_payment(paid: PaymentRecorded, reference: str | None) -> Fact:
    """The first event of a payment's stream."""
    if not 1 <= paid.amount <= LARGEST_PAYMENT or paid.payer == paid.to:
        raise AgainstTheRules("bad_payment", "The payment is not a positive amount between two accounts.")
    return Fact(paid, Secret(reference=reference))


def require_room(balances: Mapping[str, int], payer: str, to: str, amount: int) -> None:
    """Refuse a payment that takes a balance beyond the limit. One that brings it back is always taken."""
    if max(balances.get(payer, 0), -balances.get(to, 0)) + amount > LARGEST_BALANCE:
        detail = f"No payment or reversal may take a balance beyond {LARGEST_BALANCE:,} minor units."
        raise AgainstTheRules("balance_too_large", detail)


def decide(
    state: PaymentState, command: PaymentCommand, seq: int, at: Timestamp
) -> Decision[PaymentState, PaymentEvent]:
    if state.reversed_by is not None:
        raise WrongMoment("already_reversed", "The payment has been reversed already.")
    decision: Decision[PaymentState, PaymentEvent] = Decision(evolve, state, seq, at)
    paid = state.paid
    if isinstance(command, ReversePayment):
        undone = PaymentReversed(
            command.reversed_by,
            paid.payer,
            paid.to,
            paid.amount,
            paid.currency,
            paid.paid_on,
            via=command.via,
        )
        decision.emit(undone, Secret(reason=command.reason))
    elif not state.confirmed_at:
        decision.emit(PaymentConfirmed(command.by, via=command.via, signed=command.signed))
    return decision


def begin(payment: str, event: PaymentEvent, secret: Secret, at: Timestamp) -> PaymentState:
    if not isinstance(event, PaymentRecorded):
        raise UnknownEvent(f"Payment {payment} does not begin with payment_recorded.")
    return PaymentState(payment, event, at, at if event.recorded_by == event.to or event.restores else None)


def evolve(state: PaymentState, event: PaymentEvent, seq: int, at: Timestamp) -> PaymentState:
    match event:
        case PaymentReversed():
            return replace(state, reversed_by=event.recorded_by, reversed_at=at, reversed_seq=seq)
        case PaymentConfirmed():
            return replace(state, confirmed_at=at)
        case PaymentRecorded():
            raise UnknownEvent(f"Event {seq} records payment {state.id} again.")
        case _:
            assert_never(event)


PAYMENT = Aggregate("payment", PaymentEvent, begin, evolve, decide, club_of=lambda state: state.club)
