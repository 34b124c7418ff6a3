"""When a dispute may be opened and ruled on, whether it is of a partija or of a sheet."""

from kingas_domain.disputes.commands import OpenDispute, Rule
from kingas_domain.disputes.state import Disputable, Dispute, find_dispute
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.timestamps import Timestamp


def require_not_void(state: Disputable) -> None:
    if state.status == "void":
        raise WrongMoment(
            "already_void", "The partija is void: its remaining disputes can only be dismissed."
        )


def check_seat_may_dispute(state: Disputable, command: OpenDispute, at: Timestamp) -> None:
    if state.settled and at > state.settled.contestable_until:
        raise WrongMoment("window_closed", f"Disputes closed at {state.settled.contestable_until}.")
    for earlier in state.disputes:
        opened = earlier.opened
        if earlier.status == "open" and (opened.opened_by, opened.deal) == (command.opened_by, command.deal):
            raise WrongMoment("already_open", f"Your dispute {opened.dispute} of this deal is open.")


def require_dispute(state: Disputable, dispute: str) -> Dispute:
    if found := find_dispute(state, dispute):
        return found
    raise WrongMoment("no_such_dispute", "That dispute has not been opened.")


def require_open(dispute: Dispute) -> None:
    if dispute.ruled:
        raise WrongMoment("already_ruled", f"The dispute has been ruled on: {dispute.ruled.outcome}.")
    if dispute.withdrawn_at:
        raise WrongMoment("already_withdrawn", "The dispute has been withdrawn.")


def check_ruling(state: Disputable, command: Rule) -> Dispute:
    """Gives the dispute that is ruled on."""
    dispute, scores = require_dispute(state, command.dispute), command.scores
    require_open(dispute)
    if command.ruled_by in state.players:
        raise AgainstTheRules("not_an_arbiter", "A seat cannot rule on its own partija.")
    if (command.outcome == "adjusted") != (scores is not None) or any(abs(s) > 100 for s in scores or ()):
        raise AgainstTheRules("bad_scores", "An adjustment, and only that, takes four scores of -100 to 100.")
    if command.outcome != "dismissed":
        require_not_void(state)
    return dispute
