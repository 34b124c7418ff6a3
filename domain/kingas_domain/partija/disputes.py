"""A partija's disputes and rulings. A ruling overwrites nothing: after the end it makes a new settlement."""

from kingas_domain.disputes.commands import OpenDispute, Rule
from kingas_domain.disputes.events import DisputeOpened, DisputeRuled
from kingas_domain.disputes.rules import check_ruling, check_seat_may_dispute, require_not_void
from kingas_domain.disputes.state import Dispute, in_order_ruled
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.events import Secret
from kingas_domain.partija.play import void
from kingas_domain.partija.state import Partija, PartijaDecision
from kingas_domain.settlement.results import settle
from kingas_domain.terms import DEALS

MOST_DISPUTES = 1000


def scores_before(state: Partija, adjustment: Dispute) -> tuple[int, ...]:
    """The deal's scores as they stood when an adjustment was made."""
    deal = adjustment.opened.deal
    for earlier in reversed(in_order_ruled(state)):
        ruled = earlier.ruled
        if earlier.ruled_seq < adjustment.ruled_seq and ruled and ruled.deal == deal and ruled.scores:
            return ruled.scores
    return state.played[deal - 1].scored.scores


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
        DisputeOpened(dispute, number, command.turn, command.opened_by, via=command.via),
        Secret(reason=command.reason),
    )


def rule(decision: PartijaDecision, command: Rule) -> None:
    state, scores = decision.state, command.scores
    number = check_ruling(state, command).opened.deal
    if command.outcome == "adjusted" and number > len(state.played):
        raise _not_scored(number)

    ruled = DisputeRuled(command.dispute, number, command.ruled_by, command.outcome, scores, via=command.via)
    decision.emit(ruled, Secret(reason=command.reason))
    if command.outcome == "adjusted" and (before := state.settled):
        totals = decision.state.totals
        decision.emit(settle(before.revision + 1, totals, state.terms.stake, before.contestable_until))
    elif command.outcome == "void":
        void(decision)


def _not_scored(number: int) -> WrongMoment:
    return WrongMoment("not_scored", f"Deal {number} has not been scored.")
