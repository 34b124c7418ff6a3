"""Disputes and rulings. A ruling overwrites nothing: after the end it makes a new settlement."""

from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.events import Secret
from kingas_domain.partija.commands import OpenDispute, Rule
from kingas_domain.partija.events import DisputeOpened, DisputeRuled, PartijaVoided
from kingas_domain.partija.state import Dispute, Partija, PartijaDecision
from kingas_domain.settlement.results import settle
from kingas_domain.sheet.state import Sheet
from kingas_domain.terms import DEALS
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import ZEROS

MOST_DISPUTES = 1000

Disputable = Partija | Sheet


def partija_of(dispute: str) -> str:
    """A dispute's id holds its partija's, so that finding it never waits for a projection."""
    return dispute.partition("-")[0]


def find_dispute(state: Disputable, dispute: str) -> Dispute | None:
    return next((found for found in state.disputes if found.opened.dispute == dispute), None)


def scores_before(state: Disputable, adjustment: Dispute) -> tuple[int, ...]:
    """The deal's scores as they stood when an adjustment was made."""
    deal = adjustment.opened.deal
    if isinstance(state, Sheet):
        return next(it for it in state.changes if it.seq == adjustment.ruled_seq).before[deal - 1]
    for earlier in reversed(_in_order_ruled(state)):
        ruled = earlier.ruled
        if earlier.ruled_seq < adjustment.ruled_seq and ruled and ruled.deal == deal and ruled.scores:
            return ruled.scores
    return state.played[deal - 1].scored.scores


def replaced_by(state: Disputable, adjustment: Dispute) -> str | None:
    """The dispute whose ruling next adjusted the same deal, or voided the partija."""
    for later in _in_order_ruled(state):
        ruled = later.ruled
        if ruled and later.ruled_seq > adjustment.ruled_seq:
            adjusts_it = ruled.outcome == "adjusted" and ruled.deal == adjustment.opened.deal
            if adjusts_it or ruled.outcome == "void":
                return ruled.dispute
    return None


def _in_order_ruled(state: Disputable) -> list[Dispute]:
    return sorted(state.disputes, key=lambda dispute: dispute.ruled_seq)


def amount_changes(before: Disputable, after: Disputable) -> tuple[int, ...]:
    """What each seat gains by a ruling. An adjustment during play gains that much at the settlement."""
    if after.status in ("playing", "pending"):
        old, new = (settle(1, state.totals, state.terms.stake, "").amounts for state in (before, after))
    else:
        old, new = (state.settled.amounts if state.settled else ZEROS for state in (before, after))
    return tuple(now - was for was, now in zip(old, new, strict=True))


def open_dispute(decision: PartijaDecision, command: OpenDispute) -> None:
    state, number = decision.state, command.deal
    by_seat = state.seat_of(command.opened_by) is not None
    require_not_void(state)
    if by_seat:
        check_seat_may_dispute(state, command, decision.at)
    if number <= len(state.played):
        first, last = state.played[number - 1].first_turn, state.played[number - 1].end_turn - 1
        # The last frame has no move, and belongs to the last deal.
        last += number == DEALS
    # A seat may dispute an unscored deal only once the partija has ended in it, and its cards are open.
    elif state.deal and state.deal.number == number and (state.ended or not by_seat):
        first, last = state.deal.first_turn, state.turn
    else:
        raise _not_scored(number)
    if command.turn is not None and not first <= command.turn <= last:
        raise AgainstTheRules("turn_not_in_deal", f"Deal {number} runs from turn {first} to turn {last}.")
    # Seats stop at half, so that they cannot leave the arbiter without a dispute to rule on.
    if len(state.disputes) >= (MOST_DISPUTES // 2 if by_seat else MOST_DISPUTES):
        raise WrongMoment("too_many", "This partija has had as many disputes as it can hold.")
    dispute = f"{state.id}-{len(state.disputes) + 1}"
    decision.emit(
        DisputeOpened(dispute, number, command.turn, command.opened_by), Secret(reason=command.reason)
    )


def rule(decision: PartijaDecision, command: Rule) -> None:
    state, scores = decision.state, command.scores
    number = check_ruling(state, command).opened.deal
    if command.outcome == "adjusted" and number > len(state.played):
        raise _not_scored(number)

    ruled = DisputeRuled(command.dispute, number, command.ruled_by, command.outcome, scores)
    decision.emit(ruled, Secret(reason=command.reason))
    if command.outcome == "adjusted" and (before := state.settled):
        totals = decision.state.totals
        decision.emit(settle(before.revision + 1, totals, state.terms.stake, before.contestable_until))
    elif command.outcome == "void" and (deal := state.in_play):
        decision.emit(PartijaVoided(deal.number, state.secret.seeds[deal.number], deal.pack))
    elif command.outcome == "void":
        decision.emit(PartijaVoided(None, None, None))


def _not_scored(number: int) -> WrongMoment:
    return WrongMoment("not_scored", f"Deal {number} has not been scored.")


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
