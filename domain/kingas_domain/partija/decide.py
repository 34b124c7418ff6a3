"""From a state and a command to events, or to a refusal."""

from kingas_domain.partija import commands as c
from kingas_domain.partija import disputes, play, seating
from kingas_domain.partija.decision import Decision
from kingas_domain.partija.state import Partija
from kingas_domain.timestamps import Timestamp


def decide(state: Partija, command: c.Command, seq: int, at: Timestamp) -> Decision:
    """Decide at the time `at`, on the state after event `seq`. Raises `Refusal`."""
    decision = Decision(state, seq, at)
    match command:
        case c.MakeMove():
            play.make_move(decision, command)
        case c.RestartClock():
            play.restart_clock(decision, command)
        case c.TakeSeat():
            seating.take_seat(decision, command)
        case c.LeaveSeat():
            seating.leave_seat(decision, command)
        case c.Cancel():
            seating.cancel(decision, command)
        case c.OpenDispute():
            disputes.open_dispute(decision, command)
        case c.Rule():
            disputes.rule(decision, command)
    return decision
