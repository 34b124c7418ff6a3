"""What the players do in an open dispute, of a partija or of a sheet: add remarks, accept an arbiter, withdraw."""

from typing import Any

from kingas_domain.aggregate import Decision
from kingas_domain.disputes.commands import (
    AcceptArbiter,
    AddRemark,
    HearingCommand,
    WithdrawDispute,
    WithdrawRemark,
)
from kingas_domain.disputes.events import (
    ArbiterAccepted,
    DisputeWithdrawn,
    HearingEvent,
    RemarkAdded,
    RemarkWithdrawn,
)
from kingas_domain.disputes.rules import require_dispute, require_open
from kingas_domain.disputes.state import Disputable, Dispute
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.events import Secret

# Each is for one person in one partija, so that nobody can use up the room that the others have.
MOST_REMARKS = 20
MOST_ACCEPTANCES = 20
MOST_WITHDRAWN_DISPUTES = 10


def hear(decision: Decision[Any, Any], command: HearingCommand) -> None:
    """Accepting or withdrawing a second time changes nothing."""
    dispute = require_dispute(decision.state, command.dispute)
    if isinstance(command, AddRemark):
        decision.emit(_added(decision.state, dispute, command.seat), Secret(reason=command.text))
    elif isinstance(command, AcceptArbiter):
        if command.seat not in dispute.seats_accepting(command.arbiter):
            decision.emit(_accepted(decision.state, dispute, command))
    elif isinstance(command, WithdrawRemark):
        if not 1 <= command.remark <= len(dispute.remarks):
            raise WrongMoment("no_such_remark", "That remark has not been added.")
        if not dispute.remarks[command.remark - 1].withdrawn_at:
            require_open(dispute)
            decision.emit(RemarkWithdrawn(command.dispute, dispute.opened.deal, command.remark))
    elif not dispute.withdrawn_at:
        decision.emit(_withdrawn(decision.state, dispute, command.via))


def command_of(event: DisputeWithdrawn | HearingEvent) -> HearingCommand:
    """The command that a stored event answers, for deciding it again."""
    if isinstance(event, RemarkAdded):
        return AddRemark(event.dispute, event.seat, "")
    if isinstance(event, RemarkWithdrawn):
        return WithdrawRemark(event.dispute, event.remark)
    if isinstance(event, ArbiterAccepted):
        return AcceptArbiter(event.dispute, event.seat, event.arbiter, event.via)
    return WithdrawDispute(event.dispute, event.via)


def _added(state: Disputable, dispute: Dispute, seat: int) -> RemarkAdded:
    require_open(dispute)
    sitter = state.seats[seat]
    if sitter is None or sitter.player is None:
        raise AgainstTheRules("not_a_person", "A bot adds no remarks.")
    if sum(remark.seat == seat for each in state.disputes for remark in each.remarks) >= MOST_REMARKS:
        raise WrongMoment(
            "too_many", f"A seat can add {MOST_REMARKS} remarks to the disputes of one partija."
        )
    return RemarkAdded(dispute.opened.dispute, dispute.opened.deal, len(dispute.remarks) + 1, seat)


def _accepted(state: Disputable, dispute: Dispute, command: AcceptArbiter) -> ArbiterAccepted:
    require_open(dispute)
    sitter = state.seats[command.seat]
    if sitter is None or sitter.player is None:
        raise AgainstTheRules("not_a_person", "A bot accepts no arbiter.")
    if command.arbiter in state.players:
        raise AgainstTheRules("not_an_arbiter", "A seat cannot rule on its own partija.")
    if sum(it.seat == command.seat for each in state.disputes for it in each.acceptances) >= MOST_ACCEPTANCES:
        raise WrongMoment(
            "too_many", f"A seat can accept an arbiter {MOST_ACCEPTANCES} times in one partija."
        )
    return ArbiterAccepted(
        command.dispute, dispute.opened.deal, command.seat, command.arbiter, via=command.via
    )


def _withdrawn(state: Disputable, dispute: Dispute, via: str | None) -> DisputeWithdrawn:
    require_open(dispute)
    own = [each for each in state.disputes if each.opened.opened_by == dispute.opened.opened_by]
    if sum(each.status == "withdrawn" and not each.cause for each in own) >= MOST_WITHDRAWN_DISPUTES:
        raise WrongMoment(
            "too_many",
            f"You have withdrawn {MOST_WITHDRAWN_DISPUTES} disputes here. An arbiter can dismiss this one.",
        )
    return DisputeWithdrawn(dispute.opened.dispute, dispute.opened.deal, via=via)
