"""The events of a payment, which has a stream of its own."""

from msgspec import field

from kingas_domain.partija.events import Event

# The account of the club's own cash box.
HOUSE = "house"
LARGEST_PAYMENT = 10**12


class _Payment(Event, frozen=True):
    recorded_by: str
    payer: str = field(name="from")
    to: str
    amount: int
    currency: str
    paid_on: str | None


class PaymentRecorded(_Payment, frozen=True):
    type = "payment_recorded"


class PaymentReversed(_Payment, frozen=True):
    """It repeats the payment that it undoes, with whoever undid it as `recorded_by`."""

    type = "payment_reversed"


PaymentEvent = PaymentRecorded | PaymentReversed
