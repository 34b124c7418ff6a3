from datetime import date

import pytest

from kingas_domain.books.payments import (
    PAYMENT,
    PaymentRecorded,
    PaymentReversed,
    ReversePayment,
    record_payment,
)
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.events import Secret
from kingas_domain.timestamps import latest_day

AT = "2026-01-05T18:00:00.000Z"
PAID = PaymentRecorded("admin", "a", "b", 48, "EUR", "2026-01-05")


def test_a_payment_is_reversed_once_by_an_event_that_repeats_it():
    state = PAYMENT.begin("p1", PAID, Secret(reference="Cash"), AT)
    decision = PAYMENT.decide(state, ReversePayment("other", "A slip"), 1, AT)
    [fact] = decision.facts
    assert fact.event == PaymentReversed("other", "a", "b", 48, "EUR", "2026-01-05")
    assert fact.secret == Secret(reason="A slip")
    with pytest.raises(WrongMoment, match="reversed already"):
        PAYMENT.decide(decision.state, ReversePayment("other", "Again"), 2, AT)


@pytest.mark.parametrize(("to", "amount"), [("a", 1), ("b", 0), ("b", 10**12 + 1)])
def test_a_payment_is_a_positive_amount_between_two_accounts(to, amount):
    with pytest.raises(AgainstTheRules):
        record_payment(PaymentRecorded("admin", "a", to, amount, "EUR", None), None)


@pytest.mark.parametrize(("at", "day"), [("2026-01-05T09:59:59.999Z", 5), ("2026-01-05T10:00:00.000Z", 6)])
def test_a_day_has_come_once_it_has_begun_anywhere(at, day):
    assert latest_day(at) == date(2026, 1, day)
