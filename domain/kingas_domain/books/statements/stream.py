"""A statement as a stream: closed once, its transfers paid, and at last carried over into the next."""

from collections.abc import Mapping
from typing import assert_never

from msgspec.structs import replace

from kingas_domain.aggregate import Aggregate, Decision
from kingas_domain.books.references import MOST_STATEMENTS
from kingas_domain.books.statements.contents import Contents, OrderedTransfer
from kingas_domain.errors import AgainstTheRules, UnknownEvent, WrongMoment
from kingas_domain.events import Act, Event, Secret
from kingas_domain.receipt import Receipt
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import Value


class StatementClosed(Act, frozen=True):
    type = "statement_closed"
    contents: Contents
    receipt: Receipt


class TransferPaid(Event, frozen=True):
    """It is stored together with a payment towards the transfer, which counts until it is reversed."""

    type = "transfer_paid"
    reference: str
    payment: str


class TransferReported(Act, frozen=True):
    """The payer says that they have paid. It moves no money."""

    type = "transfer_reported"
    reference: str
    by: str


class StatementCarriedOver(Event, frozen=True):
    """It is stored together with the next statement, whose balances hold whatever was still unpaid."""

    type = "statement_carried_over"
    to: str


StatementEvent = StatementClosed | TransferPaid | TransferReported | StatementCarriedOver


class PayTransfer(Value, frozen=True):
    reference: str
    payment: str


class ReportTransfer(Value, frozen=True):
    reference: str
    by: str
    via: str | None


class CarryOver(Value, frozen=True):
    to: str
    before: Timestamp


StatementCommand = PayTransfer | ReportTransfer | CarryOver


class StatementState(Value, frozen=True):
    contents: Contents
    receipt: Receipt
    # By reference: each transfer's payments, and when its payer has since said to have paid.
    payments: Mapping[str, tuple[str, ...]]
    reported: Mapping[str, Timestamp]
    next: str | None = None

    def transfer(self, reference: str) -> OrderedTransfer | None:
        return next((it for it in self.contents.transfers if it.reference == reference), None)

    def transfer_between(self, payer: str, to: str) -> OrderedTransfer | None:
        return next((it for it in self.contents.transfers if (it.payer, it.to) == (payer, to)), None)


def check_follows(previous: Contents, before: Timestamp) -> None:
    if before <= previous.before:
        raise WrongMoment(
            "already_closed", f"Statement {previous.number} has closed the books up to {previous.before}."
        )
    if previous.number >= MOST_STATEMENTS:
        raise WrongMoment("too_many", f"A club may have {MOST_STATEMENTS:,} statements.")


def _check_payable(state: StatementState, reference: str) -> None:
    if state.transfer(reference) is None:
        raise AgainstTheRules("unknown_reference", "The statement has no transfer with this reference.")
    if state.next:
        detail = "What was unpaid has been carried over. Pay the newest statement's transfers instead."
        raise WrongMoment("carried_over", detail)


def decide(
    state: StatementState, command: StatementCommand, seq: int, at: Timestamp
) -> Decision[StatementState, StatementEvent]:
    decision: Decision[StatementState, StatementEvent] = Decision(evolve, state, seq, at)
    match command:
        case PayTransfer():
            _check_payable(state, command.reference)
            decision.emit(TransferPaid(command.reference, command.payment))
        case ReportTransfer():
            _check_payable(state, command.reference)
            if command.reference not in state.reported:
                decision.emit(TransferReported(command.reference, command.by, via=command.via))
        case CarryOver():
            if state.next:
                raise WrongMoment("already_closed", "The next period has been closed already.")
            check_follows(state.contents, command.before)
            decision.emit(StatementCarriedOver(command.to))
        case _:
            assert_never(command)
    return decision


def begin(statement: str, event: StatementEvent, secret: Secret, at: Timestamp) -> StatementState:
    if not isinstance(event, StatementClosed):
        raise UnknownEvent(f"Statement {statement} does not begin with statement_closed.")
    return StatementState(event.contents, event.receipt, {}, {})


def evolve(state: StatementState, event: StatementEvent, seq: int, at: Timestamp) -> StatementState:
    match event:
        case TransferPaid():
            payments = (*state.payments.get(event.reference, ()), event.payment)
            reported = {
                reference: when for reference, when in state.reported.items() if reference != event.reference
            }
            return replace(state, payments={**state.payments, event.reference: payments}, reported=reported)
        case TransferReported():
            return replace(state, reported={**state.reported, event.reference: at})
        case StatementCarriedOver():
            return replace(state, next=event.to)
        case StatementClosed():
            raise UnknownEvent(f"Event {seq} closes statement {state.contents.id} again.")
        case _:
            assert_never(event)


STATEMENT = Aggregate(
    "statement", StatementEvent, begin, evolve, decide, club_of=lambda state: state.contents.club
)
