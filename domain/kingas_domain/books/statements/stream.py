"""A statement as a stream: closed once, each transfer paid once, and at last carried over into the next."""

from collections.abc import Mapping
from typing import assert_never

from msgspec.structs import replace

from kingas_domain.aggregate import Aggregate, Decision
from kingas_domain.books.references import MOST_STATEMENTS
from kingas_domain.books.statements.contents import Contents, OrderedTransfer
from kingas_domain.errors import AgainstTheRules, UnknownEvent, WrongMoment
from kingas_domain.events import Event, Secret
from kingas_domain.receipt import Receipt
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import Value


class StatementClosed(Event, frozen=True):
    type = "statement_closed"
    contents: Contents
    receipt: Receipt


class TransferPaid(Event, frozen=True):
    """It is stored together with the payment. If that is reversed, the transfer is unpaid again."""

    type = "transfer_paid"
    reference: str
    payment: str


class StatementCarriedOver(Event, frozen=True):
    """It is stored together with the next statement, whose balances hold whatever was still unpaid."""

    type = "statement_carried_over"
    to: str


StatementEvent = StatementClosed | TransferPaid | StatementCarriedOver


class PayTransfer(Value, frozen=True):
    """`replacing` is the transfer's earlier payment, which the caller has seen to be reversed."""

    reference: str
    payment: str
    replacing: str | None


class CarryOver(Value, frozen=True):
    to: str
    before: Timestamp


StatementCommand = PayTransfer | CarryOver


class StatementState(Value, frozen=True):
    contents: Contents
    receipt: Receipt
    # Each transfer's newest payment, by reference.
    payments: Mapping[str, str]
    next: str | None = None

    def transfer(self, reference: str) -> OrderedTransfer | None:
        return next((it for it in self.contents.transfers if it.reference == reference), None)


def check_follows(previous: Contents, before: Timestamp) -> None:
    if before <= previous.before:
        raise WrongMoment(
            "already_closed", f"Statement {previous.number} has closed the books up to {previous.before}."
        )
    if previous.number >= MOST_STATEMENTS:
        raise WrongMoment("too_many", f"A club may have {MOST_STATEMENTS:,} statements.")


def decide(
    state: StatementState, command: StatementCommand, seq: int, at: Timestamp
) -> Decision[StatementState, StatementEvent]:
    decision: Decision[StatementState, StatementEvent] = Decision(evolve, state, seq, at)
    match command:
        case PayTransfer():
            if state.transfer(command.reference) is None:
                raise AgainstTheRules(
                    "unknown_reference", "The statement has no transfer with this reference."
                )
            if state.payments.get(command.reference) != command.replacing:
                raise WrongMoment("already_paid", "The transfer has been paid already.")
            if state.next:
                detail = (
                    "What was unpaid has been carried over. Pay the newest statement's transfers instead."
                )
                raise WrongMoment("carried_over", detail)
            decision.emit(TransferPaid(command.reference, command.payment))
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
    return StatementState(event.contents, event.receipt, {})


def evolve(state: StatementState, event: StatementEvent, seq: int, at: Timestamp) -> StatementState:
    match event:
        case TransferPaid():
            return replace(state, payments={**state.payments, event.reference: event.payment})
        case StatementCarriedOver():
            return replace(state, next=event.to)
        case StatementClosed():
            raise UnknownEvent(f"Event {seq} closes statement {state.contents.id} again.")
        case _:
            assert_never(event)


STATEMENT = Aggregate(
    "statement", StatementEvent, begin, evolve, decide, club_of=lambda state: state.contents.club
)
