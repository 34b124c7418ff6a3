"""From a state and a command to events, or to a refusal."""

from typing import assert_never

from kingas_domain.aggregate import Aggregate, Decision
from kingas_domain.disputes.commands import (
    AcceptArbiter,
    AddRemark,
    OpenDispute,
    Rule,
    WithdrawDispute,
    WithdrawRemark,
)
from kingas_domain.disputes.hearing import hear
from kingas_domain.partija import commands as c
from kingas_domain.partija import disputes, leaving, play, rematch, safeguards, seating
from kingas_domain.partija.due import due_at
from kingas_domain.partija.events import PartijaEvent
from kingas_domain.partija.evolve import begin, evolve, fold
from kingas_domain.partija.state import Partija, PartijaDecision
from kingas_domain.timestamps import Timestamp


def decide(state: Partija, command: c.Command, seq: int, at: Timestamp) -> PartijaDecision:
    """Decide at the time `at`, on the state after event `seq`. Raises `Refusal`."""
    decision: PartijaDecision = Decision(evolve, state, seq, at)
    match command:
        case c.MakeMove():
            play.make_move(decision, command)
        case c.RestartClock():
            play.restart_clock(decision, command)
        case c.AssignClub():
            seating.assign_club(decision, command)
        case c.TakeSeat():
            seating.take_seat(decision, command)
        case c.LeaveSeat():
            seating.leave_seat(decision, command)
        case c.Cancel():
            seating.cancel(decision, command)
        case OpenDispute():
            disputes.open_dispute(decision, command)
        case Rule():
            disputes.rule(decision, command)
        case WithdrawDispute() | AddRemark() | WithdrawRemark() | AcceptArbiter():
            hear(decision, command)
        case c.MarkAway():
            leaving.mark_away(decision, command)
        case c.ComeBack():
            leaving.come_back(decision, command)
        case c.VoteToEnd():
            leaving.vote_to_end(decision, command)
        case c.WithdrawVote():
            leaving.withdraw_vote(decision, command)
        case c.End():
            leaving.end(decision, command)
        case c.Safeguard():
            safeguards.adopt(decision)
        case c.Resume():
            safeguards.resume(decision)
        case c.Abandon():
            safeguards.abandon(decision, command)
        case c.OfferRematch():
            rematch.offer(decision, command)
        case c.ReserveSeats():
            rematch.reserve_seats(decision, command)
        case _:
            assert_never(command)
    return decision


PARTIJA = Aggregate(
    "partija", PartijaEvent, begin, evolve, decide, due_at, quick_fold=fold, club_of=lambda state: state.club
)
