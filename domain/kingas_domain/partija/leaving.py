"""Leaving a table in play: going away and coming back, and ending before the last deal."""

from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.games.deal import Deal
from kingas_domain.partija import events as e
from kingas_domain.partija.commands import ComeBack, End, MarkAway, VoteToEnd, WithdrawVote
from kingas_domain.partija.play import require_in_play, require_no_notice, require_present, settle_first
from kingas_domain.partija.state import Partija, PartijaDecision
from kingas_domain.terms import DAY_S
from kingas_domain.timestamps import Timestamp, later
from kingas_domain.values import Seat, Value

PATIENCE_MS = 120_000
IDLE_MS = 14 * DAY_S * 1000
# Only coming back and withdrawing a vote are limited. That bounds the log, and a seat can always leave or vote.
MOST_CHANGES_OF_MIND = 200


class Markable(Value, frozen=True):
    """From the time `after`, the other seats may mark this one away."""

    seat: Seat
    after: Timestamp


def markable(state: Partija) -> tuple[Markable, ...]:
    if (deal := state.in_play) is None or state.resumes_at:
        return ()
    if state.terms.clock:
        return tuple([Markable(seat, state.moved_at) for seat in state.timed_out])
    if deal.to_move in state.away or state.is_bot(deal.to_move):
        return ()
    return (Markable(deal.to_move, later(state.turn_began, PATIENCE_MS)),)


def idle_end(state: Partija) -> Timestamp:
    return later(state.moved_at, IDLE_MS)


def mark_away(decision: PartijaDecision, command: MarkAway) -> None:
    state, seat = decision.state, command.seat
    if seat in state.away:
        return
    require_in_play(state)
    if command.marked_by == seat:
        _require_person(state, seat)
    else:
        _require_person(state, command.marked_by)
        require_present(state, command.marked_by)
        if not any(mark.seat == seat and decision.at >= mark.after for mark in markable(state)):
            why = "the clock has made its latest move" if state.terms.clock else "its turn is two minutes old"
            raise WrongMoment("too_early", f"Seat {seat} can be marked away only once {why}.")
    decision.emit(e.SeatWentAway(seat, command.marked_by))
    _end_if_agreed(decision)


def come_back(decision: PartijaDecision, command: ComeBack) -> None:
    if command.seat in decision.state.away:
        _allow_change_of_mind(decision.state, command.seat)
        decision.emit(e.SeatCameBack(command.seat))


def vote_to_end(decision: PartijaDecision, command: VoteToEnd) -> None:
    state, seat = decision.state, command.seat
    if seat in state.votes:
        return
    require_in_play(state)
    _require_person(state, seat)
    require_present(state, seat)
    require_no_notice(state)
    decision.emit(e.VoteCast(seat, via=command.via, signed=command.signed))
    _end_if_agreed(decision)


def withdraw_vote(decision: PartijaDecision, command: WithdrawVote) -> None:
    if command.seat in decision.state.votes:
        _allow_change_of_mind(decision.state, command.seat)
        decision.emit(e.VoteWithdrawn(command.seat))


def end(decision: PartijaDecision, command: End) -> None:
    state = decision.state
    if state.ended:
        return
    deal = require_in_play(state)
    require_no_notice(state)
    if command.ended_by is None and decision.at < idle_end(state):
        raise WrongMoment("not_due", "The last move is not yet 14 days old.")
    if state.seat_of(command.ended_by) is not None:
        raise AgainstTheRules("not_an_admin", "A seat can only vote to end its own partija.")
    _end(decision, deal, "idle" if command.ended_by is None else "admin", command.ended_by)


def _end_if_agreed(decision: PartijaDecision) -> None:
    state = decision.state
    # An away seat has no vote, so a table that everyone has left is paused and not ended.
    if state.votes and len(state.votes) + len(state.away) == len(state.players):
        _end(decision, require_in_play(state), "vote", None)


def _end(decision: PartijaDecision, deal: Deal, cause: e.EndingCause, ended_by: str | None) -> None:
    seed = decision.state.secret.seeds[deal.number]
    decision.emit(e.PartijaEnded(cause, ended_by, deal.number, seed, deal.pack))
    settle_first(decision)


def _require_person(state: Partija, seat: int) -> None:
    if state.is_bot(seat):
        raise AgainstTheRules("not_a_person", f"Seat {seat} is a bot's, and a bot neither leaves nor votes.")


def _allow_change_of_mind(state: Partija, seat: int) -> None:
    require_in_play(state)
    if state.changes_of_mind[seat] >= MOST_CHANGES_OF_MIND:
        raise WrongMoment(
            "too_many", f"A seat may come back or withdraw a vote {MOST_CHANGES_OF_MIND} times in a partija."
        )
