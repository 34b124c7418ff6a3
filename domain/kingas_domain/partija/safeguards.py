"""What keeps a table from being played against people who are not there, or with cards that have been seen."""

from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.partija import events as e
from kingas_domain.partija.clock import deadline
from kingas_domain.partija.commands import Abandon
from kingas_domain.partija.play import require_in_play, require_unpaused, void
from kingas_domain.partija.state import Partija, PartijaDecision
from kingas_domain.timestamps import Timestamp


def adopt(decision: PartijaDecision) -> None:
    if not decision.state.safeguarded:
        require_in_play(decision.state)
        decision.emit(e.TableSafeguarded())


def resume(decision: PartijaDecision) -> None:
    require_in_play(state := decision.state)
    if state.resumes_at is None or decision.at < state.resumes_at:
        raise WrongMoment("not_due", "Play resumes only when ten minutes' notice has run out.")
    decision.emit(e.PlayResumed())


def abandon(decision: PartijaDecision, command: Abandon) -> None:
    state, seat = decision.state, require_in_play(decision.state).to_move
    if not state.terms.stake:
        raise AgainstTheRules("no_stake", "Only a partija with a stake is abandoned.")
    if command.cause == "first_move":
        require_unpaused(state)
        if not (state.must_move_itself(seat) and _is_absent(state, seat, decision.at)):
            raise WrongMoment("not_due", f"Seat {seat} has not missed its first move.")
    decision.emit(e.PartijaAbandoned(command.cause, seat if command.cause == "first_move" else None))
    void(decision)


def _is_absent(state: Partija, seat: int, at: Timestamp) -> bool:
    return seat in state.away or ((due := deadline(state)) is not None and at >= due)
